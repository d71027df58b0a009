import type { Role } from "../context/message.js";
import type { ChatPosition } from "../declaration/positions.js";
import { isImage } from "../prompts/prompt-part.js";
import { type Block, sendable } from "./block.js";
import { fenceBlock } from "./fence.js";
import type { Placement } from "./placement.js";

/** One change to a request. `index` counts the host's own messages, so edits never shift it. */
export interface Edit {
  /** `system` and `user` make a new message before `index`; the others change the one there. */
  readonly action: "system" | "user" | "prepend" | "append" | "replace-text";
  readonly index: number;
  readonly block: Block;
}

/** A block, and the position at which to place it, which under append need not be its own. */
export interface Placeable extends Block {
  readonly at: ChatPosition;
  /** True to fence it even in a system message, so that a later block can name it. */
  readonly named?: boolean;
  readonly replaces?: string;
}

/** The places in a message list that positions are relative to. */
export interface Anchors {
  /** How many system messages come first. */
  readonly leading: number;
  /** The user's latest message, or -1. */
  readonly input: number;
  /** The latest user or tool message, or -1. An unfinished reply after it has to stay last. */
  readonly tail: number;
}

export function findAnchors(roles: readonly Role[]): Anchors {
  const firstTurn = roles.findIndex((role) => role !== "system");
  return {
    leading: firstTurn < 0 ? roles.length : firstTurn,
    input: roles.lastIndexOf("user"),
    tail: roles.findLastIndex((role) => role === "user" || role === "tool"),
  };
}

type Target = Omit<Edit, "block">;

/**
 * The edits that put blocks, given in order, where a provider accepts them. It is pure.
 *
 * @param earlier the edits that the request already has
 */
export function plan(
  blocks: readonly Placeable[],
  anchors: Anchors,
  placement: Placement,
  earlier: readonly Edit[] = [],
): Edit[] {
  // Anthropic's package takes the first system message for the system prompt, wherever it is.
  let wouldBeHoisted =
    placement.systemMessages === "after-user" && anchors.leading === 0 && !earlier.some(isSystem);
  const edits: Edit[] = [];
  for (const block of blocks) {
    const allowed: Placement = wouldBeHoisted
      ? { ...placement, systemMessages: "leading" }
      : placement;
    edits.push(...place(block, anchors, allowed));
    wouldBeHoisted &&= !edits.some(isSystem);
  }
  return edits;
}

const isSystem = ({ action }: Target): boolean => action === "system";

function place(block: Placeable, anchors: Anchors, placement: Placement): Edit[] {
  const target = textTarget(block.at, anchors, placement);
  const inSystem = isSystem(target) || block.at === "system_msg_prompt";
  const inResult = target.action === "append" && target.index > anchors.input && !inSystem;
  const edit = (to: Target, { tool, position, parts }: Block, fenced: boolean): Edit => {
    const plain = { tool, position, parts };
    return {
      action: to.action,
      index: to.index,
      block: fenced ? fenceBlock(plain, block.replaces) : plain,
    };
  };
  if (!(inSystem || inResult) || !block.parts.some(isImage)) {
    return [edit(target, block, !inSystem || block.named === true)];
  }
  // Only user messages may hold images. A named block stays whole, so that it has one name.
  const forImages = userTarget(block.at, anchors, placement, true);
  if (block.named) return [edit(forImages, block, true)];
  const text = sendable([{ ...block, parts: block.parts.filter((part) => !isImage(part)) }]);
  return [
    ...text.map((textOnly) => edit(target, textOnly, !inSystem)),
    edit(forImages, { ...block, parts: block.parts.filter(isImage) }, true),
  ];
}

/** A system message if the provider allows one at that position. */
function textTarget(at: ChatPosition, anchors: Anchors, placement: Placement): Target {
  const { leading, input, tail } = anchors;
  const allowed = placement.systemMessages;
  if (at === "system_msg_prompt") {
    return allowed === "one" && leading > 0
      ? { action: "append", index: leading - 1 }
      : { action: "system", index: leading };
  }
  const after = at === "after_intermediate_msg_prompt" ? tail : input;
  const isBefore = at === "before_input_msg_prompt";
  if (input >= 0 && (allowed === "anywhere" || (allowed === "after-user" && !isBefore))) {
    return { action: "system", index: isBefore ? input : after + 1 };
  }
  return userTarget(at, anchors, placement, false);
}

function userTarget(
  at: ChatPosition,
  anchors: Anchors,
  placement: Placement,
  hasImages: boolean,
): Target {
  const { leading, input, tail } = anchors;
  if (at === "after_intermediate_msg_prompt" && tail > input) {
    if (placement.afterToolResults === "user-message") return { action: "user", index: tail + 1 };
    if (!hasImages) return { action: "append", index: tail };
  }
  if (input < 0) return { action: "user", index: leading };
  const isBefore = at === "system_msg_prompt" || at === "before_input_msg_prompt";
  return { action: isBefore ? "prepend" : "append", index: input };
}
