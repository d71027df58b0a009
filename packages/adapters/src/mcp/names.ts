import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { legalToolName } from "../../../core/src/internal.js";

const DIGEST_LENGTH = 6;

/** What is left of a name that has a digest, within the 64 characters that providers take. */
const STEM_LENGTH = 56;

/**
 * Gives each of `wanted` a legal name that no other has, and that is not `reserved`. Where several
 * would get the same one, those that needed renaming end in a digest of what they wanted. So no
 * name depends on the order of the list.
 */
export function nameChooser(
  wanted: readonly string[],
  reserved: readonly string[],
): (name: string) => string {
  const claims = new Map<string, number>();
  for (const name of [...wanted.map(legalToolName), ...reserved]) {
    claims.set(name, (claims.get(name) ?? 0) + 1);
  }
  return (name) => {
    const legal = legalToolName(name);
    if (claims.get(legal) === 1 || (legal === name && !reserved.includes(name))) return legal;
    return `${legal.slice(0, STEM_LENGTH)}_${digestOf(name)}`;
  };
}

/** Of the name as UTF-16LE. Stored histories hold these names, so the digest must not change. */
function digestOf(name: string): string {
  const units = name.split("").map((unit) => unit.charCodeAt(0));
  const bytes = Uint8Array.from(units.flatMap((unit) => [unit & 0xff, unit >> 8]));
  return bytesToHex(sha256(bytes)).slice(0, DIGEST_LENGTH);
}

/** Errors name a tool by its class, which for a class made here would not say whose tool it is. */
export function nameClass(toolClass: object, name: string): void {
  Object.defineProperty(toolClass, "name", { value: name });
}
