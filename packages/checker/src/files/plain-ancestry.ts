// A shortcut for the commonest subclass, which saves parsing it and each of its ancestors. It knows
// one spelling, at the start of a line. Anything else is left to the parser.
import type { Disk } from "./program.js";

const MAX_ANCESTORS = 16;
const HEADER =
  /^(export )?(?:declare )?(?:abstract )?class (\w+)(?:<[^<>]*>)?(?:\s+extends (\w+)(?:<[^<>]*>)?)?\s+(?:\{|implements )/gm;
const NAMED_IMPORT = /^import \{([\w\s,]*)\} from ["']([^"'\n]+)["']/gm;

interface File {
  readonly path: string;
  readonly text: string;
}

/** Whether the class at an offset plainly descends from one that extends nothing, and so is no tool. */
export function hasPlainAncestry(start: File, offset: number, disk: Disk): boolean {
  let file: File | undefined = start;
  let header = [...start.text.matchAll(HEADER)].find(
    ({ index, 0: whole }) => index <= offset && offset < index + whole.length,
  );
  for (let depth = 0; file && header && depth < MAX_ANCESTORS; depth++) {
    const base: string | undefined = header[3];
    if (base === undefined) return true;
    const specifier = importOf(file.text, base);
    if (specifier) file = open(specifier, file.path, disk);
    header = file && headerOf(file.text, base);
    if (specifier && !header?.[1]) return false;
  }
  return false;
}

function headerOf(text: string, name: string): RegExpExecArray | undefined {
  const header = [...text.matchAll(HEADER)].find((match) => match[2] === name);
  return header && !isInCommentOrTemplate(text, header.index) ? header : undefined;
}

/** Errs towards yes, which only costs a parse. */
function isInCommentOrTemplate(text: string, offset: number): boolean {
  const before = text.slice(0, offset);
  return before.lastIndexOf("/*") > before.lastIndexOf("*/") || before.split("`").length % 2 === 0;
}

function importOf(text: string, name: string): string | undefined {
  return [...text.matchAll(NAMED_IMPORT)].find(
    ({ index, 1: names }) =>
      names?.split(",").some((item) => item.trim() === name) && !isInCommentOrTemplate(text, index),
  )?.[2];
}

function open(specifier: string, importer: string, disk: Disk): File | undefined {
  const resolution = disk.resolver.resolve(specifier, importer);
  if (!("path" in resolution)) return undefined;
  const text = disk.layout.read(resolution.path);
  return typeof text === "string" ? { path: resolution.path, text } : undefined;
}
