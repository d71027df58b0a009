import type { Content, Part } from "@google/genai";
import type { MessagePart, PromptPart } from "inject-prompt";
import {
  imageData,
  isImage,
  type MessageFormat,
  printValue,
  type Role,
  SEPARATOR,
  textOfParts,
  toolCallView,
  toolResultView,
} from "inject-prompt/host";

/** How to read and change Gemini's contents. The system instruction is one with the role "system". */
export const CONTENT_FORMAT: MessageFormat<Content> = {
  role: roleOf,
  view: (content) => ({ role: roleOf(content), content: partsOf(content).map(viewPart) }),
  create: (role, parts) => ({ role, parts: parts.map(toPart) }),
  extend(content, before, after, mode) {
    const own = partsOf(content);
    if (roleOf(content) === "tool") {
      const last = own.findLastIndex((part) => part.functionResponse);
      const text = textOfParts(after);
      return { ...content, parts: own.map((part, at) => (at === last ? addTo(part, text) : part)) };
    }
    const join = mode === "parts" && content.role === "user" ? concat : joinText;
    return { ...content, parts: join(join(before.map(toPart), own), after.map(toPart)) };
  },
  withoutReasoning(content) {
    const parts = partsOf(content).filter((part) => !part.thought);
    return parts.length > 0 ? { ...content, parts } : null;
  },
  // Gemini caches without breakpoints.
  countBreakpoints: () => 0,
  markBreakpoint: (content) => content,
  breakpointKinds: [],
};

export const partsOf = (content: Content | undefined): Part[] => content?.parts ?? [];

export function toPart(part: PromptPart): Part {
  if (!isImage(part)) return { text: part.text };
  const data = imageData(part);
  return typeof data === "string"
    ? { inlineData: { data, mimeType: part.mediaType } }
    : { fileData: { fileUri: data.href, mimeType: part.mediaType } };
}

function roleOf(content: Content): Role {
  if (partsOf(content).some((part) => part.functionResponse)) return "tool";
  if (content.role === "model") return "assistant";
  return content.role === "system" ? "system" : "user";
}

/** ADK wraps a tool's text as `{ result }` and its error as `{ error }`. Other objects stay. */
function readResponse(response: Record<string, unknown> = {}): [field: string, text: string] {
  const [field = "", ...others] = Object.keys(response);
  const isWrapped = others.length === 0 && ["result", "error"].includes(field);
  return isWrapped ? [field, printValue(response[field])] : ["result", printValue(response)];
}

function addTo(part: Part, text: string): Part {
  const [field, own] = readResponse(part.functionResponse?.response);
  const response = { [field]: own + SEPARATOR + text };
  return { ...part, functionResponse: { ...part.functionResponse, response } };
}

const concat = (first: Part[], second: Part[]): Part[] => [...first, ...second];

function joinText(first: Part[], second: Part[]): Part[] {
  const left = first.at(-1);
  const [right, ...rest] = second;
  if (left?.text === undefined || right?.text === undefined) return concat(first, second);
  return [
    ...first.slice(0, -1),
    { ...left, ...right, text: left.text + SEPARATOR + right.text },
    ...rest,
  ];
}

function viewPart(part: Part): MessagePart {
  const { text, thought, functionCall: call, functionResponse: answer } = part;
  if (text !== undefined) return { type: thought ? "reasoning" : "text", text };
  if (call) return toolCallView(call.id, call.name, call.args ?? {});
  if (answer) {
    const [field, text] = readResponse(answer.response);
    return toolResultView(answer.id, answer.name, [{ type: "text", text }], field === "error");
  }
  const { mimeType: mediaType, data, fileUri } = { ...part.inlineData, ...part.fileData };
  return mediaType ? { type: "file", mediaType, data: data ?? fileUri } : { type: "other", part };
}
