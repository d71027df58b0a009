/** Characters that drive a terminal, start a line in a log, or reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Untrusted text as one line that a terminal only displays: control characters are spelt out. */
export function safeLine(text: string): string {
  return text.replace(
    UNSAFE,
    (character) =>
      SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Like `safeLine`, but keeps tabs and line breaks. CRLF becomes LF. */
export function safeText(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, safeLine);
}
