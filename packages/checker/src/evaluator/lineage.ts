import type { ts } from "../compiler.cjs";
import { baseExpression, hasName, quote } from "../syntax/nodes.js";
import { hasSyntaxError, sourceOf } from "../syntax/source.js";
import type { Evaluator } from "./evaluator.js";
import { type ClassValue, isOurs, settle, type Value } from "./values.js";

const MAX_ANCESTORS = 500;
const MAX_FORKS = 3;

export interface Lineage {
  /** The class itself, then each ancestor whose source can be seen. */
  readonly classes: readonly ClassValue[];
  /**
   * Where it ends. `"framework"` is `BaseTool` reached through our own files, and not by our name;
   * `"parameter"` is a mixin seen apart from any call.
   */
  readonly root: "ours" | "framework" | "foreign" | "parameter" | "unknown";
  /** Why some ancestors cannot be seen, if that is so. */
  readonly gap?: string;
}

type End = Omit<Lineage, "classes">;

export function lineageOf(evaluator: Evaluator, start: ClassValue, forks = 0): Lineage {
  const { program } = evaluator;
  const classes = [start];
  let gap: string | undefined;
  for (const { node, frame } of classes) {
    if (node !== start.node && isOurBaseClass(node))
      return { classes: classes.slice(0, -1), root: "framework", gap };
    if (hasSyntaxError(node)) gap ??= `${sourceOf(node).path} has a syntax error`;
    const expression = baseExpression(node);
    if (!expression) return { classes, root: "foreign", gap };

    const written = evaluator.evaluate(expression, frame);
    // A package's declarations can run to megabytes, as Prisma's do.
    const isForeign = written.kind === "external" && written.file && !program.usesUs(written.file);
    if (isForeign && !frame && !program.mayLeadToUs(expression))
      return { classes, root: "foreign", gap };
    const base = settle(written);
    const candidates = classesBehind(base);
    // Of `Mixin(Logger, BaseTool)`, the part that matters is the one that is a tool.
    const leadsToUs = (candidate: Value): boolean =>
      candidate.kind !== "class" ||
      (forks < MAX_FORKS && lineageOf(evaluator, candidate, forks + 1).root === "ours");
    const visible = (candidates.length > 1 && candidates.find(leadsToUs)) || candidates[0];
    if (visible !== base) gap ??= causeOf(base, expression);
    if (visible && isOurs(visible, "BaseTool")) return { classes, root: "ours", gap };
    if (visible?.kind !== "class") return { classes, ...endAt(evaluator, written, expression) };
    if (classes.includes(visible) || classes.length > MAX_ANCESTORS) break;
    classes.push(visible);
  }
  return { classes, root: "unknown", gap: "its ancestors form a circle" };
}

/** The class that a value is, or those that it may be, or that an unseen mixin was given. */
function classesBehind(value: Value, depth = 0): Value[] {
  if (value.kind === "class" || isOurs(value, "BaseTool")) return [value];
  if (depth > 8) return [];
  const parts =
    value.kind === "choice"
      ? value.options
      : ((value.kind === "unknown" && value.madeFrom) || []).map((part) => part());
  return parts.flatMap((part) => classesBehind(settle(part), depth + 1));
}

function endAt(evaluator: Evaluator, written: Value, expression: ts.Expression): End {
  const base = settle(written);
  if (base.kind === "unknown" && base.parameter) return { root: "parameter" };
  if (written.kind === "external") {
    if (written.file ? !evaluator.program.usesUs(written.file) : !written.open)
      return { root: "foreign" };
    // A BaseTool from a package that is not installed is most likely another framework's.
    if (!written.file && written.path.join() === "BaseTool")
      return { root: "foreign", gap: causeOf(base, expression) };
  }
  if (base.kind !== "unknown" && base.kind !== "choice") return { root: "foreign" };
  return { root: "unknown", gap: causeOf(base, expression) };
}

function causeOf(base: Value, expression: ts.Expression): string {
  return base.kind === "unknown" ? base.cause : `${quote(expression)} is chosen at run time`;
}

/** In this repository, and in the published package, whose layout is the same. */
function isOurBaseClass(node: ts.ClassLikeDeclaration): boolean {
  return (
    node.name?.text === "BaseTool" &&
    /[\\/]packages[\\/]core[\\/]src[\\/]/.test(sourceOf(node).path) &&
    node.members.some((member) => hasName(member, "toPrompt"))
  );
}
