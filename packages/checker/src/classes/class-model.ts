import type { Application, Evaluator } from "../evaluator/evaluator.js";
import { type Lineage, lineageOf } from "../evaluator/lineage.js";
import { isAmbient, ownMembers } from "../evaluator/members.js";
import type { ClassValue } from "../evaluator/values.js";
import { sourceOf } from "../syntax/source.js";
import type { Applications } from "./applications.js";
import { classNameOf } from "./naming.js";
import { type ToolMembers, toolMembersOf } from "./tool-members.js";
import { filesUsing, isAbstract } from "./usage.js";

/** All that the source shows about one class. */
export interface ClassModel extends ToolMembers {
  readonly value: ClassValue;
  readonly className: string;
  readonly lineage: Lineage;
  /** `"maybe"` when its base cannot be followed, but it has our decorator or a hook. */
  readonly isTool: "yes" | "maybe" | "no";
  /** Whether it may be somebody else's: it has a hook, but neither our base nor our decorator was seen. */
  readonly mayBeForeign: boolean;
  readonly own: readonly Application[];
  /** The nearest ancestor's declaration; `"hidden"` if one may be there that no source shows. */
  readonly inherited: Application | "hidden" | undefined;
}

export function modelOf(
  evaluator: Evaluator,
  applications: Applications,
  value: ClassValue,
): ClassModel {
  const seen = lineageOf(evaluator, value);
  // Our decorator outweighs a guess that the class is somebody else's.
  const isGuess =
    seen.root === "foreign" && seen.gap !== undefined && applications.on(value).length > 0;
  const lineage: Lineage = isGuess ? { ...seen, root: "unknown" } : seen;
  const { classes, root } = lineage;
  const members = toolMembersOf(evaluator, root === "foreign" ? [] : classes);
  const declared = (): boolean => classes.some((link) => applications.on(link).length > 0);
  // A published class has lost its decorator, but only one with a hook can have had one.
  const isHidden =
    root === "framework" ||
    classes.some(
      (link) => isAmbient(link.node) && ownMembers(evaluator, link, "formatPrompt").length > 0,
    );

  // A plain call may declare a class from any file, so look further before calling it undeclared.
  if (root === "ours" && members.hook && !isHidden && !declared()) {
    const hookDepth = classes.findLastIndex(
      (link) => ownMembers(evaluator, link, "formatPrompt").length > 0,
    );
    const candidates = classes
      .slice(0, hookDepth + 1)
      .filter(({ node }) => !isAbstract(node) || node !== value.node);
    for (const source of candidates.flatMap((link) => filesUsing(evaluator, link)))
      applications.scan(source);
  }

  const own = applications.on(value);
  const inherited =
    root === "foreign" ? undefined : classes.slice(1).flatMap((link) => applications.on(link))[0];
  const looksLikeTool =
    own.length > 0 ||
    inherited !== undefined ||
    // A mixin may be for anything, unless its file knows of us.
    (members.hook !== undefined &&
      (root !== "parameter" || sourceOf(value.node).text.includes("inject-prompt")));
  const isTool =
    root === "ours" || root === "framework"
      ? "yes"
      : root !== "foreign" && looksLikeTool
        ? "maybe"
        : "no";
  return {
    ...members,
    value,
    className: classNameOf(value),
    lineage,
    isTool,
    mayBeForeign: root === "unknown" && own.length === 0 && inherited === undefined,
    own,
    inherited: inherited ?? (isHidden ? "hidden" : undefined),
  };
}
