import type { MessageInput } from "../context/message.js";
import type { Block } from "../placement/block.js";
import { type Edit, ownSpot, plan, type Spot, SPOTS } from "../placement/plan.js";
import { fenceBlock } from "../placement/fence.js";
import { type Changes, findChanges } from "./changes.js";
import { digestOf, prefixDigests } from "./digest.js";
import { type Call, type Planned, replacementEdits } from "./planned.js";
import {
  type Checkpoint,
  type DeliveryRecord,
  editsOf,
  type Recovery,
  resumeRecord,
} from "./record.js";

export interface AppendCall extends Call {
  readonly views: readonly MessageInput[];
  /** The request's tool definitions, as JSON data. */
  readonly tools: unknown;
  readonly maxStaleChars: number;
}

export interface Appended extends Planned {
  readonly record: DeliveryRecord;
}

type Progress = Pick<Checkpoint, "current" | "staleChars" | "stripBefore" | "recovery"> & {
  readonly edits: readonly Edit[];
};

/** Everything that was sent before, where it was, and then what has changed. It is pure. */
export function planAppend(call: AppendCall, record: DeliveryRecord): Appended {
  const { length } = call.roles;
  const digests = prefixDigests(call.views, [...record.checkpoints.map((c) => c.length), length]);
  const now = {
    length,
    history: digests.get(length) ?? "",
    tools: digestOf(call.tools),
    placement: digestOf({ ...call.placement, cache: undefined }),
  };

  const { base, recovery } = resumeRecord(record, call.views, digests);
  const sent = base ? editsOf(record, base) : [];
  const continued = base ? goOn(call, sent, base, now) : recovery;
  const isFresh = continued === null || typeof continued === "string";
  const { edits, ...progress } = isFresh ? startAfresh(call, continued) : continued;

  // A fresh start keeps the base until it is answered: if it fails, the next call may need none.
  const kept = isFresh ? [...sent, ...edits] : edits;
  const checkpoint = { ...now, ...progress, edits: kept.length };
  const latest = isFresh && base ? { ...checkpoint, firstEdit: sent.length } : checkpoint;
  const earlier = base ? [{ ...base, firstEdit: undefined, edits: sent.length }] : [];
  return {
    edits,
    stripBefore: progress.stripBefore,
    recovery: progress.recovery,
    record: { edits: kept, checkpoints: [...earlier, latest] },
  };
}

/** The changes after `base`, or the reason why they cannot be appended. */
function goOn(
  call: AppendCall,
  sent: readonly Edit[],
  base: Checkpoint,
  now: Pick<Checkpoint, "tools" | "placement">,
): Progress | Recovery {
  if (now.placement !== base.placement) return "placement-changed";
  const changes = findChanges(base.current, call.blocks);
  const staleChars = base.staleChars + changes.staleChars;
  if (staleChars > call.maxStaleChars) return "stale-limit";

  const isNewTurn = call.anchors.input > base.length;
  const added = [
    ...(isNewTurn ? replacementEdits(call) : []),
    ...planUnsent(fenced(changes), call, sent, isNewTurn),
  ];
  if (added.some(({ index }) => index <= base.length)) return "unplaceable-change";

  // Thinking is bound to the tools as well. The messages are still good, so only it has to go.
  const losesThinking = call.placement.bindsThinking && now.tools !== base.tools;
  return {
    edits: [...sent, ...added],
    current: changes.current,
    staleChars,
    stripBefore: losesThinking ? call.roles.length : base.stripBefore,
    recovery: losesThinking ? "tools-changed" : null,
  };
}

function startAfresh(call: AppendCall, recovery: Recovery | null): Progress {
  const changes = findChanges([], call.blocks);
  return {
    edits: [
      ...replacementEdits(call),
      ...plan(fenced(changes), call.anchors, call.placement, { areFenced: true }),
    ],
    current: changes.current,
    staleChars: 0,
    stripBefore: call.placement.bindsThinking ? call.roles.length : 0,
    recovery,
  };
}

/** Even for a system message, so that a later block can name the one that it replaces. */
const fenced = ({ blocks }: Changes): Block[] =>
  blocks.map((block) => fenceBlock(block, block.replaces));

const ORDER: readonly Spot[] = Object.values(SPOTS);

/** If a block's position is inside the part that was already sent, it goes at the end instead. */
function planUnsent(
  blocks: readonly Block[],
  { anchors, placement }: Call,
  earlier: readonly Edit[],
  isNewTurn: boolean,
): Edit[] {
  const spotOf = (block: Block): Spot =>
    isNewTurn && ownSpot(block).anchor !== "leading"
      ? ownSpot(block)
      : SPOTS.after_intermediate_msg_prompt;
  const ordered = blocks.toSorted((a, b) => ORDER.indexOf(spotOf(a)) - ORDER.indexOf(spotOf(b)));
  return plan(ordered, anchors, placement, { earlier, spotOf, areFenced: true });
}
