import { parseSource, type Source } from "../syntax/source.js";

/** A syntax tree takes some thirty times the memory of its text. */
const MAX_CACHED_CHARACTERS = 2_000_000;
/** Shared bases and barrels stay recent. The rest is dropped while that is still cheap to collect. */
const MAX_CACHED_FILES = 64;

/**
 * The syntax trees of the most recently imported files. A tree serves only the very text that it
 * was parsed from. Files that are only checked are not kept: most are never needed again.
 */
export class SourceCache {
  readonly #sources = new Map<string, Source>();
  #characters = 0;

  find(path: string, text: string): Source | undefined {
    const cached = this.#sources.get(path);
    return cached?.text === text ? cached : undefined;
  }

  parse(path: string, text: string): Source {
    const cached = this.#sources.get(path);
    const source = this.find(path, text) ?? parseSource(path, text);
    if (cached) this.#drop(cached);
    for (const oldest of this.#sources.values()) {
      if (this.#characters <= MAX_CACHED_CHARACTERS && this.#sources.size < MAX_CACHED_FILES) break;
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
