import {
  type Content,
  type Dialect,
  imageData,
  isBlank,
  type MessageFormat,
  type MessagePart,
  type Part,
  type Role,
  surround,
  toolCallView,
  toolResultView,
  toParts,
} from "../../../core/src/host.js";
import { without } from "../client/wire.js";

/** A message in which tool results, if there are any, are all that it holds. */
export interface Turn {
  readonly role: "system" | "user" | "assistant";
  readonly content: Content;
}

export const DIALECT: Dialect = {
  textType: "text",
  image(url) {
    const media_type = url.slice("data:".length, url.indexOf(";"));
    const data = imageData({ type: "image", image: url, mediaType: media_type });
    const source =
      typeof data === "string" ? { type: "base64", media_type, data } : { type: "url", url };
    return { type: "image", source };
  },
};

export const blocksOf = ({ content }: Turn): readonly Part[] => toParts(content, DIALECT);
export const isResult = ({ type }: Part): boolean => type === "tool_result";

const isThinking = ({ type }: Part): boolean => type === "thinking" || type === "redacted_thinking";
const contentOf = (result: Part): Content => (result.content as Content | undefined) ?? "";

/** Neither thinking nor blank text can hold a breakpoint. */
const takesMark = (block: Part): boolean =>
  block.type === "text" ? !isBlank(String(block.text)) : !isThinking(block);

export const MESSAGE_FORMAT: MessageFormat<Turn> = {
  role: roleOf,
  view: (turn) => ({
    role: roleOf(turn),
    content: typeof turn.content === "string" ? turn.content : turn.content.map(viewBlock),
  }),
  create: (role, parts) => ({ role, content: surround([], "", parts, "string", DIALECT) }),
  extend(turn, before, after, mode) {
    if (roleOf(turn) !== "tool") {
      const joining = turn.role === "user" ? mode : "string";
      return { ...turn, content: surround(before, turn.content, after, joining, DIALECT) };
    }
    const results = blocksOf(turn);
    const last = results.at(-1) as Part;
    const content = surround([], contentOf(last), after, "string", DIALECT);
    return { ...turn, content: results.with(-1, { ...last, content }) };
  },
  replaceResult: (turn, id, content) => ({
    ...turn,
    content: blocksOf(turn).map((block) =>
      block.tool_use_id === id ? { ...block, content } : block,
    ),
  }),
  withoutReasoning(turn) {
    if (!blocksOf(turn).some(isThinking)) return turn;
    const content = blocksOf(turn).filter((block) => !isThinking(block));
    return content.length > 0 ? { ...turn, content } : null;
  },
  countBreakpoints: (turn) =>
    blocksOf(turn)
      .flatMap((block) => (Array.isArray(block.content) ? [block, ...block.content] : [block]))
      .filter((block: Part) => block.cache_control).length,
  markBreakpoint(turn) {
    const blocks = blocksOf(turn);
    const last = blocks.findLastIndex(takesMark);
    if (last < 0) return turn;
    const marked = { ...(blocks[last] as Part), cache_control: { type: "ephemeral" } };
    return { ...turn, content: blocks.with(last, marked) };
  },
  breakpointKinds: ["cache-control"],
};

function roleOf(turn: Turn): Role {
  return turn.role === "user" && blocksOf(turn).some(isResult) ? "tool" : turn.role;
}

function viewBlock(block: Part): MessagePart {
  const { type, id, name, input, tool_use_id } = block;
  if (type === "text") return { type, text: block.text as string };
  if (isThinking(block)) return { type: "reasoning", text: (block.thinking as string) ?? "" };
  if (type === "tool_use") return toolCallView(id, name, input);
  if (isResult(block)) {
    const isError = block.is_error === true || block.status === "failed";
    const parts = toParts(contentOf(block), DIALECT).map(viewBlock);
    return toolResultView(tool_use_id, undefined, parts, isError);
  }
  // A tool that Anthropic's server runs. Until it has its result, no text may follow ours.
  if (type.endsWith("_tool_use")) {
    return { ...toolCallView(id, name, input), providerExecuted: true };
  }
  if (type.endsWith("_tool_result")) {
    const output = { type: "json", value: block.content };
    const toolName = type.slice(0, -"_tool_result".length);
    return { type: "tool-result", toolCallId: tool_use_id, toolName, output };
  }
  return without(block, "cache_control");
}
