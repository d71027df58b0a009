import type {
  ChatCompletion,
  ChatCompletionCreateParamsBase as ChatParams,
  ChatCompletionMessageParam as ChatMessage,
} from "openai/resources/chat/completions/completions";
import type {
  Response,
  ResponseCreateParamsBase as ResponseParams,
  ResponseInputItem,
} from "openai/resources/responses/responses";
import type { ToolSession } from "../../../core/src/index.js";
import { ClientRun } from "../client/client-run.js";
import type {
  PreparedCall,
  PrepareOptions,
  ResumeOptions,
  ToolRound,
  WithToolSessionOptions,
} from "../client/types.js";
import { CHAT_WIRE } from "./chat-wire.js";
import { RESPONSES_WIRE } from "./responses-wire.js";

/**
 * One conversation's tools and segments. A request with `messages` is for
 * `client.chat.completions`, and any other for `client.responses`.
 */
export interface OpenAITools {
  /** Turns your request into the one to send. Nothing that you give it is changed. */
  prepare<Request extends ChatParams>(
    request: Request,
    options?: PrepareOptions,
  ): Promise<PreparedCall<Request, ChatCompletion, ChatMessage>>;
  prepare<Request extends ResponseParams & { messages?: never }>(
    request: Request,
    options?: PrepareOptions,
  ): Promise<PreparedCall<Request, Response, ResponseInputItem>>;

  /** Runs the calls that the history's last reply paused on, here or on another server. */
  resume(request: ChatParams, options?: ResumeOptions): Promise<ToolRound<ChatMessage>>;
  resume(request: ResponseParams, options?: ResumeOptions): Promise<ToolRound<ResponseInputItem>>;
}

/** A session's tools and segments, for a loop of your own around OpenAI's client. */
export function withToolSession(
  session: ToolSession,
  options: WithToolSessionOptions = {},
): OpenAITools {
  const chat = new ClientRun(CHAT_WIRE, session, options);
  const responses = new ClientRun(RESPONSES_WIRE, session, options);
  const runFor = (request: object): typeof chat | typeof responses =>
    "messages" in Object(request) ? chat : responses;
  return {
    prepare: (request: never, given?: PrepareOptions) => runFor(request).prepare(request, given),
    resume: (request: never, given?: ResumeOptions) => runFor(request).resume(request, given),
  } as OpenAITools;
}
