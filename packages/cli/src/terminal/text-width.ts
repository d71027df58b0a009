import { eastAsianWidth } from "get-east-asian-width";

/** The terminal cells that printable text takes: two for a CJK character, none for a combining mark. */
export function textWidth(text: string): number {
  let width = 0;
  for (const character of text.replace(/[\p{Mn}\p{Me}\p{Cf}]/gu, "")) {
    width += eastAsianWidth(character.codePointAt(0) ?? 0);
  }
  return width;
}
