import { gateway, type LanguageModel, wrapLanguageModel } from "ai";
import type { ToolSession } from "../../../core/src/session/tool-session.js";
import { describeValue } from "../../../core/src/text/describe-value.js";
import type { AdapterOptions } from "../host/adapter-options.js";
import { bridgeOf } from "../host/bridge.js";
import { checkNotWrapped, markWrapped } from "../host/wrapped-models.js";
import { hasMark } from "./cache-marks.js";
import { recognizeRetries } from "./recognize-retries.js";
import { sdkFormat } from "./sdk-format.js";
import type { SdkMessage, WithOptions } from "./sdk-message.js";

export type WrappedModel = ReturnType<typeof wrapLanguageModel>;

type Params = Parameters<WrappedModel["doGenerate"]>[0];

const BARE_FILES = sdkFormat();

/** Version 4 of the model specification, which came with `ai` 7, tags a file's data. */
const TAGGED_FILES = sdkFormat((data) =>
  typeof data === "string" ? { type: "data", data } : { type: "url", url: data },
);

/** The model behind a middleware, which sees each request last and whose changes nothing stores. */
export function wrapModel(
  given: LanguageModel,
  session: ToolSession,
  options: AdapterOptions,
): WrappedModel {
  checkNotWrapped(given);
  const model = resolveModel(given);
  const wrapped = wrapLanguageModel({
    model,
    middleware: { specificationVersion: "v3", transformParams: ({ params }) => inject(params) },
  });
  // `ai` 7 converts an older model as it wraps it. `ai` 6 converts nothing, yet calls it "v3".
  const { specificationVersion } = wrapped.specificationVersion === "v3" ? model : wrapped;
  const format = String(specificationVersion) === "v4" ? TAGGED_FILES : BARE_FILES;
  const doStream = recognizeRetries((params: Params) => wrapped.doStream(params));
  return markWrapped({ ...wrapped, specificationVersion, doStream });

  async function inject(params: Params): Promise<Params> {
    const tools = params.tools ?? [];
    const call = {
      key: params.prompt,
      source: undefined,
      messages: params.prompt as SdkMessage[],
      model: { provider: model.provider, modelId: model.modelId },
      // Moving a breakpoint, which lives in the options, is no change to a tool.
      tools: tools.map((tool) => ({ ...tool, providerOptions: undefined })),
      reservedBreakpoints: tools.filter((tool) => hasMark(tool as WithOptions)).length,
      cachesItself: hasMark(params),
      signal: params.abortSignal,
    };
    const { messages, inactive } = await bridgeOf(session).inject(format, call, options);
    const offered = tools.filter(({ name }) => !inactive.has(name));
    return {
      ...params,
      prompt: messages as Params["prompt"],
      ...(offered.length < tools.length &&
        (offered.length > 0 ? { tools: offered } : { tools: undefined, toolChoice: undefined })),
    };
  }
}

/** An id is looked up as the SDK itself would. */
function resolveModel(model: LanguageModel): WrappedModel {
  if (typeof model === "string") {
    return (globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway).languageModel(model);
  }
  if (typeof model?.doGenerate === "function") return model as WrappedModel;
  throw new TypeError(
    `model must be an AI SDK language model, such as openai("gpt-5"), or its id, but is ` +
      `${describeValue(model)}. Call withToolSession(session, { model }).`,
  );
}
