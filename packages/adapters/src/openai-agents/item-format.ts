import type { MessageInput, Role } from "../../../core/src/context/message.js";
import { type MessageFormat, SEPARATOR } from "../../../core/src/placement/message-format.js";
import { textOfParts } from "../../../core/src/prompts/prompt-part.js";
import { type Content, type Dialect, type Part, surround, toParts } from "../host/content.js";
import { toolCallView, toolResultView } from "../host/views.js";

/** The fields of the SDK's input items that are read here. The rest are carried along. */
export interface Item {
  readonly type?: string;
  readonly role?: Role;
  readonly content?: Content;
  readonly rawContent?: readonly Part[];
  readonly callId?: string | null;
  readonly name?: string;
  readonly arguments?: unknown;
  readonly output?: unknown;
}

const DIALECT: Dialect = {
  textType: "input_text",
  image: (image) => ({ type: "input_image", image }),
};

const CLOSED_RESULTS = ["computer_call_result", "shell_call_output", "apply_patch_call_output"];

/** A built-in tool's result has a fixed shape, which no text can join. */
export const isClosedResult = ({ type = "" }: Item): boolean => CLOSED_RESULTS.includes(type);

export const ITEM_FORMAT: MessageFormat<Item> = {
  role: roleOf,
  view: (item) => ({ role: roleOf(item), content: viewContent(item) }),
  create: (role, parts) => ({
    type: "message",
    role,
    content: surround([], "", parts, "string", DIALECT),
  }),
  extend(item, before, after, mode) {
    if (roleOf(item) === "tool") {
      return { ...item, output: extendOutput(item, textOfParts(after)) };
    }
    const joining = item.role === "user" ? mode : "string";
    return { ...item, content: surround(before, item.content ?? "", after, joining, DIALECT) };
  },
  withoutReasoning: (item) => (item.type === "reasoning" ? null : item),
  countBreakpoints: () => 0,
  markBreakpoint: (item) => item,
};

function roleOf(item: Item): Role {
  if (item.type === "function_call_result" || isClosedResult(item)) return "tool";
  return item.role === "system" || item.role === "user" ? item.role : "assistant";
}

function extendOutput(item: Item, text: string): unknown {
  const output = item.output as Content | Part;
  if (typeof output === "string") return output + SEPARATOR + text;
  if (Array.isArray(output)) return [...output, { type: "input_text", text }];
  if ("type" in output && output.type === "text") {
    return { ...output, text: output.text + SEPARATOR + text };
  }
  // The runner itself turns every other output into a list.
  throw new TypeError(
    `A segment cannot join the result in a ${item.type} item. ` +
      `Pass placement: { afterToolResults: "user-message" }.`,
  );
}

/** A Session drops ids and recodes bytes as it stores an item, so neither is part of the view. */
function viewContent(item: Item): MessageInput["content"] {
  const { type = "message", callId, name, content = "" } = item;
  switch (type) {
    case "message":
      return typeof content === "string" ? content : content.map(viewPart);
    case "reasoning": {
      const parts = item.rawContent ?? toParts(content, DIALECT);
      return [{ type, text: parts.map(({ text }) => text).join("\n") }];
    }
    case "function_call":
      return [toolCallView(callId, name, parseArguments(item.arguments))];
    case "function_call_result": {
      const parts = [toParts(item.output as Content, DIALECT)].flat();
      return [toolResultView(callId, name, parts.map(viewPart))];
    }
    default:
      return [{ type, callId, name }];
  }
}

function viewPart(part: Part): Part {
  if (part.type.endsWith("text")) return { type: "text", text: part.text };
  const isStable = ([field, value]: [string, unknown]): boolean =>
    field !== "id" && typeof value === "string";
  return Object.fromEntries(Object.entries(part).filter(isStable)) as Part;
}

function parseArguments(json: unknown): unknown {
  try {
    return JSON.parse(String(json));
  } catch {
    return json;
  }
}
