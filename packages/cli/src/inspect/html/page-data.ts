import type { Call, Sink, Usage } from "../trace.js";

/** A browser takes long to open a page of this size, and soon fails on a larger one. */
export const MAX_PAGE_BYTES = 200_000_000;

/** With no `<` in it, no text can end the element. */
export function dataElement(kind: "about" | "call" | "usage", value: unknown): string {
  const json = JSON.stringify(value).replaceAll("<", "\\u003c");
  return `<script type="application/json" class="${kind}">${json}</script>\n`;
}

/** The trace as the page's data elements. They are buffers, which lie outside the heap. */
export class PageData implements Sink {
  #elements: Buffer[] | null = [];
  #bytes = 0;

  /** `null` if they would make too large a page. */
  get elements(): readonly Buffer[] | null {
    return this.#elements;
  }

  addCall(call: Call): void {
    this.#add("call", { ...call, format: undefined, version: undefined, id: undefined });
  }

  addUsage(index: number, usage: Usage): void {
    this.#add("usage", [index, usage]);
  }

  #add(kind: "call" | "usage", value: unknown): void {
    if (!this.#elements) return;
    const element = Buffer.from(dataElement(kind, value));
    this.#bytes += element.length;
    if (this.#bytes > MAX_PAGE_BYTES) this.#elements = null;
    else this.#elements.push(element);
  }
}
