import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { MultimodalPrompt } from "../../../core/src/index.js";
import { type ImagePart, toImagePart } from "../../../core/src/internal.js";
import type { CallResult, ContentBlock, ResourceContents } from "./client.js";

/** A tool's result as text. What is not text is described, so the model knows that it was there. */
export function resultText({ content = [], structuredContent }: CallResult): string {
  const texts = content.map(blockText);
  // Servers should repeat structured content as text, but some send only a summary, or nothing.
  if (structuredContent !== undefined && !repeats(texts, structuredContent)) {
    texts.push(JSON.stringify(structuredContent));
  }
  return texts.filter(Boolean).join("\n");
}

/** A resource's text and images, each under its URI; `null` if it is empty. */
export function resourcePrompt(contents: readonly ResourceContents[]): MultimodalPrompt | null {
  const parts = contents.flatMap((item) => {
    const body = ("blob" in item && imageOf(item.blob)) || contentsText(item);
    return body === "" ? [] : [heading(item), body];
  });
  return parts.length > 0 ? new MultimodalPrompt({ parts }) : null;
}

const heading = ({ uri }: ResourceContents): string => `Resource ${uri}:`;

function blockText(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource":
      return `${heading(block.resource)}\n${contentsText(block.resource)}`;
    case "resource_link": {
      const link = `Link to resource ${block.uri} (${block.name})`;
      return block.description ? `${link}: ${block.description}` : link;
    }
    default:
      return notShown(Buffer.byteLength(block.data, "base64"), block.mimeType);
  }
}

function contentsText(contents: ResourceContents): string {
  if ("text" in contents) return contents.text;
  const bytes = Buffer.from(contents.blob, "base64");
  const isText = isUtf8(bytes) && !bytes.includes(0);
  return isText ? bytes.toString() : notShown(bytes.length, contents.mimeType);
}

function notShown(bytes: number, mimeType = "binary data"): string {
  return `[${bytes} bytes of ${mimeType}, not shown]`;
}

/** By its bytes, not its label: an image that a provider cannot decode fails the whole call. */
function imageOf(blob: string): ImagePart | undefined {
  try {
    return toImagePart({ type: "image", image: Buffer.from(blob, "base64") });
  } catch {
    return undefined;
  }
}

/** Whether the texts hold the value, or all that it wraps, as in `{ result: "text" }`. */
function repeats(texts: readonly string[], value: unknown): boolean {
  const fields = Object.values(Object(value));
  const forms = fields.length === 1 ? [value, fields[0]] : [value];
  return texts.some((text) =>
    forms.some((form) => form === text || isDeepStrictEqual(form, parseJson(text))),
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
