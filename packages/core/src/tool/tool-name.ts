const MAX_LENGTH = 64;

/** The nearest name that every provider accepts. A legal name comes back as it is. */
export function legalToolName(name: string): string {
  const cleaned = name.replace(/[^a-zA-Z0-9_-]/gu, "_");
  return (/^[a-zA-Z_]/.test(cleaned) ? cleaned : `_${cleaned}`).slice(0, MAX_LENGTH);
}
