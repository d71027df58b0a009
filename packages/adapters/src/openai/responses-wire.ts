import { checkList, textAndImages } from "../../../core/src/host.js";
import { type Wire, without } from "../client/wire.js";
import {
  callsIn,
  DIALECT,
  isClosedResult,
  type Item,
  RESPONSES_FORMAT,
} from "./responses-format.js";
import {
  type CacheDetails,
  type OpenAIRequest,
  reservedBy,
  usageOf,
  withSendableArguments,
} from "./shared.js";

interface Request extends OpenAIRequest {
  readonly instructions?: string | null;
  readonly input?: string | readonly Item[];
  readonly previous_response_id?: string | null;
  readonly conversation?: unknown;
}

interface Reply {
  readonly output?: readonly Item[];
  readonly status?: string;
  readonly incomplete_details?: { readonly reason?: string } | null;
  readonly usage?: {
    readonly input_tokens?: number;
    readonly output_tokens?: number;
    readonly input_tokens_details?: CacheDetails | null;
  } | null;
}

const SERVER_HISTORY = ["previous_response_id", "conversation"] as const;

export const RESPONSES_WIRE: Wire<Request, Reply, Item> = {
  format: RESPONSES_FORMAT,
  replyHint:
    "what responses.create() gives without stream, or responses.stream().finalResponse(). " +
    "Wait until a background response has finished.",

  read(request) {
    const { model = "", instructions, input = [] } = request;
    const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
    checkList("The request's input", items);
    const serverHistory = SERVER_HISTORY.find((setting) => request[setting]);
    return {
      messages: instructions ? [{ role: "developer", content: instructions }, ...items] : items,
      model: { provider: "openai.responses", modelId: model },
      limits: {
        ...(items.some(isClosedResult) && { afterToolResults: "user-message" }),
        // A breakpoint would move the instructions into the history that the server keeps.
        ...(serverHistory && { cache: "none" }),
      },
      reservedBreakpoints: reservedBy(request),
      serverHistory,
    };
  },
  write(request, items) {
    const input = items.map((item) =>
      item.type === "function_call" ? withSendableArguments(item) : item,
    );
    if (!request.instructions) return { ...request, input };
    const instructions = input[0]?.content;
    // `instructions` is a plain string, so with a breakpoint it has to be the first message.
    return typeof instructions === "string"
      ? { ...request, instructions, input: input.slice(1) }
      : { ...without(request, "instructions"), input };
  },

  // Strict mode, which is this API's default, refuses optional parameters. The session validates.
  define: (tool) => ({ type: "function", ...tool, strict: false }),
  describe: (tool: { type?: string }) => ({ name: tool.type ?? "", ...tool }),

  readReply({ output, status = "completed", incomplete_details, usage }) {
    if (!Array.isArray(output) || ["queued", "in_progress"].includes(status)) return undefined;
    // A reply that is cut short may end in reasoning, which the API refuses with no item after it.
    const end = output.findLastIndex(({ type }) => type !== "reasoning") + 1;
    return {
      messages: output.slice(0, end).map(toInputItem),
      usage: usageOf(usage?.input_tokens, usage?.output_tokens, usage?.input_tokens_details),
      cutBy: status === "completed" ? undefined : (incomplete_details?.reason ?? status),
    };
  },
  callsIn,
  writeResults: (results) =>
    results.map((result) => ({
      type: "function_call_output",
      call_id: result.toolCallId,
      output: textAndImages(result, DIALECT),
    })),
};

/** Without the fields that the API refuses as input, such as those that the client's helpers add. */
function toInputItem(output: Item): Item {
  const item = without(output, "parsed_arguments", "created_by");
  if (item.type !== "message" || !Array.isArray(item.content)) return item;
  return { ...item, content: item.content.map((part) => without(part, "parsed")) };
}
