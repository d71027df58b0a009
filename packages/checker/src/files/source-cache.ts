import { parseSource, type Source } from "../syntax/source.js";

/** A syntax tree takes some thirty times the memory of its text. */
const MAX_CACHED_CHARACTERS = 2_000_000;

/**
 * The syntax trees of the most recently imported files. A tree serves only the very text that it
 * was parsed from. A file is kept from its second import on: most have only one, and a tree that
 * is dropped at once costs the garbage collector nothing.
 */
export class SourceCache {
  readonly #sources = new Map<string, Source>();
  readonly #imported = new Set<string>();
  #characters = 0;

  find(path: string, text: string): Source | undefined {
    const cached = this.#sources.get(path);
    return cached?.text === text ? cached : undefined;
  }

  parse(path: string, text: string): Source {
    if (!this.#imported.has(path)) {
      this.#imported.add(path);
      return parseSource(path, text);
    }
    const cached = this.#sources.get(path);
    const source = this.find(path, text) ?? parseSource(path, text);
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
