import { patternFor } from "../search/pattern.js";
import { type Match, Search } from "../search/search.js";
import type { Call } from "../trace.js";
import { amount, callNumber, formatNumber, shortId } from "../wording.js";
import { element } from "./dom.js";
import type { Palette } from "./palette.js";

const TYPING_DELAY_MS = 200;
const MAX_LISTED = 200;

export interface SearchEvents {
  /** The text to find has changed. */
  onChange(): void;
  onChoose(match: Match): void;
}

/** The search box, and the list of what it found. */
export class SearchView {
  readonly box = element("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search every call",
  });
  readonly results = element("section", { class: "card results", "aria-label": "Search results" });
  pattern: RegExp | null = null;
  /** The indexes of the calls that hold the text. `null` if there is none to find. */
  calls: ReadonlySet<number> | null = null;
  readonly #palette: Palette;
  readonly #events: SearchEvents;
  #matches: readonly Match[] = [];
  #chosen: number | undefined;
  #timer: number | undefined;

  constructor(palette: Palette, events: SearchEvents) {
    this.#palette = palette;
    this.#events = events;
    this.box.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => events.onChange(), TYPING_DELAY_MS);
    });
    this.box.addEventListener("keydown", ({ key, shiftKey, isComposing }) => {
      if (key !== "Enter" || isComposing) return;
      if (this.#timer !== undefined) events.onChange();
      const step = shiftKey ? -1 : 1;
      const next = this.#chosen === undefined ? Math.min(step, 0) : this.#chosen + step;
      this.#choose((next + this.#matches.length) % this.#matches.length);
    });
  }

  /** Finds the box's text in these calls. */
  search(calls: readonly Call[]): void {
    clearTimeout(this.#timer);
    this.#timer = this.#chosen = undefined;
    this.pattern = patternFor(this.box.value);
    const search = this.pattern && new Search(this.pattern);
    for (const call of calls) search?.addCall(call);
    this.calls = search?.calls ?? null;
    this.#matches = search?.matches ?? [];
    this.results.hidden = !search;
    const unlisted = this.#matches.length - MAX_LISTED;
    const more = `${formatNumber(unlisted)} more are not listed. Enter goes through them all.`;
    this.results.replaceChildren(
      element("p", { "aria-live": "polite" }, search?.describe()),
      ...this.#matches.slice(0, MAX_LISTED).map((match, place) => this.#row(match, place)),
      element("p", "small muted", unlisted > 0 && more),
    );
  }

  #row({ first, sessionId, author, excerpt, calls }: Match, place: number): HTMLElement {
    const [before, found, after] = excerpt;
    const facts = [author.label, `session ${shortId(sessionId)}`, amount(calls, "call")];
    const node = element("button", "", [
      element("strong", "", `${callNumber(first)} `),
      author.tool && this.#palette.label(author.tool),
      element("span", "small muted", ` ${facts.filter(Boolean).join(" · ")} `),
      element("span", "", [before, element("mark", "found", found), after]),
    ]);
    node.addEventListener("click", () => this.#choose(place));
    return node;
  }

  #choose(place: number): void {
    const match = this.#matches[place];
    if (!match) return;
    this.#chosen = place;
    const rows = this.results.querySelectorAll("button");
    rows.forEach((row, index) => (row.ariaCurrent = String(index === place)));
    rows[place]?.scrollIntoView({ block: "nearest" });
    this.#events.onChoose(match);
  }
}
