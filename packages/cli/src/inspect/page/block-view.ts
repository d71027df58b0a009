import type { Family, RequestBlock } from "../../../../core/src/index.js";
import { openPositions } from "../../../../core/src/internal.js";
import { splitFence } from "../compare-requests.js";
import { GAP } from "../requests.js";
import { amount, clip } from "../wording.js";
import { element, revealer } from "./dom.js";
import type { Palette } from "./palette.js";

const PREVIEW_CHARS = 2_000;

const AUTHORS = new Map([
  ["history", "history"],
  ["input", "the user's input"],
  ["intermediate", "this turn"],
]);

export interface BlockState {
  readonly family: Family;
  readonly isNew: boolean;
  /** Sent again by append delivery, though a later block replaces it. */
  readonly isSuperseded: boolean;
}

export function blockView(block: RequestBlock, state: BlockState, palette: Palette): HTMLElement {
  if (block === GAP) return element("p", "notice", "The trace has lost this part of the request.");
  const { source, tool, position, text } = block;
  const isLocked = isProtected(block, state.family);
  const classes = ["block", isLocked && "protected", state.isSuperseded && "superseded"];
  const node = element("div", classes.filter(Boolean).join(" "), [
    element("div", "row small muted", [
      tool ? palette.label(tool) : element("span", "", AUTHORS.get(source) ?? source),
      position && element("span", "", position),
      element("span", "row push", [
        state.isNew && element("span", "badge good", "new"),
        state.isSuperseded && element("span", "badge", "superseded"),
        isLocked &&
          element("span", { class: "badge", title: "No tool can change it" }, "protected"),
      ]),
    ]),
    ...longText(text),
  ]);
  return tool ? palette.tint(node, tool) : node;
}

function isProtected({ source, position }: RequestBlock, family: Family): boolean {
  if (AUTHORS.has(source)) return true;
  return position !== undefined && !openPositions(family).some((open) => open === position);
}

function longText(text: string): HTMLElement[] {
  if (text.length <= PREVIEW_CHARS) return [wholeText(text)];
  const preview = element("pre", "", clip(text, PREVIEW_CHARS));
  const label = `Show all ${amount(text.length, "character")}`;
  return [preview, revealer(label, () => wholeText(text), preview)];
}

function wholeText(text: string): HTMLElement {
  const [open, content, close] = splitFence(text);
  const fence = (tag: string): HTMLElement | false => tag !== "" && element("span", "fence", tag);
  return element("pre", "", [fence(open), content, fence(close)]);
}
