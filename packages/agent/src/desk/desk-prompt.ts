import type { ModelMessage } from "ai";
import { type Message, partsOf } from "../../../core/src/context/message.js";
import { allPositions, type AnyPosition } from "../../../core/src/declaration/positions.js";
import { type Block, isBlank } from "../../../core/src/placement/block.js";
import { fenceBlock, fenceParts, fenceTag } from "../../../core/src/placement/fence.js";
import { type ImageInput, toImagePart } from "../../../core/src/prompts/image.js";
import { type PromptPart, textOfParts, textPart } from "../../../core/src/prompts/prompt-part.js";
import type { RequestBlock } from "../../../core/src/receipts/call-receipt.js";
import type { ToolDefinition } from "../../../core/src/session/tool-session.js";
import { describeTools, RESPONSE_CLOSE, RESPONSE_OPEN, writeCall } from "./tool-call-text.js";

type Position = AnyPosition<"desk">;

const HEADINGS: Record<Position, string> = {
  system_prompt: "SYSTEM",
  instruction_prompt: "INSTRUCTIONS",
  original_desk_screenshot_prompt: "DESK AT THE START",
  purpose_prompt: "TASK",
  intermediate_prompt: "ACTIONS SO FAR",
  current_desk_screenshot_prompt: "DESK NOW",
  prefix_prompt: "YOUR TURN",
};

export interface DeskBlock extends Block {
  readonly source: RequestBlock["source"];
}

export interface DeskContent {
  /** The application's prompts and the tools' segments, in order. */
  readonly blocks: readonly Block[];
  readonly definitions: readonly ToolDefinition[];
  readonly input: Message;
  readonly intermediate: readonly ModelMessage[];
}

/** The one continuous prompt, as blocks. A section with nothing in it is left out. */
export function deskPrompt({ blocks, definitions, input, intermediate }: DeskContent): DeskBlock[] {
  const builtIn: Partial<Record<Position, readonly [DeskBlock["source"], PromptPart[]]>> = {
    system_prompt: ["application", textParts([describeTools(definitions)])],
    purpose_prompt: ["input", inputParts(input)],
    intermediate_prompt: ["intermediate", textParts(intermediate.flatMap(describeActions))],
  };
  const sections = allPositions("desk").map((position) => {
    const here = blocks.filter((block) => block.position === position).map(label);
    const [source, parts] = builtIn[position] ?? ["application", []];
    const content = [
      ...here.filter(({ tool }) => tool === null),
      ...parts.map((part) => ({ tool: null, position, source, parts: [part] })),
      ...here.filter(({ tool }) => tool !== null),
    ];
    return { position, content };
  });

  const mark = headingMark(sections.flatMap(({ content }) => content));
  return sections.flatMap(({ position, content }) => {
    const parts = [textPart(`=== ${HEADINGS[position]}${mark} ===`)];
    return content.length > 0
      ? [{ tool: null, position, source: "application", parts }, ...content]
      : [];
  });
}

/** Screenshots show other people's text, so they are fenced like a tool's. */
function label(block: Block): DeskBlock {
  if (block.tool !== null) return { ...fenceBlock(block), source: "tool" };
  const source = block.position === "original_desk_screenshot_prompt" ? "history" : "application";
  return { ...(block.position.includes("screenshot") ? fenceBlock(block) : block), source };
}

const HEADING_LIKE = new RegExp(`== *(?:${Object.values(HEADINGS).join("|")}) *[#=]`, "i");

/** If some content imitates a heading, the real ones get a mark that it cannot hold: its own hash. */
function headingMark(blocks: readonly Block[]): string {
  const imitations = blocks
    .flatMap(({ parts }) => parts)
    .filter((part) => part.type === "text" && HEADING_LIKE.test(part.text));
  return imitations.length > 0 ? ` ${fenceTag(imitations).replace("context-", "#")}` : "";
}

function describeActions({ content }: ModelMessage): string[] {
  if (typeof content === "string") return [content];
  return content.flatMap((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "tool-call") return writeCall(part.toolName, part.input);
    if (part.type !== "tool-result" || !("value" in part.output)) return [];
    const result = fenceParts([textPart(String(part.output.value))], {
      tool: part.toolName,
      kind: "result",
    });
    return `${RESPONSE_OPEN}\n${textOfParts(result)}\n${RESPONSE_CLOSE}`;
  });
}

function inputParts(input: Message): PromptPart[] {
  return partsOf(input).flatMap((part): PromptPart[] => {
    if (part.type === "text") return textParts([part.text ?? ""]);
    if (part.type === "image" || String(part.mediaType).startsWith("image/")) {
      return [
        toImagePart({ image: part.image ?? part.data, mediaType: part.mediaType } as ImageInput),
      ];
    }
    throw new TypeError(
      `A desk model takes text and images, not a ${part.type} part. Use a ChatLLM.`,
    );
  });
}

const textParts = (texts: readonly string[]): PromptPart[] =>
  texts.filter((text) => !isBlank(text)).map(textPart);
