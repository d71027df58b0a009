import type { ModelMessage } from "ai";
import type { ToolDefinition, ToolSession } from "../../core/src/session/tool-session.js";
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
  readonly session: ToolSession;
  readonly conversation: readonly ModelMessage[];
  readonly input: ModelMessage;
  readonly additionalInfo: object | undefined;
  readonly locale: string | undefined;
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

/** Makes one model call. When the turn is streaming, it yields the text as it arrives. */
export type CallModel = (step: Step) => AsyncGenerator<TextEvent, Reply>;
