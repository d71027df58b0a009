import type { RequestBlock } from "../../../../core/src/index.js";
import { isInjected } from "../../../../core/src/internal.js";
import type { Moment } from "./moment.js";

const UPDATE = /^<context-[^\n]* kind="update"/;

/** A block in its place in a request. */
export interface Piece {
  readonly block: RequestBlock;
  /** Names the same block in the session's other calls. */
  readonly key: string;
  /** Its index among the request's roles and blocks. */
  readonly item: number;
  /** Set on a message's first block. */
  readonly heading: string | null;
  readonly isSuperseded: boolean;
}

export function piecesOf({ call, request }: Moment): Piece[] {
  const counts = new Map<string, number>();
  const latestWhole = new Map<string, number>();
  let item = 0;
  const placed = request.flatMap(({ role, blocks }, message) => {
    item++;
    return blocks.map((block, index) => {
      const slot = slotOf(block);
      const count = (counts.get(slot) ?? 0) + 1;
      counts.set(slot, count);
      if (!UPDATE.test(block.text)) latestWhole.set(slot, count);
      const heading = index === 0 ? `${message + 1} ${role}` : null;
      return { block, slot, count, heading, item: item++ };
    });
  });
  return placed.map(({ slot, count, ...piece }) => ({
    ...piece,
    key: `${slot} ${count}`,
    // A whole text replaces the earlier blocks of its author and position. An update does not.
    isSuperseded:
      call.delivery !== "ephemeral" &&
      isInjected(piece.block) &&
      piece.block.position !== undefined &&
      count < (latestWhole.get(slot) ?? 0),
  }));
}

const slotOf = (block: RequestBlock): string =>
  isInjected(block) ? `${block.tool ?? ""} ${block.position ?? ""}` : "conversation";
