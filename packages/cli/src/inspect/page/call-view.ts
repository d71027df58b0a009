import type { Prices } from "../cache/cost.js";
import { describeMiss } from "../cache/describe-miss.js";
import { isProblem, tokensSent } from "../outcomes.js";
import type { Summary } from "../summary.js";
import type { Call } from "../trace.js";
import {
  amount,
  callNumber,
  clip,
  formatTime,
  oneLine,
  shortId,
  whyLeftOut,
  whyRecovered,
} from "../wording.js";
import { changesView } from "./changes-view.js";
import { totalsView, usageView } from "./cost-view.js";
import { element } from "./dom.js";
import { Folds } from "./folds.js";
import type { Moment } from "./moment.js";
import type { Palette } from "./palette.js";
import { Place } from "./place.js";
import { leftOutView, receiptView } from "./receipt-view.js";
import { requestView } from "./request-view.js";

const MAX_STATUS_CHARS = 300;

export interface CallSetting {
  /** Of the calls on the timeline. */
  readonly summary: Summary;
  readonly pattern: RegExp | null;
  /** The item of the request that a search found. */
  readonly item: number | null;
}

/** The two panes under the timeline, and a line above them that never scrolls out of view. */
export class CallView {
  readonly #request = element("section", { class: "card", tabindex: "0", "aria-label": "Request" });
  readonly #details = element("aside", { class: "card", tabindex: "0", "aria-label": "Details" });
  readonly #status = element("p", { class: "status", role: "status" });
  readonly nodes = [this.#status, element("main", "", [this.#request, this.#details])];
  readonly folds = new Folds();
  readonly #palette: Palette;
  readonly #prices: Prices;

  constructor(palette: Palette, prices: Prices) {
    this.#palette = palette;
    this.#prices = prices;
  }

  show(moment: Moment, { summary, pattern, item }: CallSetting): void {
    const { call } = moment;
    const drawing = { palette: this.#palette, folds: this.folds, pattern };
    const places = [new Place(this.#details), new Place(this.#request)] as const;
    this.#status.replaceChildren(statusOf(call));
    this.#request.replaceChildren(
      heading(moment),
      element("div", "", requestView(moment, drawing, { key: places[1].key, item })),
    );
    this.#details.replaceChildren(
      leftOutView(call, drawing),
      changesView(moment, drawing, () => this.showDifference()),
      receiptView(call, drawing),
      usageView(moment, this.#prices),
      totalsView(summary, this.#prices, this.#palette),
    );
    for (const place of places) place.restore();
  }

  showDifference(): void {
    this.#request.querySelector(".divider")?.scrollIntoView({ block: "center" });
  }

  showProblems(): void {
    this.#details.scrollTop = 0;
  }

  /** @param isInRequest false for a find in an error or a warning */
  showFound(isInRequest: boolean): void {
    const scope = isInRequest ? this.#request.querySelector(".target") : this.#details;
    (scope?.querySelector(".found") ?? scope)?.scrollIntoView({ block: "center" });
  }
}

function statusOf({ index, tools, recovery, miss }: Call): HTMLElement {
  const problems = [
    ...tools.filter(isProblem).map((row) => `${row.tool} ${row.outcome}: ${whyLeftOut(row)}`),
    ...(recovery ? [whyRecovered(recovery)] : []),
  ];
  const calm = `Nothing was cut or failed.${miss ? ` Cache miss: ${describeMiss(miss)}.` : ""}`;
  const text = oneLine(clip(problems.join(" · ") || calm, MAX_STATUS_CHARS));
  return element("span", problems.length > 0 ? "bad" : "muted", `${callNumber(index)} ${text}`);
}

function heading({ call, request }: Moment): HTMLElement {
  const messages = request.length > 0 ? `${amount(request.length, "message")}, ` : "";
  const facts = [
    `${messages}${amount(tokensSent(call), "token")} from tools`,
    `${call.family}, ${call.delivery}`,
    `session ${shortId(call.sessionId)}, call ${call.call}, step ${call.step}`,
    formatTime(call.time),
  ];
  const placement = Object.entries(call.placement ?? {}).map(
    ([field, value]) => `${field}: ${JSON.stringify(value)}`,
  );
  return element("div", "row", [
    element("h2", "", `Request ${callNumber(call.index)}`),
    element("span", { class: "small muted", title: placement.join("\n") }, facts.join(" · ")),
  ]);
}
