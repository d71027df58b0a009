import type { ModelMessage } from "ai";
import { isBlank, textOfParts } from "../../../core/src/host.js";
import { textPart } from "../../../core/src/internal.js";
import { deskFence, imitatesHeading } from "./headings.js";
import { RESPONSE_CLOSE, RESPONSE_OPEN, writeCall } from "./tool-call-text.js";

/** One entry of the record: something that the model said or called, or a tool's result. */
export type Action =
  | { readonly kind: "reply" | "call" | "earlier-task"; readonly text: string }
  | { readonly kind: "result" | "earlier-result"; readonly text: string; readonly tool: string };

export function actionsOf({ content }: ModelMessage): Action[] {
  if (typeof content === "string")
    return isBlank(content) ? [] : [{ kind: "reply", text: content }];
  return content.flatMap((part): Action | [] => {
    if (part.type === "text" && !isBlank(part.text)) return { kind: "reply", text: part.text };
    if (part.type === "tool-call")
      return { kind: "call", text: writeCall(part.toolName, part.input) };
    if (part.type !== "tool-result" || !("value" in part.output)) return [];
    const { value } = part.output;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return { kind: "result", text, tool: part.toolName };
  });
}

export function writeAction(action: Action): string {
  const { kind, text } = action;
  const fenced = (tool?: string): string =>
    textOfParts(deskFence([textPart(text)], { tool, kind }));
  switch (action.kind) {
    case "call":
      return text;
    case "reply":
      return imitatesHeading(textPart(text)) ? fenced() : text;
    case "earlier-task":
      return `This earlier task was stopped. The actions after it have already been taken.\n${fenced()}`;
    case "result":
    case "earlier-result":
      return `${RESPONSE_OPEN}\n${fenced(action.tool)}\n${RESPONSE_CLOSE}`;
  }
}
