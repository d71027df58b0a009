import type { PromptPart } from "../../../core/src/index.js";
import { type AnyPosition, fenceParts, fenceTag } from "../../../core/src/internal.js";

export const HEADINGS: Record<AnyPosition<"desk">, string> = {
  system_prompt: "SYSTEM",
  instruction_prompt: "INSTRUCTIONS",
  original_desk_screenshot_prompt: "DESK AT THE START",
  purpose_prompt: "TASK",
  intermediate_prompt: "ACTIONS SO FAR",
  current_desk_screenshot_prompt: "DESK NOW",
  prefix_prompt: "YOUR TURN",
};

const HEADING_LIKE = new RegExp(`== *(?:${Object.values(HEADINGS).join("|")}) *[#=]`, "i");

export const imitatesHeading = (part: PromptPart): boolean =>
  part.type === "text" && HEADING_LIKE.test(part.text);

/** If some content imitates a heading, the real ones get a mark that it cannot hold: its own hash. */
export function headingMark(parts: readonly PromptPart[]): string {
  const imitations = parts.filter(imitatesHeading);
  return imitations.length > 0 ? ` ${fenceTag(imitations).replace("context-", "#")}` : "";
}

/** A fence that also says so if the content imitates a heading. */
export function deskFence(
  parts: readonly PromptPart[],
  labels: Parameters<typeof fenceParts>[1],
): PromptPart[] {
  return fenceParts(parts, { ...labels, headings: parts.some(imitatesHeading) ? "quoted" : null });
}
