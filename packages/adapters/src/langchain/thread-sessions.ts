import {
  checkSession,
  checkZeroOrMore,
  isStore,
  keepIn,
  StoreEntry,
} from "../../../core/src/host.js";
import type { SharedStore, ToolSession, ToolSessionSnapshot } from "../../../core/src/index.js";
import { claimForThread, type Configured, type Sessions, threadOf } from "./sessions.js";

export type SessionFactory = (threadId: string) => ToolSession | PromiseLike<ToolSession>;

/** Where one process saves threads' sessions. A `Map` is one. Either method may return a promise. */
export interface SnapshotStore {
  /** What `set` was last given for the thread; `undefined` or `null` if nothing. */
  get(threadId: string): unknown;
  set(threadId: string, snapshot: ToolSessionSnapshot): unknown;
}

export interface ThreadOptions {
  /** With a function: how many sessions stay in memory, beside those in use. Default 1,000. */
  readonly maxSessions?: number;
  /** With a function: saves each session as it changes, and restores an evicted or remote one. Default: none. */
  readonly snapshots?: SnapshotStore | SharedStore<ToolSessionSnapshot>;
}

/** No hook tells of a run that was abandoned between two steps, so it is given this long. */
const PAUSE_MS = 10 * 60_000;

interface Thread {
  /** Model calls and tool calls in flight. */
  users: number;
  /** Until when its run is taken to be between two steps. */
  pausedUntil: number;
  session?: ToolSession;
  /** Where `session` saves itself. */
  entry?: StoreEntry;
  /** The latest load. They go one at a time, so that calls which begin together share a session. */
  queue: Promise<unknown>;
}

/** A session for each thread, of which the least recently used are let go. */
export class ThreadSessions implements Sessions {
  readonly #create: SessionFactory;
  readonly #maxSessions: number;
  readonly #snapshots: ThreadOptions["snapshots"];
  /** The runs that another has overtaken, by their `writer`. They do not go on from its state. */
  readonly #conflicts = new WeakMap<object, Error>();
  /** Least recently used first. */
  readonly #threads = new Map<string, Thread>();

  constructor(create: SessionFactory, { maxSessions = 1_000, snapshots }: ThreadOptions) {
    checkZeroOrMore("maxSessions", maxSessions);
    if (snapshots && !isStore(snapshots)) {
      throw new TypeError(
        "snapshots must have get(threadId) and set(threadId, snapshot), or compareAndSet in place of set.",
      );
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
    const conflict = call.writer && this.#conflicts.get(call.writer);
    if (conflict) throw conflict;
    const thread = this.#enter(id);
    const isAlone = thread.users === 1;
    try {
      // A session that another call is using is ahead of the store, and must not be replaced.
      const session = await enqueue(
        thread,
        () => (!isAlone && thread.session) || this.#load(id, thread),
      );
      const result = await work(session);
      if (goesOn(result)) thread.pausedUntil = Date.now() + PAUSE_MS;
      return result;
    } finally {
      if (call.writer && thread.entry?.conflict)
        this.#conflicts.set(call.writer, thread.entry.conflict);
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
    const store = this.#snapshots;
    const entry =
      store &&
      new StoreEntry<ToolSessionSnapshot>(store, id, { rawErrors: !("compareAndSet" in store) });
    const snapshot = await entry?.read();
    if (thread.session && (!entry || thread.entry?.catchUp(entry))) return thread.session;

    const session = await this.#create(id);
    checkSession(session, "What withToolSession's function returns");
    claimForThread(session, id);
    if (entry) keepIn(entry, session, snapshot);
    if (thread.session !== session) release(thread.session);
    thread.entry = entry;
    return (thread.session = session);
  }

  #evict(): void {
    const now = Date.now();
    let excess = this.#threads.size - this.#maxSessions;
    for (const [id, { users, pausedUntil, session }] of this.#threads) {
      if (excess-- <= 0) return;
      if (users > 0 || pausedUntil > now) continue;
      this.#threads.delete(id);
      release(session);
    }
  }
}

/** A session with nothing to dispose stays usable, for a function that keeps sessions of its own. */
function release(session: ToolSession | undefined): void {
  if (session?.tools.some((tool) => tool.dispose)) void session.dispose();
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
