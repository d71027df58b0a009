import { isInjected } from "../../../../core/src/internal.js";
import { describeMiss } from "../cache/describe-miss.js";
import type { Miss } from "../cache/miss.js";
import type { Change } from "./compare-requests.js";
import { amount, callNumber, whyRecovered } from "../wording.js";
import { diffView } from "./diff-view.js";
import { button, type Child, element, section } from "./dom.js";
import type { Drawing } from "./drawing.js";
import type { Moment } from "./moment.js";
import { piecesOf } from "./pieces.js";

/** What changed since the call before: first what made a cache miss, then the rest. */
export function changesView(
  moment: Moment,
  drawing: Drawing,
  showDifference: () => void,
): HTMLElement {
  const { call, previous, changes } = moment;
  const { recovery, miss } = call;
  const list = (some: readonly Change[]): HTMLElement => {
    const items = some.map((change) => element("li", "", changeView(change, moment, drawing)));
    return element("ul", "", items);
  };
  const where = button("Show where", showDifference, "link");
  where.dataset.control = "where";
  const causes = (changes ?? []).filter((change) => !miss || isCause(change, miss));
  const others = (changes ?? []).filter((change) => !causes.includes(change));
  const title = previous ? `Changed since ${callNumber(previous.index)}` : "Changes";
  return section("Changes", title, [
    recovery && element("p", "notice", `Recovery, ${recovery}: ${whyRecovered(recovery)}`),
    miss
      ? element("p", "", [...verdict(miss), changes && miss.kind !== "unknown" && where])
      : element("p", "muted", whyNoMiss(moment)),
    list(causes),
    others.length > 0 &&
      drawing.folds.view({
        key: "other changes",
        label: `${amount(others.length, "later change")}, not the cause`,
        whole: () => list(others),
      }),
  ]);
}

function verdict(miss: Miss): Child[] {
  const isAtStart = miss.kind === "definitions" && miss.at === 0;
  return [
    `A prompt cache misses from ${isAtStart ? "the start" : `message ${miss.message + 1}`}: `,
    element("strong", "", describeMiss(miss)),
    ". ",
  ];
}

function whyNoMiss({ call, previous, changes }: Moment): string {
  if (!previous) return "This is its session's first call in the trace.";
  if (call.request.length === 0) return "The request is not recorded, so it cannot be compared.";
  if (previous.request.length === 0) return "The request before this one is not recorded.";
  if (!changes) return "The trace has lost part of this request or the last, so it cannot tell.";
  return changes.length > 0 ? "It only adds to the last request." : "It repeats the last request.";
}

function isCause({ source, name }: Change, { kind, tool, position = "" }: Miss): boolean {
  if (kind === "restart" || kind === "unknown") return true;
  if (kind === "history" || kind === "input") return source === "conversation";
  if (kind === "definitions" && position === "") return false;
  return source === (tool === null ? "application" : "tool") && name === (tool ?? position);
}

function changeView(change: Change, moment: Moment, { palette, folds }: Drawing): Child[] {
  const { source, name, removed, added } = change;
  const author =
    source === "tool" ? palette.label(name) : element("span", "name", `${source} ${name}`.trim());
  const note = (text: string): HTMLElement => element("span", "small muted", ` ${text}`);
  if (source === "conversation") {
    const counts = Object.entries({ added, removed }).flatMap(([verb, { length }]) =>
      length > 0 ? `${amount(length, "block")} ${verb}` : [],
    );
    return [author, note(counts.join(", ")), diffView(editIn(change, moment), folds)];
  }
  const diff = diffView(change, folds);
  const verb = removed.length === 0 ? "added" : added.length === 0 ? "removed" : "changed";
  return [author, note(diff ? verb : "changed only its fence"), diff];
}

/** What was removed from the conversation, and what took its place. New messages are left out. */
function editIn(change: Change, moment: Moment): Change {
  const at = moment.call.miss?.at ?? Infinity;
  const inPlace = piecesOf(moment).find(({ item, block }) => item >= at && !isInjected(block));
  const isReplaced = change.removed.length > 0 && change.added[0] === inPlace?.block;
  return { ...change, added: isReplaced ? change.added.slice(0, change.removed.length) : [] };
}
