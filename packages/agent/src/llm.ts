import type { ModelMessage } from "ai";
import type { HostRun, PendingCall } from "../../core/src/host.js";
import type { Approve, DeliveryOptions, ToolDefinition } from "../../core/src/index.js";
import type { Usage } from "./usage.js";

export interface ToolCall {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
}

/** A call as the model made it. With a `problem`, it is answered with that and never run. */
export interface RequestedCall extends ToolCall {
  readonly problem?: string;
}

export interface Reply {
  /** The assistant's messages, for the history. */
  readonly messages: readonly ModelMessage[];
  readonly text: string;
  readonly calls: readonly RequestedCall[];
  readonly finishReason: string;
  readonly usage: Usage;
}

export interface TextEvent {
  readonly type: "text";
  readonly text: string;
}

/** What stays the same for all of a turn's model calls. */
export interface Turn {
  readonly run: HostRun<Step>;
  readonly conversation: readonly ModelMessage[];
  readonly input: ModelMessage;
  readonly approve: Approve | undefined;
  readonly signal: AbortSignal;
  readonly streaming: boolean;
}

export interface Step {
  readonly step: number;
  readonly intermediate: readonly ModelMessage[];
  /** The names of all active tools, and the definitions of those that can be called. */
  readonly activeTools: readonly string[];
  readonly definitions: readonly ToolDefinition[];
}

/** A model call whose request is built. When the turn is streaming, `reply` yields its text. */
export interface PreparedCall {
  readonly call: PendingCall;
  readonly reply: AsyncGenerator<TextEvent, Reply>;
}

export type CallModel = (step: Step) => Promise<PreparedCall>;

/** What the loop needs of `ChatLLM` and `DeskLLM`. */
export interface LLM {
  /** How a run delivers segments and takes results. */
  readonly runOptions: DeliveryOptions & { readonly resultImages?: boolean };
  /** For the agent's logger, since an LLM has none. */
  readonly warnings: readonly string[];
  beginTurn(turn: Turn): CallModel;
}
