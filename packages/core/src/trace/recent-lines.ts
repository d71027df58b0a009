/** What is needed to copy from a line: no prompt text, only a digest of each item. */
export interface Written {
  readonly id: string;
  readonly digests: readonly string[];
}

const MAX_DIGESTS = 250_000;

/** What a session takes besides its digests, counted in digests. */
const SESSION_COST = 10;

const costOf = ({ digests }: Written): number => SESSION_COST + digests.length;

/** Each session's latest line, in bounded memory: the sessions idle for longest are forgotten. */
export class RecentLines {
  readonly #bySession = new Map<string, Written>();
  #cost = 0;

  get(sessionId: string): Written | undefined {
    return this.#bySession.get(sessionId);
  }

  set(sessionId: string, line: Written): void {
    this.#forget(sessionId);
    for (const idle of this.#bySession.keys()) {
      if (this.#cost + costOf(line) <= MAX_DIGESTS) break;
      this.#forget(idle);
    }
    this.#bySession.set(sessionId, line);
    this.#cost += costOf(line);
  }

  #forget(sessionId: string): void {
    const line = this.#bySession.get(sessionId);
    if (line) this.#cost -= costOf(line);
    this.#bySession.delete(sessionId);
  }
}
