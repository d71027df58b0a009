import { parseSource, type Source } from "../syntax/source.js";

/** A syntax tree takes some thirty times the memory of its text. */
const MAX_CACHED_CHARACTERS = 2_000_000;

/** The syntax trees of the most recently used files. A tree serves only the text that it came from. */
export class SourceCache {
  readonly #sources = new Map<string, Source>();
  #characters = 0;

  parse(path: string, text: string): Source {
    const cached = this.#sources.get(path);
    const source = cached?.text === text ? cached : parseSource(path, text);
    if (cached) this.#drop(cached);
    for (const oldest of this.#sources.values()) {
      if (this.#characters <= MAX_CACHED_CHARACTERS) break;
      this.#drop(oldest);
    }
    this.#sources.set(path, source);
    this.#characters += text.length;
    return source;
  }

  #drop({ path, text }: Source): void {
    this.#sources.delete(path);
    this.#characters -= text.length;
  }
}
