import {
  type AgentInputItem,
  getDefaultModelSettings,
  type Model,
  type ModelRequest,
  type ModelSettings,
  OpenAIChatCompletionsModel,
  OpenAIResponsesModel,
  Runner,
  UserError,
} from "@openai/agents";
import { ProtocolError, RequiredToolError } from "../../../core/src/errors.js";
import type { ModelIdentity } from "../../../core/src/placement/choose-placement.js";
import type { ToolSession } from "../../../core/src/session/tool-session.js";
import { describeValue } from "../../../core/src/text/describe-value.js";
import type { AdapterOptions } from "../host/adapter-options.js";
import { bridgeOf, type HostCall } from "../host/bridge.js";
import { checkNotWrapped, markWrapped } from "../host/wrapped-models.js";
import { isClosedResult, type Item, ITEM_FORMAT } from "./item-format.js";

/** The model behind a wrapper: what `callModelInputFilter` adds would be saved to the Session. */
export function wrapModel(
  given: Model | string,
  session: ToolSession,
  options: AdapterOptions,
): Model {
  checkNotWrapped(given);
  const name = typeof given === "string" ? given : undefined;
  if (typeof given !== "string" && typeof given?.getResponse !== "function") {
    throw new TypeError(
      `model must be an Agents SDK model or a model's name, but is ${describeValue(given)}. ` +
        `Call withToolSession(session, { model: "gpt-5" }).`,
    );
  }
  // The SDK shows its default provider only through a runner.
  const resolve = async (): Promise<Model> =>
    typeof given === "string" ? new Runner().config.modelProvider.getModel(given) : given;

  async function inject(request: ModelRequest, model: Model): Promise<ModelRequest> {
    const call = toHostCall(request, identify(model, name));
    const { messages, inactive } = await bridgeOf(session).inject(ITEM_FORMAT, call, options);
    const instructions = request.systemInstructions && (messages.shift()?.content as string);
    const tools = request.tools.filter((tool) => !inactive.has(tool.name));
    const noneLeft = request.tools.length > 0 && tools.length + request.handoffs.length === 0;
    return {
      ...request,
      modelSettings: {
        ...withDefaults(request.modelSettings, model, name),
        ...(noneLeft && { toolChoice: undefined }),
      },
      systemInstructions: instructions,
      input: messages as AgentInputItem[],
      tools,
    };
  }

  return markWrapped<Model>({
    async getResponse(request) {
      const model = await resolve();
      return model.getResponse(await inject(request, model));
    },
    async *getStreamedResponse(request) {
      const model = await resolve();
      yield* model.getStreamedResponse(await inject(request, model));
    },
    async getRetryAdvice(args) {
      const isOurs = args.error instanceof ProtocolError || args.error instanceof RequiredToolError;
      return isOurs ? { suggested: false } : (await resolve()).getRetryAdvice?.(args);
    },
  });
}

function toHostCall(request: ModelRequest, model: ModelIdentity): HostCall<Item, void> {
  const { systemInstructions, input } = request;
  if (request.conversationId || request.previousResponseId) {
    throw new UserError(
      "With conversationId or previousResponseId, the server stores every request, so segments " +
        "would pile up in the history. Keep it in a Session, or pass result.history, instead.",
    );
  }
  const items: Item[] = typeof input === "string" ? [{ role: "user", content: input }] : input;
  return {
    key: items,
    source: undefined,
    messages: systemInstructions
      ? [{ role: "system", content: systemInstructions }, ...items]
      : items,
    model,
    tools: [...request.tools, ...request.handoffs.map((to) => ({ ...to, name: to.toolName }))],
    limits: {
      cache: "none",
      ...(items.some(isClosedResult) && { afterToolResults: "user-message" }),
    },
    signal: request.signal,
  };
}

/** The SDK gives a named model defaults, such as its reasoning effort, but cannot see this name. */
function withDefaults(settings: ModelSettings, model: Model, name?: string): ModelSettings {
  const isUnset = Object.values(settings).every((value) => value === undefined);
  return name && isUnset && model instanceof OpenAIResponsesModel
    ? getDefaultModelSettings(name)
    : settings;
}

/** Only the SDK's own two classes are known to take what OpenAI's API takes. */
function identify(model: Model, name: string | undefined): ModelIdentity {
  const isOpenAI =
    model instanceof OpenAIResponsesModel || model instanceof OpenAIChatCompletionsModel;
  // The Chat Completions class keeps its model's name private, and is then sent the portable form.
  const modelId = name ?? (model as { _model?: unknown })._model;
  return {
    provider: isOpenAI ? "openai" : "unknown",
    modelId: typeof modelId === "string" ? modelId : "",
  };
}
