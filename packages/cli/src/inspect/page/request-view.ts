import type { RequestBlock } from "../../../../core/src/index.js";
import { amount, callNumber } from "../wording.js";
import { blockView } from "./block-view.js";
import { element, revealer } from "./dom.js";
import type { Moment } from "./moment.js";
import type { Palette } from "./palette.js";

/** A long request shows its two ends, its current segments and its first difference. */
const HEAD_BLOCKS = 3;
const TAIL_BLOCKS = 12;
const SHORTEST_FOLD = 8;

interface Piece {
  readonly block: RequestBlock;
  /** Set on a message's first block. */
  readonly heading: string | null;
  readonly isSuperseded: boolean;
  readonly isFirstDifference: boolean;
}

/** The request as the model saw it. */
export function requestView(moment: Moment, palette: Palette): HTMLElement[] {
  const { call, changes, previous } = moment;
  const added = new Set(changes?.flatMap((change) => change.added));
  const divider = element(
    "p",
    "divider",
    previous && `the same as ${callNumber(previous)} up to here`,
  );
  const view = ({ block, heading, isSuperseded, isFirstDifference }: Piece): HTMLElement[] => {
    const state = { family: call.family, isNew: added.has(block), isSuperseded };
    const node = element("div", heading ? "piece first" : "piece", [
      heading ? element("h3", "", heading) : element("span", ""),
      blockView(block, state, palette),
    ]);
    return isFirstDifference ? [divider, node] : [node];
  };

  const nodes: HTMLElement[] = [];
  const pieces = piecesOf(moment);
  let foldStart = 0;
  for (const [index, piece] of pieces.entries()) {
    const isAtAnEnd = index < HEAD_BLOCKS || index >= pieces.length - TAIL_BLOCKS;
    const isCurrentSegment = piece.block.source === "tool" && !piece.isSuperseded;
    if (!isAtAnEnd && !isCurrentSegment && !piece.isFirstDifference) continue;
    nodes.push(...fold(pieces.slice(foldStart, index), view), ...view(piece));
    foldStart = index + 1;
  }
  // The request may differ only in ending sooner.
  if (previous && moment.difference && !nodes.includes(divider)) nodes.push(divider);
  return nodes;
}

function fold(pieces: readonly Piece[], view: (piece: Piece) => HTMLElement[]): HTMLElement[] {
  if (pieces.length < SHORTEST_FOLD) return pieces.flatMap(view);
  const label = `Show ${amount(pieces.length, "more block")}`;
  return [revealer(label, () => element("div", "", pieces.flatMap(view)))];
}

function piecesOf({ call, previous, request, difference }: Moment): Piece[] {
  const placed = request.flatMap(({ role, blocks }, message) =>
    blocks.map((block, index) => ({ block, role, message, index })),
  );
  const latest = new Map(placed.map(({ block }, place) => [slotOf(block), place]));
  // The difference may be one past a message's end, which is where the next one begins.
  const differsAt =
    previous && difference
      ? placed.findIndex(
          ({ message, index }) => (message - difference.message || index - difference.block) >= 0,
        )
      : -1;
  return placed.map(({ block, role, message, index }, place) => ({
    block,
    heading: index === 0 ? `${message + 1} ${role}` : null,
    isSuperseded:
      call.delivery === "append" && slotOf(block) !== null && latest.get(slotOf(block)) !== place,
    isFirstDifference: place === differsAt,
  }));
}

/** Under append delivery, a block replaces the earlier ones of its author and position. */
function slotOf({ source, tool = "", position }: RequestBlock): string | null {
  return position && (source === "tool" || source === "application") ? `${tool} ${position}` : null;
}
