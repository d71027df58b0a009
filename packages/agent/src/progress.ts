import type { ModelMessage, ToolResultPart } from "ai";
import type { ToolResult } from "../../core/src/index.js";
import { isObject, legalToolName } from "../../core/src/internal.js";
import {
  assistantNote,
  INTERRUPTED,
  isStopNote,
  resultPart,
  STOP_NOTE,
  toStored,
} from "./history.js";
import type { RequestedCall, ToolCall } from "./llm.js";
import { NO_USAGE, type Usage } from "./usage.js";

/** One tool call of the latest reply. Until it finishes, its result says that the run was stopped. */
export interface Slot {
  readonly call: RequestedCall;
  state: "waiting" | "running" | "finished";
  result: ToolResultPart;
}

/** A history as a session keeps it. */
export interface Conversation {
  readonly history: readonly ModelMessage[];
  /** The calls of a stopped last turn that never began, and so are safe to run later. */
  readonly waiting: readonly ToolCall[];
}

/** What a turn has done so far. At any moment it gives a history that providers accept. */
export class Progress {
  usage: Usage = NO_USAGE;
  /** The replies and results of the finished steps, and the reply that `slots` belong to. */
  readonly intermediate: ModelMessage[] = [];
  slots: Slot[] = [];

  constructor(
    readonly conversation: readonly ModelMessage[],
    readonly input: ModelMessage,
  ) {}

  /** The last turn of a history, if it was stopped before its answer. */
  static ofStoppedTurn({ history, waiting }: Conversation): Progress | undefined {
    const start = history.findLastIndex(({ role }) => role === "user");
    const input = history[start];
    const last = history.at(-2);
    if (!input || !isStopNote(history.at(-1)) || last?.role !== "tool") return undefined;
    const progress = new Progress(history.slice(0, start), input);
    progress.intermediate.push(...history.slice(start + 1, waiting.length > 0 ? -2 : -1));
    if (waiting.length === 0) return progress;
    progress.slots = (last.content as ToolResultPart[]).map((result) => {
      const call = waiting.find(({ toolCallId }) => toolCallId === result.toolCallId);
      return {
        call: call ?? { ...result, input: {} },
        state: call ? "waiting" : "finished",
        result,
      };
    });
    return progress;
  }

  /** False before the first reply, and while a tool is changing its state. */
  get isBetweenSteps(): boolean {
    return this.intermediate.length > 0 && this.slots.every(({ state }) => state !== "running");
  }

  expect(calls: readonly RequestedCall[]): void {
    this.slots = calls.map((call) => ({
      call,
      state: "waiting",
      result: resultPart(call, INTERRUPTED),
    }));
  }

  finish(slot: Slot, result: ToolResult): void {
    slot.state = "finished";
    slot.result = resultPart(slot.call, result);
  }

  endStep(): void {
    this.intermediate.push(...this.#results());
    this.slots = [];
  }

  /** As if the turn ended now. One with no reply leaves no trace, so a rerun duplicates nothing. */
  settle(): Conversation | undefined {
    const messages = [...this.intermediate, ...this.#results()];
    if (messages.length === 0) return undefined;
    if (messages.at(-1)?.role !== "assistant") messages.push(assistantNote(STOP_NOTE));
    const history = Object.freeze([...this.conversation, this.input, ...messages]);
    const ids = this.slots.filter(canRunLater).map(({ call }) => call.toolCallId);
    return { history, waiting: waitingIn(history, ids) };
  }

  #results(): ModelMessage[] {
    const content = this.slots.map(({ result }) => result);
    return content.length > 0 ? [toStored({ role: "tool", content }, "results")] : [];
  }
}

/** The history holds a malformed call in a repaired form, which is not what the model asked for. */
function canRunLater({ state, call: { problem, toolName, input = {} } }: Slot): boolean {
  return state === "waiting" && !problem && isObject(input) && legalToolName(toolName) === toolName;
}

/** The calls with these ids, if the history still ends with their stopped step. */
export function waitingIn(history: readonly ModelMessage[], ids: readonly string[]): ToolCall[] {
  const [reply, results, note] = history.slice(-3);
  if (!isStopNote(note) || results?.role !== "tool" || !Array.isArray(reply?.content)) return [];
  return reply.content.flatMap((part) =>
    part.type === "tool-call" && ids.includes(part.toolCallId)
      ? { toolCallId: part.toolCallId, toolName: part.toolName, input: part.input }
      : [],
  );
}
