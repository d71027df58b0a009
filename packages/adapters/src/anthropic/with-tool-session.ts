import type { BetaMessage, BetaMessageParam } from "@anthropic-ai/sdk/resources/beta/messages";
import type { MessageCreateParamsBase as BetaParams } from "@anthropic-ai/sdk/resources/beta/messages/messages";
import type { Message, MessageParam } from "@anthropic-ai/sdk/resources/messages";
import type { MessageCreateParamsBase as Params } from "@anthropic-ai/sdk/resources/messages/messages";
import type { ToolSession } from "../../../core/src/index.js";
import { ClientRun } from "../client/client-run.js";
import type {
  PreparedCall,
  PrepareOptions,
  ResumeOptions,
  ToolRound,
  WithToolSessionOptions,
} from "../client/types.js";
import { MESSAGES_WIRE } from "./messages-wire.js";

/** One conversation's tools and segments, for `client.messages` and `client.beta.messages`. */
export interface AnthropicTools {
  /** Turns your request into the one to send. Nothing that you give it is changed. */
  prepare<Request extends Params>(
    request: Request,
    options?: PrepareOptions,
  ): Promise<PreparedCall<Request, Message | BetaMessage, MessageParam>>;
  prepare<Request extends BetaParams>(
    request: Request,
    options?: PrepareOptions,
  ): Promise<PreparedCall<Request, BetaMessage, BetaMessageParam>>;

  /** Runs the calls that the history's last reply paused on, here or on another server. */
  resume(request: Params, options?: ResumeOptions): Promise<ToolRound<MessageParam>>;
  resume(request: BetaParams, options?: ResumeOptions): Promise<ToolRound<BetaMessageParam>>;
}

/** A session's tools and segments, for a loop of your own around Anthropic's client. */
export function withToolSession(
  session: ToolSession,
  options: WithToolSessionOptions = {},
): AnthropicTools {
  const run = new ClientRun(MESSAGES_WIRE, session, options);
  return { prepare: run.prepare.bind(run), resume: run.resume.bind(run) } as AnthropicTools;
}
