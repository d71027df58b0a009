/** What is needed to copy from a line: no prompt text, only digests. */
export interface Written {
  readonly sessionId: string;
  readonly id: string;
  /** One for each item of its request. */
  readonly digests: readonly number[];
  /** The digest of its tool definitions, if it has them. */
  readonly definitions: number | undefined;
}

/** At eight bytes each. */
const MAX_DIGESTS = 4_000_000;

/** What a session takes besides its digests, counted in digests. */
const SESSION_COST = 40;

/** Steps of this fraction spread evenly over a list of any length. */
const GOLDEN_RATIO = 0.618_033_988_749_895;

const costOf = ({ digests }: Written): number => SESSION_COST + digests.length;

/**
 * Each session's latest line, in bounded memory.
 *
 * When it is full, it evicts from all over. To evict the session idle for longest would fail when
 * sessions take turns: each would be evicted just before its next call.
 */
export class RecentLines {
  readonly #lines: Written[] = [];
  readonly #placeBySession = new Map<string, number>();
  #cost = 0;
  #cursor = 0;

  get(sessionId: string): Written | undefined {
    return this.#lines[this.#placeBySession.get(sessionId) ?? -1];
  }

  set(line: Written): void {
    this.#remove(this.get(line.sessionId));
    while (this.#lines.length > 0 && this.#cost + costOf(line) > MAX_DIGESTS) {
      this.#cursor = (this.#cursor + GOLDEN_RATIO) % 1;
      this.#remove(this.#lines[Math.floor(this.#cursor * this.#lines.length)]);
    }
    this.#placeBySession.set(line.sessionId, this.#lines.push(line) - 1);
    this.#cost += costOf(line);
  }

  /** The last line takes its place. */
  #remove(line: Written | undefined): void {
    if (!line) return;
    const place = this.#placeBySession.get(line.sessionId) as number;
    const last = this.#lines.pop() as Written;
    if (last !== line) {
      this.#lines[place] = last;
      this.#placeBySession.set(last.sessionId, place);
    }
    this.#placeBySession.delete(line.sessionId);
    this.#cost -= costOf(line);
  }
}
