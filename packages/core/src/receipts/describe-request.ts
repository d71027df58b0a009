import { type MessageInput, type MessagePart, partsOf } from "../context/message.js";
import type { Block } from "../placement/block.js";
import { fenceTag } from "../placement/fence.js";
import type { Slot } from "../placement/lay-out.js";
import type { Anchors } from "../placement/plan.js";
import { isImage, type PromptPart } from "../prompts/prompt-part.js";
import type { RequestBlock, RequestMessage } from "./call-receipt.js";

/** The request as labelled text. `views` are the host's messages; `null` ones were left out. */
export function describeRequest(
  slots: readonly Slot[],
  views: readonly (MessageInput | null)[],
  { leading, input }: Anchors,
): RequestMessage[] {
  const sourceOf = (index: number): RequestBlock["source"] => {
    if (index < leading) return "application";
    return index < input ? "history" : index === input ? "input" : "intermediate";
  };
  return slots.flatMap((slot): RequestMessage | [] => {
    if ("role" in slot) return { role: slot.role, blocks: slot.blocks.map(describeBlock) };
    const view = views[slot.index];
    if (!view) return [];
    const source = sourceOf(slot.index);
    const parts = partsOf(view).filter(({ type }) => !slot.replacement || type !== "text");
    const own = [
      ...(slot.replacement ? [{ ...describeBlock(slot.replacement), source }] : []),
      ...parts.map((part) => ({ source, text: describePart(part) })),
    ];
    return {
      role: view.role,
      blocks: [...slot.before.map(describeBlock), ...own, ...slot.after.map(describeBlock)],
    };
  });
}

export function describeBlock({ tool, position, parts }: Block): RequestBlock {
  const text = parts.map(describePromptPart).join("\n");
  return tool === null
    ? { source: "application", position, text }
    : { source: "tool", tool, position, text };
}

/** An image is named by its hash, so that a new one shows as a difference. */
function describePromptPart(part: PromptPart): string {
  return isImage(part) ? `[${part.mediaType} ${fenceTag([part]).slice(-8)}]` : part.text;
}

function describePart(part: MessagePart): string {
  switch (part.type) {
    case "text":
      return part.text ?? "";
    case "reasoning":
      return `[reasoning] ${part.text ?? ""}`;
    case "tool-call":
      return `[call ${part.toolName}] ${describeData(part.input)}`;
    case "tool-result": {
      const output = part.output as { value?: unknown } | undefined;
      return `[result of ${part.toolName}] ${describeData(output?.value ?? output)}`;
    }
    default:
      return `[${[part.type, part.mediaType].filter(Boolean).join(" ")}]`;
  }
}

function describeData(data: unknown): string {
  try {
    return typeof data === "string" ? data : (JSON.stringify(data) ?? "");
  } catch {
    return "[not JSON]";
  }
}
