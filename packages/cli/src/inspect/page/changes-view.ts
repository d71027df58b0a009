import { type Change, changedLines } from "../compare-requests.js";
import { amount, callNumber, causeOfDifference, whyRecovered } from "../wording.js";
import { diffView } from "./diff-view.js";
import { button, type Child, element } from "./dom.js";
import type { Moment } from "./moment.js";
import type { Palette } from "./palette.js";

/** What changed since the call before. */
export function changesView(
  moment: Moment,
  palette: Palette,
  showDifference: () => void,
): HTMLElement {
  const { call, previous, changes, difference } = moment;
  const { recovery } = call;
  return element("section", { "aria-label": "Changes" }, [
    element("h2", "", previous ? `Changed since ${callNumber(previous)}` : "Changes"),
    recovery && element("p", "notice", `Recovery, ${recovery}: ${whyRecovered(recovery)}`),
    element("p", "muted", [
      `${verdict(moment)} `,
      difference && button("Show where", showDifference, "link"),
    ]),
    element(
      "ul",
      "",
      changes?.map((change) => element("li", "", changeView(change, palette))),
    ),
  ]);
}

function verdict({ previous, changes, difference }: Moment): string {
  if (!previous) return "This is its session's first call in the trace.";
  if (!changes) return "The trace has lost part of this request or the last, so it cannot tell.";
  if (!difference) {
    return changes.length > 0
      ? "It only adds to the last request."
      : "It repeats the last request.";
  }
  return (
    `It first differs at message ${difference.message + 1}, because of ` +
    `${causeOfDifference(difference.tool)}. A prompt cache misses from there on.`
  );
}

function changeView(change: Change, palette: Palette): Child[] {
  const { source, name, removed, added } = change;
  const author =
    source === "tool" ? palette.label(name) : element("span", "name", `${source} ${name}`.trim());
  const note = (text: string): HTMLElement => element("span", "small muted", ` ${text}`);
  if (source === "conversation") {
    const counts = Object.entries({ added, removed }).flatMap(([verb, { length }]) =>
      length > 0 ? `${amount(length, "block")} ${verb}` : [],
    );
    // What was added is marked in the request. What was removed can be seen only here.
    return [author, note(counts.join(", ")), ...diffView(changedLines({ ...change, added: [] }))];
  }
  const lines = diffView(changedLines(change));
  const verb = removed.length === 0 ? "added" : added.length === 0 ? "removed" : "changed";
  return [author, note(lines.length > 0 ? verb : "changed only in order or fence"), ...lines];
}
