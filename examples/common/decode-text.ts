/** UTF-8, or UTF-16 with a byte order mark. Any other encoding would be a guess, so it throws. */
export function decodeText(bytes: Buffer): string {
  const mark = bytes.toString("hex", 0, 2);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {
    // The same repair serves for both.
  }
  throw new Error("it is not UTF-8 text. Save it as UTF-8.");
}
