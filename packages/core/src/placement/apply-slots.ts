import { mergeText, type PromptPart } from "../prompts/prompt-part.js";
import type { Block } from "./block.js";
import type { Slot } from "./lay-out.js";
import { type MessageFormat, SEPARATOR } from "./message-format.js";
import type { Placement } from "./placement.js";

/** Builds the request. A message that nothing joins is the host's own object; `null` ones go. */
export function applySlots<M>(
  slots: readonly Slot[],
  messages: readonly (M | null)[],
  format: MessageFormat<M>,
  placement: Placement,
): M[] {
  const request: M[] = [];
  for (const slot of slots) {
    if ("role" in slot) {
      request.push(format.create(slot.role, partsOf(slot.blocks)));
      continue;
    }
    let message = messages[slot.index];
    if (message === null || message === undefined) continue;
    if (slot.replacement && format.replaceText) {
      message = format.replaceText(message, slot.replacement.parts);
    }
    if (slot.before.length > 0 || slot.after.length > 0) {
      message = format.extend(
        message,
        partsOf(slot.before),
        partsOf(slot.after),
        placement.content,
      );
    }
    request.push(message);
  }
  return request;
}

function partsOf(blocks: readonly Block[]): PromptPart[] {
  const parts: PromptPart[] = [];
  for (const block of blocks) parts.push(...block.parts);
  return mergeText(parts, SEPARATOR);
}
