import type { Prefetched } from "../collector/collection.js";
import type { PromptContext } from "../context/prompt-context.js";

/** What the model calls that answer one user message have in common. */
export interface Turn {
  readonly inputText: string;
  readonly now: number;
  /** What each tool's `prepare` gave, by name. */
  readonly prefetched: Map<string, Prefetched>;
  /** The step of the latest model call. */
  step: number;
  /** The ids of the tool calls that the latest reply asked for. */
  toolCallIds: string[];
  /** True once a reply has asked for no tool. */
  isOver: boolean;
}

/** One model call of a turn. Its attempts, and the tools that it calls, share it. */
export interface Step {
  readonly turn: Turn;
  readonly ctx: PromptContext;
}

/** A side call, such as one for a title, is a turn of its own beside the run's. */
const MAX_OPEN_TURNS = 8;

/** A session's unfinished turns. */
export class Turns {
  /** Least recently used first. */
  #open: Turn[] = [];

  /** The turn that a model call goes on with, or a new one if it is the first call. */
  find({ inputText, step }: Pick<Turn, "inputText" | "step">, now: number): Turn {
    const open = step > 0 && this.#open.findLast((turn) => turn.inputText === inputText);
    return open || { inputText, now, prefetched: new Map(), step, toolCallIds: [], isOver: false };
  }

  /** The turn whose latest reply asked for this tool call. */
  awaiting(toolCallId: string): Turn | undefined {
    return this.#open.findLast((turn) => turn.toolCallIds.includes(toolCallId));
  }

  /** Notes that a model call of the turn is being made. */
  enter({ turn, ctx }: Step): void {
    Object.assign(turn, { step: ctx.step, toolCallIds: [], isOver: false });
    const others = this.#open.filter((other) => other !== turn && !other.isOver);
    this.#open = [...others, turn].slice(-MAX_OPEN_TURNS);
  }
}
