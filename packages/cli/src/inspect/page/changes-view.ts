import { type Change, changedLines } from "../compare-requests.js";
import { amount, callNumber, causeOfDifference, whyRecovered } from "../wording.js";
import { type Child, element, revealer } from "./dom.js";
import type { Moment } from "./moment.js";
import type { Palette } from "./palette.js";

const PREVIEW_LINES = 4;
const PREVIEW_LINE_CHARS = 300;

/** What changed since the call before. */
export function changesView(moment: Moment, palette: Palette): HTMLElement {
  const { call, previous, changes } = moment;
  const { recovery } = call;
  return element("section", { "aria-label": "Changes" }, [
    element("h2", "", previous ? `Changed since ${callNumber(previous)}` : "Changes"),
    recovery && element("p", "notice", `Recovery, ${recovery}: ${whyRecovered(recovery)}`),
    element("p", "muted", verdict(moment)),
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
    return [author, note(counts.join(", ")), ...diff(changedLines({ ...change, added: [] }))];
  }
  const lines = diff(changedLines(change));
  const verb = removed.length === 0 ? "added" : added.length === 0 ? "removed" : "changed";
  return [author, note(lines.length > 0 ? verb : "changed only in order or fence"), ...lines];
}

function diff({ removed, added }: ReturnType<typeof changedLines>): HTMLElement[] {
  const view = (maxLines: number, maxChars: number): HTMLElement => {
    const side = (tag: "del" | "ins", sign: string, lines: string[]): HTMLElement[] =>
      lines
        .slice(0, maxLines)
        .map((line) => element(tag, "", `${sign} ${line.slice(0, maxChars)}`));
    return element("pre", "diff", [...side("del", "−", removed), ...side("ins", "+", added)]);
  };
  if (removed.length + added.length === 0) return [];
  const preview = view(PREVIEW_LINES, PREVIEW_LINE_CHARS);
  const isCut = [removed, added].some(
    (lines) =>
      lines.length > PREVIEW_LINES || lines.some((line) => line.length > PREVIEW_LINE_CHARS),
  );
  if (!isCut) return [preview];
  return [preview, revealer("Show the whole change", () => view(Infinity, Infinity), preview)];
}
