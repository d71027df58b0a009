import type { Block } from "./block.js";
import type { Edit } from "./plan.js";

/** One of the host's messages, with whatever joins it. */
export interface HostSlot {
  readonly index: number;
  readonly before: readonly Block[];
  readonly after: readonly Block[];
  /** The application's text in place of the user's. */
  readonly replacement: Block | undefined;
}

/** A message of our own. */
export interface NewSlot {
  readonly role: "system" | "user";
  readonly blocks: readonly Block[];
}

export type Slot = HostSlot | NewSlot;

const NONE: readonly Block[] = [];

/** The request's messages, in order, once `edits` are made to `count` host messages. */
export function layOut(count: number, leading: number, edits: readonly Edit[]): Slot[] {
  const byIndex = new Map<number, Edit[]>();
  for (const edit of edits) {
    if (!byIndex.get(edit.index)?.push(edit)) byIndex.set(edit.index, [edit]);
  }

  const slots: Slot[] = [];
  for (let index = 0; index <= count; index++) {
    const here = byIndex.get(index);
    if (here) slots.push(...newSlots(here, index === leading));
    if (index === count) break;
    slots.push({
      index,
      before: blocksFor("prepend", here),
      after: blocksFor("append", here),
      replacement: blocksFor("replace-text", here)[0],
    });
  }
  return slots;
}

/** A system message either leads the request, or must come straight after a user turn. */
function newSlots(edits: readonly Edit[], leads: boolean): NewSlot[] {
  const roles = leads ? (["system", "user"] as const) : (["user", "system"] as const);
  return roles
    .map((role) => ({ role, blocks: blocksFor(role, edits) }))
    .filter(({ blocks }) => blocks.length > 0);
}

function blocksFor(action: Edit["action"], edits: readonly Edit[] | undefined): readonly Block[] {
  return edits?.filter((edit) => edit.action === action).map((edit) => edit.block) ?? NONE;
}
