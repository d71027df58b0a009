import type { RequestBlock } from "../../../../core/src/receipts/call-receipt.js";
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
  readonly role: string | null;
  readonly isSuperseded: boolean;
  readonly isFirstDifference: boolean;
}

/** The request as the model saw it. */
export function requestView(moment: Moment, palette: Palette): HTMLElement[] {
  const { call, changes, previous } = moment;
  const added = new Set(changes?.flatMap((change) => change.added));
  const view = ({ block, role, isSuperseded, isFirstDifference }: Piece): HTMLElement[] => {
    const state = { family: call.family, isNew: added.has(block), isSuperseded };
    const node = element("div", role ? "piece first" : "piece", [
      role ? element("h3", "", role) : element("span", ""),
      blockView(block, state, palette),
    ]);
    if (!isFirstDifference || !previous) return [node];
    return [element("p", "divider", `the same as ${callNumber(previous)} up to here`), node];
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
  return nodes;
}

function fold(pieces: readonly Piece[], view: (piece: Piece) => HTMLElement[]): HTMLElement[] {
  if (pieces.length < SHORTEST_FOLD) return pieces.flatMap(view);
  const label = `Show ${amount(pieces.length, "more block")}`;
  return [revealer(label, () => element("div", "", pieces.flatMap(view)))];
}

function piecesOf({ call, request, difference }: Moment): Piece[] {
  const placed = request.flatMap(({ role, blocks }, message) =>
    blocks.map((block, index) => ({ block, role, message, index })),
  );
  const latestByTool = new Map(placed.map(({ block }, place) => [block.tool, place]));
  // The difference may be one past a message's end, which is where the next one begins.
  const differsAt = difference
    ? placed.findIndex(
        ({ message, index }) => (message - difference.message || index - difference.block) >= 0,
      )
    : -1;
  return placed.map(({ block, role, index }, place) => ({
    block,
    role: index === 0 ? role : null,
    isSuperseded:
      call.delivery === "append" && !!block.tool && latestByTool.get(block.tool) !== place,
    isFirstDifference: place === differsAt,
  }));
}
