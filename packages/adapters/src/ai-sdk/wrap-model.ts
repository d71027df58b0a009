import { gateway, type LanguageModel, wrapLanguageModel } from "ai";
import {
  checkNotWrapped,
  describeValue,
  type HostRun,
  markWrapped,
  type PendingCall,
  shrinkAfterRefusal,
} from "../../../core/src/host.js";
import { hasMark } from "./cache-marks.js";
import { type Download, imageDownloader } from "./download-image.js";
import { recognizeRetries } from "./recognize-retries.js";
import { sdkFormat } from "./sdk-format.js";
import type { SdkMessage, WithOptions } from "./sdk-message.js";
import { serverHistoryIn } from "./server-history.js";
import { watchReply, watchStream } from "./watch-reply.js";

export type WrappedModel = ReturnType<typeof wrapLanguageModel>;

type Params = Parameters<WrappedModel["doGenerate"]>[0];

const BARE_FILES = sdkFormat();

/** Version 4 of the model specification, which came with `ai` 7, tags a file's data. */
const TAGGED_FILES = sdkFormat((data) =>
  typeof data === "string" ? { type: "data", data } : { type: "url", url: data },
);

/** The model behind a wrapper, which sees each request last and whose changes nothing stores. */
export function wrapModel(given: LanguageModel, run: HostRun, download?: Download): WrappedModel {
  checkNotWrapped(given);
  const model = resolveModel(given);
  const inner = wrapLanguageModel({ model, middleware: { specificationVersion: "v3" } });
  // `ai` 7 converts an older model as it wraps it. `ai` 6 converts nothing, yet calls it "v3".
  const { specificationVersion } = inner.specificationVersion === "v3" ? model : inner;
  const format = String(specificationVersion) === "v4" ? TAGGED_FILES : BARE_FILES;

  async function send<Result>(
    params: Params,
    key: object,
    request: (params: Params) => PromiseLike<Result>,
  ): Promise<[PendingCall, Result]> {
    const tools = params.tools ?? [];
    const call = await run.modelCall(format, {
      key,
      messages: params.prompt as SdkMessage[],
      model: { provider: model.provider, modelId: model.modelId },
      // Moving a breakpoint, which lives in the options, is no change to a tool.
      tools: tools.map((tool) => ({ ...tool, providerOptions: undefined })),
      reservedBreakpoints: tools.filter((tool) => hasMark(tool as WithOptions)).length,
      download: imageDownloader(model, download),
      cachesItself: hasMark(params),
      serverHistory: serverHistoryIn(params),
      signal: params.abortSignal,
    });
    const prompt = call.messages as Params["prompt"];
    try {
      return [call, await request({ ...withoutTools(params, call.inactive), prompt })];
    } catch (error) {
      await call.end();
      if (shrinkAfterRefusal(run.session, error)) return send(params, key, request);
      throw error;
    }
  }

  return markWrapped<WrappedModel>({
    ...inner,
    specificationVersion,
    doGenerate: recognizeRetries(async (params: Params, key) => {
      const [call, result] = await send(params, key, (sent) => inner.doGenerate(sent));
      await watchReply(call, result);
      return result;
    }),
    doStream: recognizeRetries(async (params: Params, key) => {
      const [call, result] = await send(params, key, (sent) => inner.doStream(sent));
      return { ...result, stream: watchStream(call, result.stream) };
    }),
  });
}

function withoutTools(params: Params, inactive: ReadonlySet<string>): Params {
  const tools = params.tools?.filter(({ name }) => !inactive.has(name));
  if (tools?.length === params.tools?.length) return params;
  return {
    ...params,
    ...(tools?.length ? { tools } : { tools: undefined, toolChoice: undefined }),
  };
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
