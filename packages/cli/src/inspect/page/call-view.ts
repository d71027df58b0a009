import { tokensSent } from "../outcomes.js";
import { amount, callNumber, formatTime, shortId } from "../wording.js";
import { changesView } from "./changes-view.js";
import { element } from "./dom.js";
import type { Moment } from "./moment.js";
import type { Palette } from "./palette.js";
import { leftOutView, receiptView } from "./receipt-view.js";
import { requestView } from "./request-view.js";

/** The two panes under the timeline. They stay in place, so that they keep focus and scroll. */
export class CallView {
  readonly #request = element("section", { class: "card", tabindex: "0", "aria-label": "Request" });
  readonly #details = element("aside", { class: "card", tabindex: "0", "aria-label": "Details" });
  readonly node = element("main", "", [this.#request, this.#details]);
  readonly #palette: Palette;

  constructor(palette: Palette) {
    this.#palette = palette;
  }

  show(moment: Moment): void {
    const { call } = moment;
    const palette = this.#palette;
    this.#request.replaceChildren(
      heading(moment),
      element("div", "", requestView(moment, palette)),
    );
    this.#details.replaceChildren(
      leftOutView(call, palette),
      changesView(moment, palette, () => this.showDifference()),
      receiptView(call, palette),
    );
  }

  showDifference(): void {
    this.#request.querySelector(".divider")?.scrollIntoView({ block: "center" });
  }
}

function heading({ call, request }: Moment): HTMLElement {
  const facts = [
    `${amount(request.length, "message")}, ${amount(tokensSent(call), "token")} from tools`,
    `${call.family}, ${call.delivery}`,
    `session ${shortId(call.sessionId)}, call ${call.call}, step ${call.step}`,
    formatTime(call.time),
  ];
  const placement = Object.entries(call.placement ?? {}).map(
    ([field, value]) => `${field}: ${JSON.stringify(value)}`,
  );
  return element("div", "row", [
    element("h2", "", `Request ${callNumber(call)}`),
    element("span", { class: "small muted", title: placement.join("\n") }, facts.join(" · ")),
  ]);
}
