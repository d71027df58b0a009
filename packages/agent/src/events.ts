import type { ToolResult } from "../../core/src/index.js";
import type { TextEvent, ToolCall } from "./llm.js";
import type { Usage } from "./usage.js";

export interface RunResult {
  /** The model's last reply. */
  readonly text: string;
  /** Why that reply ended, as the AI SDK names it. `"length"` means that it was cut short. */
  readonly finishReason: string;
  /** How many model calls the run made. */
  readonly steps: number;
  readonly usage: Usage;
}

export type AgentEvent =
  | TextEvent
  | ({ readonly type: "tool-call" } & ToolCall)
  | ({ readonly type: "tool-result" } & Omit<ToolCall, "input"> & ToolResult)
  | ({ readonly type: "finish" } & RunResult);
