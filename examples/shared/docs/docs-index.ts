import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import stopword from "stopword";
import { type Doc, readDocs } from "./read-docs.js";
import { type Passage, splitPassages } from "./split-passages.js";

/** A full-text index of Markdown passages. It never changes, so all sessions can share one. */
export class DocsIndex {
  readonly #passages: readonly Passage[];
  readonly #search = new MiniSearch({
    fields: ["heading", "outline", "text"],
    tokenize,
    processTerm: (word) => (STOP_WORDS.has(word) ? null : stemmer(word)),
    searchOptions: { boost: { heading: 2, outline: 1.5 } },
  });

  /** Indexes a folder of Markdown, and warns of each file that it had to skip. */
  static async fromFolder(folder: string, warn?: (message: string) => void): Promise<DocsIndex> {
    const { docs, skipped } = await readDocs(folder);
    for (const reason of skipped) warn?.(`Skipped ${reason}`);
    return new DocsIndex(docs);
  }

  constructor(docs: readonly Doc[]) {
    this.#passages = docs.flatMap(splitPassages);
    this.#search.addAll(
      this.#passages.map(({ headings, text }, id) => ({
        id,
        heading: headings.at(-1),
        outline: headings.slice(0, -1).join(" "),
        text,
      })),
    );
  }

  /** The best passages, best first. */
  search(query: string, limit = 3): Passage[] {
    const hits = this.#search.search(query).slice(0, limit);
    return hits.flatMap(({ id }) => this.#passages[id] ?? []);
  }
}

const STOP_WORDS = new Set([
  ...stopword.eng,
  ...stopword.zho,
  "does",
  "when",
  "why",
  "什么",
  "如何",
  "怎么",
]);

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

function tokenize(text: string): string[] {
  const runs = text.normalize("NFKC").match(/[\p{L}\p{M}\p{N}]{1,200}/gu) ?? [];
  return runs.flatMap(splitRun).map((word) => word.toLowerCase());
}

/** `maxRetries` is found by its parts too. Chinese has no spaces, so it takes a segmenter. */
function splitRun(run: string): string[] {
  if (!/^\w+$/.test(run)) return Array.from(segmenter.segment(run), ({ segment }) => segment);
  const parts = run.split(/(?<=[a-z])(?=[A-Z])/);
  return parts.length > 1 ? [run, ...parts] : parts;
}
