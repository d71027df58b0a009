import { styleText } from "node:util";

/** Characters that drive a terminal, or reorder the text around them. */
const CONTROL = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Anyone's text, such that a terminal only displays it: control characters are spelt out. */
export function asText(text: string): string {
  const spell = (control: string): string =>
    `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replaceAll("\r\n", "\n").replace(CONTROL, spell);
}

/** Safe text, in colour if stdout is a terminal that wants it. */
export function paint(style: "bold" | "dim" | "cyan", text: string): string {
  const { stdout } = process;
  return stdout.isTTY && stdout.hasColors() ? styleText(style, asText(text)) : asText(text);
}

export function warn(message: string): void {
  console.error(asText(message));
}
