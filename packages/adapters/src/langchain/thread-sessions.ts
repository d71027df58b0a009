import { checkSession, checkZeroOrMore, digestOf } from "../../../core/src/host.js";
import type { ToolSession, ToolSessionSnapshot } from "../../../core/src/index.js";
import { claimForThread, type Configured, type Sessions, threadOf } from "./sessions.js";

export type SessionFactory = (threadId: string) => ToolSession | PromiseLike<ToolSession>;

/** Where threads' sessions are saved. A `Map` is one. Either method may return a promise. */
export interface SnapshotStore {
  /** What `set` was last given for the thread; `undefined` or `null` if nothing. */
  get(threadId: string): unknown;
  set(threadId: string, snapshot: ToolSessionSnapshot): unknown;
}

export interface ThreadOptions {
  /** With a function: how many sessions stay in memory, beside those in use. Default 1,000. */
  readonly maxSessions?: number;
  /** With a function: saves each session as it changes, and restores an evicted or remote one. */
  readonly snapshots?: SnapshotStore;
}

/** No hook tells of a run that was abandoned between two steps, so it is given this long. */
const PAUSE_MS = 10 * 60_000;

interface Thread {
  /** Model calls and tool calls in flight. */
  users: number;
  /** Until when its run is taken to be between two steps. */
  pausedUntil: number;
  session?: ToolSession;
  /** The digest of the snapshot that `session` was last restored from or saved as. */
  stored?: string;
  /** The latest load or save. They go one at a time, so that an old save never lands last. */
  queue: Promise<unknown>;
}

/** A session for each thread, of which the least recently used are let go. */
export class ThreadSessions implements Sessions {
  readonly #create: SessionFactory;
  readonly #maxSessions: number;
  readonly #snapshots: SnapshotStore | undefined;
  /** Least recently used first. */
  readonly #threads = new Map<string, Thread>();

  constructor(create: SessionFactory, { maxSessions = 1_000, snapshots }: ThreadOptions) {
    checkZeroOrMore("maxSessions", maxSessions);
    if (snapshots && (typeof snapshots.get !== "function" || typeof snapshots.set !== "function")) {
      throw new TypeError("snapshots must have get(threadId) and set(threadId, snapshot).");
    }
    this.#create = create;
    this.#maxSessions = maxSessions;
    this.#snapshots = snapshots;
  }

  async use<T>(
    call: Configured,
    work: (session: ToolSession) => Promise<T>,
    goesOn: (result: T) => boolean,
  ): Promise<T> {
    const id = requireThread(call);
    const thread = this.#enter(id);
    const isAlone = thread.users === 1;
    try {
      // A session that another call is using is ahead of the store, and must not be replaced.
      const session = await enqueue(
        thread,
        () => (!isAlone && thread.session) || this.#load(id, thread),
      );
      const result = await work(session).finally(() =>
        enqueue(thread, () => this.#save(id, thread, session)),
      );
      if (goesOn(result)) thread.pausedUntil = Date.now() + PAUSE_MS;
      return result;
    } finally {
      thread.users--;
      this.#evict();
    }
  }

  #enter(id: string): Thread {
    const thread = this.#threads.get(id) ?? { users: 0, pausedUntil: 0, queue: Promise.resolve() };
    thread.users++;
    thread.pausedUntil = 0;
    this.#threads.delete(id);
    this.#threads.set(id, thread);
    return thread;
  }

  /** The session in memory, unless another process has taken the thread further. */
  async #load(id: string, thread: Thread): Promise<ToolSession> {
    const snapshot = (await this.#snapshots?.get(id)) ?? undefined;
    const stored = snapshot === undefined ? undefined : digestOf(snapshot);
    if (thread.session && stored === thread.stored) return thread.session;

    const session = await this.#create(id);
    checkSession(session, "What withToolSession's function returns");
    claimForThread(session, id);
    if (snapshot !== undefined) session.restore(snapshot);
    thread.stored = stored;
    return (thread.session = session);
  }

  async #save(id: string, thread: Thread, session: ToolSession): Promise<void> {
    if (!this.#snapshots) return;
    const snapshot = session.save();
    const digest = digestOf(snapshot);
    if (digest === thread.stored) return;
    await this.#snapshots.set(id, snapshot);
    thread.stored = digest;
  }

  #evict(): void {
    const now = Date.now();
    let excess = this.#threads.size - this.#maxSessions;
    for (const [id, { users, pausedUntil }] of this.#threads) {
      if (excess-- <= 0) return;
      if (users === 0 && pausedUntil <= now) this.#threads.delete(id);
    }
  }
}

function enqueue<T>(thread: Thread, task: () => T | Promise<T>): Promise<T> {
  const result = thread.queue.then(task, task);
  thread.queue = result;
  return result;
}

function requireThread(call: Configured): string {
  const id = threadOf(call);
  if (id) return id;
  throw new Error(
    "This agent has a session for each thread, but the run has no thread_id. " +
      "Pass one: agent.invoke(input, { configurable: { thread_id } }).",
  );
}
