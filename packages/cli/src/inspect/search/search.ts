import type { RequestBlock } from "../../../../core/src/index.js";
import { splitFence } from "../../../../core/src/internal.js";
import { type Author, authorOf } from "../authors.js";
import { entryOf } from "../collections.js";
import { LineStore } from "../line-store.js";
import { isCopy } from "../requests.js";
import type { Sink, StoredCall } from "../trace.js";
import { amount, formatNumber } from "../wording.js";
import { type Excerpt, excerptOf } from "./pattern.js";

const MAX_MATCHES = 10_000;
const MAX_KEPT_HITS = 2_000_000;

const TOOL_EXCHANGE = /^\[(call|result) (?:of )?([^\]\s]+)\]/;

/** One place that holds the text. A session may send it again in every later call. */
export interface Match {
  readonly sessionId: string;
  readonly author: Author;
  readonly excerpt: Excerpt;
  /** The index of the first call that has it, and of its item there. An error has no item. */
  readonly first: number;
  readonly item: number | null;
  /** How many calls have it. */
  calls: number;
}

/** A session's matches that look alike, in the order that a request has them. */
interface Lookalikes extends Pick<Match, "sessionId" | "author" | "excerpt"> {
  readonly matches: Match[];
  /** How many of them the call with that index has shown so far. */
  seen: { readonly index: number; count: number };
}

interface Hit {
  readonly item: number | null;
  readonly group: Lookalikes;
}

/** Searches requests, errors and warnings. It reads each stored text once, and follows its copies. */
export class Search implements Sink<StoredCall> {
  readonly matches: Match[] = [];
  /** The indexes of the calls that have any of the matches. */
  readonly calls = new Set<number>();
  readonly #pattern: RegExp;
  readonly #groups = new Map<string, Lookalikes>();
  readonly #hits = new LineStore<readonly Hit[]>(MAX_KEPT_HITS);
  #hasMore = false;
  #searched = 0;
  #unrecorded = 0;

  constructor(pattern: RegExp) {
    this.#pattern = pattern;
  }

  addCall(call: StoredCall): void {
    this.#searched++;
    if (call.request.length === 0) this.#unrecorded++;
    const hits = this.#inRequest(call);
    if (hits.length > 0) this.#hits.set(call, hits, hits.length);
    for (const hit of [...hits, ...this.#inRows(call)]) this.#count(hit, call);
  }

  /** What was found, as a sentence or two. */
  describe(): string {
    const total = amount(this.#searched, "call");
    const found =
      this.matches.length === 0
        ? `Not found in ${total}.`
        : `Found in ${amount(this.matches.length, "place")}, in ${formatNumber(this.calls.size)} of ${total}.`;
    const more = this.#hasMore ? " There are more: search for a longer text." : "";
    const unrecorded = `Requests are not recorded in ${amount(this.#unrecorded, "call")}.`;
    return `${found}${more}${this.#unrecorded > 0 ? ` ${unrecorded}` : ""}`;
  }

  #inRequest(call: StoredCall): Hit[] {
    const inBase = this.#hits.get(call.base) ?? [];
    const hits: Hit[] = [];
    let item = 0;
    for (const piece of call.request) {
      if (isCopy(piece)) {
        const [start, count] = piece;
        for (const { item: from, group } of inBase) {
          const offset = (from as number) - start;
          if (offset >= 0 && offset < count) hits.push({ item: item + offset, group });
        }
      } else if (typeof piece !== "string") {
        const excerpt = this.#excerptOf(piece.text);
        const group = excerpt && this.#groupOf(call, writerOf(piece), excerpt);
        if (group) hits.push({ item, group });
      }
      item += isCopy(piece) ? piece[1] : 1;
    }
    return hits;
  }

  /** A fence's tag differs with its content, so it is kept out of the excerpt where it can be. */
  #excerptOf(text: string): Excerpt | null {
    if (!this.#pattern.test(text)) return null;
    return excerptOf(splitFence(text)[1], this.#pattern) ?? excerptOf(text, this.#pattern);
  }

  #inRows(call: StoredCall): Hit[] {
    return call.tools.flatMap((row) =>
      (["error", "warning"] as const).flatMap((label) => {
        const excerpt = excerptOf(row[label] ?? "", this.#pattern);
        const group = excerpt && this.#groupOf(call, { tool: row.tool, label }, excerpt);
        return group ? { item: null, group } : [];
      }),
    );
  }

  #groupOf({ sessionId }: StoredCall, author: Author, excerpt: Excerpt): Lookalikes | null {
    // The label is left out for the conversation, since a turn's input becomes history.
    const key = JSON.stringify([sessionId, author.tool && author, excerpt]);
    if (!this.#groups.has(key) && this.#isFull()) return null;
    const seen = { index: -1, count: 0 };
    return entryOf(this.#groups, key, () => ({ sessionId, author, excerpt, matches: [], seen }));
  }

  #count({ item, group }: Hit, { index }: StoredCall): void {
    const { sessionId, author, excerpt, matches } = group;
    if (group.seen.index !== index) group.seen = { index, count: 0 };
    const known = matches[group.seen.count++];
    if (known) known.calls++;
    else if (!this.#isFull()) {
      const match = { sessionId, author, excerpt, first: index, item, calls: 1 };
      matches.push(match);
      this.matches.push(match);
    }
    this.calls.add(index);
  }

  /** Asked only when there is one more match to add. */
  #isFull(): boolean {
    return (this.#hasMore ||= this.matches.length >= MAX_MATCHES);
  }
}

/** Like `authorOf`, but it also names the tool of a call or a result. */
function writerOf(block: RequestBlock): Author {
  const isRecord = block.source === "history" || block.source === "intermediate";
  const [, label, tool] = (isRecord && TOOL_EXCHANGE.exec(block.text)) || [];
  return label ? { tool, label } : authorOf(block);
}
