import type { LanguageModel } from "ai";
import { estimateTokens } from "../../core/src/internal.js";

/** Version 3 of the model interface, which AI SDK 6 and 7 both take. */
export type LocalModel = Extract<LanguageModel, { readonly specificationVersion: "v3" }>;

/** One call as a provider receives it: `prompt`, `tools` and the settings. */
export type ModelRequest = Parameters<LocalModel["doGenerate"]>[0];

export interface ModelReply {
  readonly text?: string;
  readonly reasoning?: string;
  /** An `input` that is a string is sent as it is, so it can be malformed JSON. */
  readonly toolCalls?: readonly { readonly name: string; readonly input?: unknown }[];
}

type Generated = Awaited<ReturnType<LocalModel["doGenerate"]>>;
type Streamed = Awaited<ReturnType<LocalModel["doStream"]>>;
type StreamPart = Streamed["stream"] extends ReadableStream<infer Part> ? Part : never;

/** An AI SDK language model, generating and streaming, whose replies come from a function. */
export function localModel(
  identity: Pick<LocalModel, "provider" | "modelId">,
  respond: (request: ModelRequest) => ModelReply | Promise<ModelReply>,
): LocalModel {
  let callsMade = 0;
  const generate = async (request: ModelRequest): Promise<Generated> => {
    request.abortSignal?.throwIfAborted();
    const reply = await respond(request);
    request.abortSignal?.throwIfAborted();
    // A resumed conversation may hold calls that another instance numbered.
    callsMade = Math.max(callsMade, countToolCalls(request));
    return toGenerated(request, reply, () => `call-${++callsMade}`);
  };
  return {
    ...identity,
    specificationVersion: "v3",
    // Every URL counts as supported, so that the SDK downloads nothing.
    supportedUrls: { "*/*": [/./] },
    doGenerate: generate,
    doStream: async (request) => ({ stream: toStream(await generate(request)) }),
  };
}

function countToolCalls({ prompt }: ModelRequest): number {
  const parts = prompt.flatMap((message) => (message.role === "assistant" ? message.content : []));
  return parts.filter(({ type }) => type === "tool-call").length;
}

function toGenerated(
  request: ModelRequest,
  { text, reasoning, toolCalls = [] }: ModelReply,
  nextId: () => string,
): Generated {
  const calls = toolCalls.map(({ name, input = {} }) => ({
    type: "tool-call" as const,
    toolCallId: nextId(),
    toolName: name,
    input: typeof input === "string" ? input : JSON.stringify(input),
  }));
  const reason = calls.length > 0 ? "tool-calls" : "stop";
  const read = estimateTokens(JSON.stringify(request.prompt, withoutFileData));
  const written = estimateTokens([reasoning, text, ...calls.map(({ input }) => input)].join(""));
  return {
    content: [
      ...(reasoning ? [{ type: "reasoning" as const, text: reasoning }] : []),
      ...(text ? [{ type: "text" as const, text }] : []),
      ...calls,
    ],
    finishReason: { unified: reason, raw: reason },
    usage: {
      inputTokens: { total: read, noCache: read, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: written, text: undefined, reasoning: undefined },
    },
    warnings: [],
  };
}

function withoutFileData(_key: string, value: { type?: unknown } | null): unknown {
  return value?.type === "file" ? undefined : value;
}

function toStream({ content, finishReason, usage }: Generated): Streamed["stream"] {
  return new ReadableStream<StreamPart>({
    start(stream) {
      stream.enqueue({ type: "stream-start", warnings: [] });
      for (const part of content) {
        if (part.type !== "text" && part.type !== "reasoning") {
          stream.enqueue(part);
          continue;
        }
        const id = part.type;
        stream.enqueue({ type: `${id}-start`, id });
        // A word at a time, so that code which joins the pieces is put to work.
        for (const delta of part.text.split(/(?<=\s)(?=\S)/)) {
          stream.enqueue({ type: `${id}-delta`, id, delta });
        }
        stream.enqueue({ type: `${id}-end`, id });
      }
      stream.enqueue({ type: "finish", finishReason, usage });
      stream.close();
    },
  });
}
