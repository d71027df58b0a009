import MiniSearch from "minisearch";
import { type Doc, readDocs } from "./read-docs.js";
import { type Passage, splitPassages } from "./split-passages.js";
import { indexTermsOf, termsOf } from "./terms.js";

const CODE_BLOCK = /^(`{3,}|~{3,})[^]*?^\1$/gm;

/** A full-text index of Markdown passages. It never changes, so all sessions can share one. */
export class DocsIndex {
  readonly #passages: readonly Passage[];
  readonly #search = new MiniSearch({
    fields: ["heading", "outline", "prose", "code"],
    tokenize: indexTermsOf,
    searchOptions: { tokenize: termsOf, boost: { heading: 1.5, code: 0.4 } },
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
        outline: headings.join(" "),
        prose: text.replace(CODE_BLOCK, ""),
        code: text.match(CODE_BLOCK)?.join("\n"),
      })),
    );
  }

  /** The best passages, best first. */
  search(query: string, limit = 3): Passage[] {
    const asked = new Set(termsOf(query));
    const hits = this.#search.search(query).flatMap(({ id, score }) => {
      const passage = this.#passages[id];
      return passage ? { passage, score: score * weightOf(passage, asked) } : [];
    });
    hits.sort((a, b) => b.score - a.score);
    return hits.slice(0, limit).map(({ passage }) => passage);
  }
}

/** "What is a cache?" is best answered by the start of "Caches", not the middle of "Cache keys". */
function weightOf({ headings, isOpening }: Passage, asked: ReadonlySet<string>): number {
  const terms = new Set(termsOf(headings.at(-1) ?? ""));
  const isTheTopic = terms.size === asked.size && [...asked].every((term) => terms.has(term));
  return isOpening ? (isTheTopic ? 2 : 1) : 0.7;
}
