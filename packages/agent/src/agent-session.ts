import type { ModelMessage, UserModelMessage } from "ai";
import { HostRun } from "../../core/src/host.js";
import type { Approve, BaseTool, ToolSession } from "../../core/src/index.js";
import { partsOf, toInputMessage } from "../../core/src/internal.js";
import { SessionBusyError } from "./errors.js";
import type { AgentEvent, RunResult } from "./events.js";
import { assistantNote, isBlankText, STOP_NOTE, toStored } from "./history.js";
import type { LLM, Step, Turn } from "./llm.js";
import { type Loop, type Progress, runLoop } from "./loop.js";
import { type AgentSnapshot, HEADER } from "./snapshot.js";
import { addUsage, NO_USAGE, type Usage } from "./usage.js";

export interface RunOptions {
  /** Aborts the run. */
  readonly signal?: AbortSignal;
  /** For this run's contexts, in place of the agent's. */
  readonly additionalInfo?: object;
  /** For this run's contexts, in place of the agent's. */
  readonly locale?: string;
  /** Decides on this run's calls that need approval, in place of the agent's callback. */
  readonly approve?: Approve;
}

export interface SessionParts extends Pick<Loop, "maxSteps" | "chooseTools"> {
  readonly llm: LLM;
  readonly approve: Approve | undefined;
  readonly toolSession: ToolSession;
  readonly history: readonly ModelMessage[];
  readonly usage: Usage;
}

/** One conversation with an agent. It runs one turn at a time. */
export class AgentSession {
  readonly #parts: SessionParts;
  #history: readonly ModelMessage[];
  #usage: Usage;
  #isRunning = false;

  /** @internal */
  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.#history = parts.history;
    this.#usage = parts.usage;
  }

  /** The `sessionId` of its receipts. */
  get id(): string {
    return this.#parts.toolSession.id;
  }

  get tools(): readonly BaseTool[] {
    return this.#parts.toolSession.tools;
  }

  /** The turns that have ended, frozen. It never holds a segment. */
  get history(): readonly ModelMessage[] {
    return this.#history;
  }

  /** The total of every run, those that failed included. */
  get usage(): Usage {
    return this.#usage;
  }

  /** Runs one turn. If it fails, the history is still valid, and the session can run again. */
  async run(input: string | UserModelMessage, options: RunOptions = {}): Promise<RunResult> {
    const turn = this.#turn(input, options, false);
    let next = await turn.next();
    while (!next.done) next = await turn.next();
    return next.value;
  }

  /** The same, as events. The turn begins when iteration does; leaving the loop aborts it. */
  async *stream(
    input: string | UserModelMessage,
    options: RunOptions = {},
  ): AsyncGenerator<AgentEvent, void> {
    const result = yield* this.#turn(input, options, true);
    yield { type: "finish", ...result };
  }

  save(): AgentSnapshot {
    if (this.#isRunning) throw new SessionBusyError("be saved");
    const history = JSON.parse(JSON.stringify(this.#history));
    return {
      ...HEADER,
      history,
      usage: { ...this.#usage },
      toolSession: this.#parts.toolSession.save(),
    };
  }

  async *#turn(
    given: string | UserModelMessage,
    { signal, additionalInfo, locale, approve = this.#parts.approve }: RunOptions,
    streaming: boolean,
  ): AsyncGenerator<AgentEvent, RunResult> {
    if (this.#isRunning) throw new SessionBusyError("start another run");
    signal?.throwIfAborted();
    const input = userMessage(given);
    const { llm, toolSession: session, maxSteps, chooseTools } = this.#parts;
    const progress: Progress = { intermediate: [], usage: NO_USAGE };
    const stop = new AbortController();
    const abort = (): void => stop.abort(signal?.reason);
    const conversation = this.#history;
    const run = new HostRun<Step>(session, {
      ...llm.runOptions,
      additionalInfo,
      locale,
      activeTools: (step) => step.activeTools,
    });
    const turn: Turn = { run, conversation, input, approve, signal: stop.signal, streaming };

    this.#isRunning = true;
    signal?.addEventListener("abort", abort);
    let result: RunResult | undefined;
    try {
      result = yield* runLoop(
        { turn, callModel: llm.beginTurn(turn), maxSteps, chooseTools },
        progress,
      );
      return result;
    } finally {
      if (!result) stop.abort();
      signal?.removeEventListener("abort", abort);
      this.#commit(input, progress);
      this.#isRunning = false;
    }
  }

  /** A turn with no reply leaves no trace, so running it again duplicates nothing. */
  #commit(input: ModelMessage, { intermediate, usage }: Progress): void {
    this.#usage = addUsage(this.#usage, usage);
    const last = intermediate.at(-1);
    if (!last) return;
    const closing = last.role === "assistant" ? [] : [assistantNote(STOP_NOTE)];
    this.#history = Object.freeze([...this.#history, input, ...intermediate, ...closing]);
  }
}

function userMessage(input: string | UserModelMessage): ModelMessage {
  const message = toInputMessage(input);
  if (message.role !== "user")
    throw new TypeError(`The input's role must be "user", not "${message.role}".`);
  const parts = partsOf(message).filter((part) => !isBlankText(part));
  if (parts.length === 0) {
    throw new RangeError(
      "The input is empty, which providers refuse. Give some text or an attachment.",
    );
  }
  const content = typeof message.content === "string" ? message.content : parts;
  return toStored({ ...message, content } as ModelMessage, "input");
}
