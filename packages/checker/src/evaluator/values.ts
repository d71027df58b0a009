import type { ts } from "../compiler.cjs";
import { contains } from "../syntax/nodes.js";

export const OUR_MODULE = "inject-prompt";
export const OUR_EXPORTS = ["BaseTool", "InjectPrompt", "defineTool"] as const;

/** Steps in an external path, beside property names: the result of a call, and a value of a type. */
export const RESULT = "()";
export const OF_TYPE = "<>";

/** What an expression stands for, as far as its source shows. */
export type Value =
  | Constant
  | Literal
  | ClassValue
  | Instance
  | FunctionValue
  | Declarer
  | Namespace
  | External
  | Choice
  | Unknown;

/** Nothing is worked out, and no file is read, until somebody asks. */
export type Lazy = () => Value;

/** A piece of code with the call that it runs in. Code outside any followed call has no frame. */
export interface Code<N extends ts.Node = ts.Node> {
  readonly node: N;
  readonly frame: Frame | undefined;
}

/** One followed call of a function. */
export interface Frame {
  readonly callee: FunctionValue;
  readonly args: readonly Lazy[];
  readonly site: Code;
}

interface Constant {
  readonly kind: "constant";
  readonly value: string | number | boolean | null | undefined;
  readonly node?: ts.Node;
}

export interface Literal extends Code<ts.ObjectLiteralExpression | ts.ArrayLiteralExpression> {
  readonly kind: "literal";
}

/** Compared by identity. A mixin's one class expression gives another value in each call. */
export interface ClassValue extends Code<ts.ClassLikeDeclaration> {
  readonly kind: "class";
}

export interface Instance {
  readonly kind: "instance";
  readonly of: ClassValue;
}

export interface FunctionValue extends Code<ts.FunctionLikeDeclaration> {
  readonly kind: "function";
  readonly self?: Value;
}

/** What `InjectPrompt(…)` returns. */
export interface Declarer extends Code {
  readonly kind: "declarer";
  readonly args: readonly Lazy[];
}

/** A module, an enum, a TypeScript namespace or an object type. */
export interface Namespace {
  readonly kind: "namespace";
  member(name: string): Value | undefined;
  /** Why it has no such member, as a clause. */
  lack?(name: string): string;
  /** Its items, if it is a list. */
  elements?(): Value[];
}

/** A global, or something that comes from a package: it is known by the way that leads to it. */
export interface External {
  readonly kind: "external";
  /** The specifier as imported, or `null` for a global. */
  readonly module: string | null;
  readonly path: readonly string[];
  /** The package's entry file, if it is installed. */
  readonly file?: string;
  /** Why the package cannot be found, as a clause. What its functions return does not have this. */
  readonly missing?: string;
  /** Looks inside the package. */
  readonly open?: Lazy;
  /** The arguments of the call that gave it. */
  readonly madeFrom?: readonly Lazy[];
}

interface Choice {
  readonly kind: "choice";
  readonly options: readonly Value[];
}

export interface Unknown {
  readonly kind: "unknown";
  /** A clause for a message: "`x` is a parameter". */
  readonly cause: string;
  /** It comes from a parameter, so each call of the function can be judged instead. */
  readonly parameter?: boolean;
  /** It has a source, which could not be followed. What a call of it returns does not have this. */
  readonly unresolved?: boolean;
  /** What it is by its type, its default or its first value. */
  readonly likely?: Lazy;
  /** The values that went into it, one of which it may extend: an unseen mixin's arguments. */
  readonly madeFrom?: readonly Lazy[];
}

export const constant = (value: Constant["value"], node?: ts.Node): Constant => ({
  kind: "constant",
  value,
  node,
});

export const unknown = (cause: string, details?: Omit<Unknown, "kind" | "cause">): Unknown => ({
  kind: "unknown",
  cause,
  parameter: details?.parameter,
  unresolved: details?.unresolved,
  likely: details?.likely && once(details.likely),
  madeFrom: details?.madeFrom,
});

/** A guess about `a.b.c` rests on the one about `a.b`, which must not be made again for each link. */
function once(lazy: Lazy): Lazy {
  let value: Value | undefined;
  return () => (value ??= lazy());
}

export const unresolved = (cause: string): Unknown => unknown(cause, { unresolved: true });

export const optionsOf = (value: Value): readonly Value[] =>
  value.kind === "choice" ? value.options : [value];

const MAX_OPTIONS = 256;

export function oneOf(values: readonly Value[]): Value {
  const options = [...new Set(values.flatMap(optionsOf))];
  if (options.length > MAX_OPTIONS) return unresolved("it has too many possible values");
  return options.length > 1 ? { kind: "choice", options } : (options[0] ?? constant(undefined));
}

export const isNullish = (value: Value): boolean =>
  value.kind === "constant" && (value.value ?? null) === null;

export const isClass = (value: Value): boolean =>
  optionsOf(value).some(({ kind }) => kind === "class");

export const isDeclarer = (value: Value): boolean =>
  optionsOf(value).some(({ kind }) => kind === "declarer");

/** Whether the source does not show what a value is. */
export const isOpaque = ({ kind }: Value): boolean => kind === "unknown" || kind === "external";

export function isOurs(value: Value, name: (typeof OUR_EXPORTS)[number]): boolean {
  return value.kind === "external" && value.module === OUR_MODULE && value.path.join() === name;
}

/** An instance of a package's or a global class, or a value of such a type. */
export const externalInstance = (
  { module, path, file, missing }: External,
  step: typeof RESULT | typeof OF_TYPE,
): External => ({ kind: "external", module, path: [...path, step], file, missing });

/** Follows a value into its package's own files, as far as they go. */
export function settle(value: Value): Value {
  // Packages can re-export each other in a circle.
  for (let hops = 0; hops < 32 && value.kind === "external" && value.open; hops++)
    value = value.open();
  return value;
}

/** The part of `frame` that `node` can see: the calls of the functions that are written around it. */
export function frameAround(node: ts.Node, frame: Frame | undefined): Frame | undefined {
  while (frame && !contains(frame.callee.node, node)) frame = frame.callee.frame;
  return frame;
}

/** The code itself, then the call that led to it, and so on outwards. */
export function callChain(code: Code): Code[] {
  const chain = [code];
  for (let { frame } = code; frame; frame = frame.site.frame) chain.push(frame.site);
  return chain;
}

/** The outermost call that led to some code: where a person would look for it. */
export const originOf = (code: Code): ts.Node => (callChain(code).at(-1) ?? code).node;
