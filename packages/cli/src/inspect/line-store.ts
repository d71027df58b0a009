import type { StoredCall } from "./trace.js";

/** What a line takes besides its content, counted in items. */
const LINE_WEIGHT = 8;

/** A full store forgets down to this share at once, since finding a map's first entry is slow. */
const SHARE_KEPT = 0.98;

/** Keeps something for each line that a later line may still build on, in bounded memory. */
export class LineStore<Value> {
  readonly #entries = new Map<number, { value: Value; weight: number; base: number | null }>();
  readonly #capacity: number;
  #weight = 0;

  /** @param capacity in items, each of which should take well under 100 bytes */
  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(index: number | null): Value | undefined {
    return this.#entries.get(index ?? -1)?.value;
  }

  /** A recorder copies from each line once. Its base stays for now, in case the line is repeated. */
  set({ index, base }: StoredCall, value: Value, items: number): void {
    this.#delete(this.#entries.get(base ?? -1)?.base ?? -1);
    const weight = LINE_WEIGHT + items;
    this.#entries.set(index, { value, weight, base });
    this.#weight += weight;
    if (this.#weight <= this.#capacity) return;
    // An iterator that was kept between calls would hold on to the entries that have been deleted.
    for (const oldest of this.#entries.keys()) {
      if (oldest === index || this.#weight <= this.#capacity * SHARE_KEPT) return;
      this.#delete(oldest);
    }
  }

  #delete(index: number): void {
    this.#weight -= this.#entries.get(index)?.weight ?? 0;
    this.#entries.delete(index);
  }
}
