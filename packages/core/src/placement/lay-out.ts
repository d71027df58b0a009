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
    const blocksFor = (action: Edit["action"]): readonly Block[] =>
      here?.filter((edit) => edit.action === action).map((edit) => edit.block) ?? NONE;
    // A system message either leads the request, or must come straight after a user turn.
    for (const role of index === leading ? SYSTEM_FIRST : USER_FIRST) {
      const blocks = blocksFor(role);
      if (blocks.length > 0) slots.push({ role, blocks });
    }
    if (index === count) break;
    const [replacement] = blocksFor("replace-text");
    slots.push({ index, before: blocksFor("prepend"), after: blocksFor("append"), replacement });
  }
  return slots;
}

const SYSTEM_FIRST = ["system", "user"] as const;
const USER_FIRST = ["user", "system"] as const;
