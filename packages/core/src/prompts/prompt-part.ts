export interface TextPart {
  readonly type: "text";
  readonly text: string;
}

export interface ImagePart {
  readonly type: "image";
  /** A base64 `data:` URL, or an `http(s):` URL. */
  readonly image: string;
  /** `image/*` for a remote image of unknown type. */
  readonly mediaType: string;
}

export type PromptPart = TextPart | ImagePart;

export const textPart = (text: string): TextPart => ({ type: "text", text });

export const isImage = (part: PromptPart): part is ImagePart => part.type === "image";

export function textOfParts(parts: readonly PromptPart[], separator = "\n"): string {
  const texts = parts.filter((part): part is TextPart => !isImage(part));
  return texts.map(({ text }) => text).join(separator);
}

/** Joins neighbouring text parts into one. */
export function mergeText(parts: readonly PromptPart[], separator: string): PromptPart[] {
  const merged: PromptPart[] = [];
  for (const part of parts) {
    const last = merged.at(-1);
    if (!last || isImage(last) || isImage(part)) merged.push(part);
    else merged[merged.length - 1] = textPart(last.text + separator + part.text);
  }
  return merged;
}
