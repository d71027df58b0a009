import {
  type RunContext,
  type Tool,
  tool,
  type ToolInputParameters,
  type ToolOptions,
} from "@openai/agents";
import { toSmartString } from "@openai/agents/utils";
import type { HostRun, ToolCall } from "../../../core/src/host.js";
import type { ToolDefinition } from "../../../core/src/index.js";

type LooseSchema = NonNullable<
  Extract<ToolOptions<ToolInputParameters>, { strict: false }>["parameters"]
>;

/** One of the session's tools as the SDK's. */
export function toAgentTool<Context>(
  { name, description, parameters }: ToolDefinition,
  run: HostRun,
  givesValues: boolean,
): Tool<Context> {
  const check = (
    input: unknown,
    context: RunContext | undefined,
    toolCallId: string | undefined,
    signal?: AbortSignal,
  ): Promise<ToolCall> => {
    const isResumed = context?.isToolApproved({ toolName: name, callId: toolCallId ?? "" });
    return run.toolCall({ name, input, toolCallId, signal, isResumed });
  };
  const mayAsk = run.session.tools.find((own) => own.name === name)?.needsApproval;

  const agentTool = tool<LooseSchema, Context>({
    name,
    description,
    parameters: parameters as LooseSchema,
    // Strict mode refuses optional parameters. The session validates the arguments.
    strict: false,
    needsApproval:
      !!mayAsk &&
      (async (context, input, callId) => (await check(input, context, callId)).needsApproval()),
    async execute(input, context, details) {
      const callId = details?.toolCall?.callId;
      const result = await (await check(input, context, callId, details?.signal)).execute();
      const { text, images, value, isError } = result;
      if (images) {
        return [{ type: "text", text }, ...images.map(({ image }) => ({ type: "image", image }))];
      }
      if (!givesValues || isError || looksLikeContent(value)) return text;
      await run.keepModelResult(name, callId ?? "", toSmartString(value), result);
      return value;
    },
  });
  // `tool` turns "-" into "_", which would part the tool from its hook and its policy.
  return Object.assign(agentTool, { name });
}

/** The SDK would send such a value as text, an image or a file, and lose the rest of the result. */
function looksLikeContent(value: unknown): boolean {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  const isContent = (item: unknown): boolean =>
    ["text", "image", "file"].includes(Object(item).type) &&
    Object.keys(item as object).some((key) => CONTENT_FIELD.test(key));
  return items.length > 0 && items.every(isContent);
}

const CONTENT_FIELD = /^(text|data|image(Url)?|file(Data|Url|Id)?)$/;
