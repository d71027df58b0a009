import { basename } from "node:path";
import type { ts } from "../compiler.cjs";
import type { ClassModel } from "../classes/class-model.js";
import { anchorOf } from "../classes/naming.js";
import { isInstalled } from "../files/extensions.js";
import { type Finding, rangeOfNode } from "../finding.js";
import type { Evaluator } from "../evaluator/evaluator.js";
import { bound } from "../evaluator/properties.js";
import type { ClassValue, FunctionValue } from "../evaluator/values.js";
import { memo } from "../memo.js";
import { contains, quote } from "../syntax/nodes.js";
import { sourceOf } from "../syntax/source.js";
import { clockSuggestions } from "./clock-suggestions.js";
import type { Effect } from "./effects.js";
import { EffectTracer, type Trace, withoutKnown } from "./trace-effects.js";

const FETCH_ELSEWHERE =
  "The hook runs before every model call, so it must be cheap: do this in prepare or execute, and only read the result here.";
const SAME_EACH_TIME = "The hook must give the same text each time it is asked:";
const CHANGE_ELSEWHERE = `${SAME_EACH_TIME} change state in execute, or return the value from prepare.`;

const WORDING: Readonly<Record<Effect, readonly [Finding["code"], deed: string, repair: string]>> =
  {
    file: ["hook-io", "uses the file system", FETCH_ELSEWHERE],
    read: ["hook-io", "uses the file system", FETCH_ELSEWHERE],
    network: ["hook-io", "uses the network", FETCH_ELSEWHERE],
    process: ["hook-io", "does process IO", FETCH_ELSEWHERE],
    stream: ["hook-io", "does process IO", FETCH_ELSEWHERE],
    database: ["hook-io", "calls a database", FETCH_ELSEWHERE],
    clock: ["hook-impure", "reads the clock", `${SAME_EACH_TIME} use ctx.now.`],
    randomness: [
      "hook-impure",
      "uses randomness",
      `${SAME_EACH_TIME} draw the value in prepare or execute, and only read it here.`,
    ],
    closure: ["hook-impure", "changes a variable outside it", CHANGE_ELSEWHERE],
    write: ["hook-impure", "writes to this", CHANGE_ELSEWHERE],
  };

/** The IO and impurity of a class's hook, less what is already reported on an ancestor. */
export function purityFindings(
  evaluator: Evaluator,
  model: ClassModel,
  modelOf: (value: ClassValue) => ClassModel,
): Finding[] {
  const hook = hookOf(evaluator, model);
  if (!hook) return [];
  const { traces } = new EffectTracer(evaluator, hook);
  const { className, value, lineage } = model;

  // An ancestor is checked as it is written, apart from the mixin call that made it.
  const written = lineage.classes.slice(1).map(({ node }) => evaluator.evaluate(node, undefined));
  const inherited = (traces.length > 0 ? written : []).flatMap((ancestor) => {
    const isChecked = ancestor.kind === "class" && !isInstalled(sourceOf(ancestor.node).path);
    const other = isChecked && hookOf(evaluator, modelOf(ancestor));
    return other ? new EffectTracer(evaluator, other).traces : [];
  });

  // The first step that the class's own author wrote, or else the class's name.
  const place = (path: readonly ts.Node[]): ts.Node =>
    path.find(
      (node) =>
        contains(value.node, node) ||
        (model.hook?.owner === value && contains(model.hook.node, node)),
    ) ?? anchorOf(value);
  return hookFindings(withoutKnown(traces, inherited), { className, hook, place });
}

/** Words the traces of a tool's hook. `place` chooses the step of a trace to point at. */
export function hookFindings(
  traces: readonly Trace[],
  tool: { className: string; hook: FunctionValue; place(path: readonly ts.Node[]): ts.Node },
): Finding[] {
  const { className, hook } = tool;
  const findings = new Map<ts.Node, Map<string, Finding>>();
  for (const trace of traces) {
    const steps = withoutLocalCallbacks(trace.path);
    const node = tool.place(steps);
    const kind = "isGuess" in trace ? "guess" : trace.effect;
    memo(
      memo(findings, node, () => new Map()),
      kind,
      (): Finding => {
        const way = describe(steps, node);
        if (trace.effect === "unresolved") return uncheckedHook(className, way, trace.cause, node);
        const [code, deed, repair] = WORDING[trace.effect];
        const { isGuess } = trace;
        return {
          code,
          className,
          node,
          isGuess,
          message: `${className}.formatPrompt ${deed}${isGuess ? ", to judge by the names alone" : ""}: ${way}. ${repair}`,
          suggestions: trace.effect === "clock" ? clockSuggestions(node, hook.node) : [],
        };
      },
    );
  }
  return [...findings.values()].flatMap((kinds) => [...kinds.values()]);
}

/** Some code of a hook that could not be read. */
export function uncheckedHook(
  className: string,
  code: string,
  cause: string,
  node: ts.Node,
): Finding {
  const message = `Cannot tell whether ${className}.formatPrompt is free of IO: ${code} was not checked, because ${cause}. Repair that, or move the work to prepare or execute.`;
  return { code: "unresolved", className, node, message };
}

function hookOf(
  evaluator: Evaluator,
  { isTool, mayBeForeign, hook, value }: ClassModel,
): FunctionValue | undefined {
  if (isTool === "no" || mayBeForeign || !hook) return undefined;
  const method = bound(evaluator.evaluate(hook.node, hook.frame), { kind: "instance", of: value });
  return method?.kind === "function" ? method : undefined;
}

/** A callback that is written in place is no detour: its code is right there to point at. */
function withoutLocalCallbacks(path: readonly ts.Node[]): readonly ts.Node[] {
  return path.filter(
    (node, index) =>
      !path.slice(index + 1).some((later) => later !== node && contains(node, later)),
  );
}

function describe(path: readonly ts.Node[], shown: ts.Node): string {
  const last = path.at(-1) as ts.Node;
  if (last === shown) return quote(last);
  const way = path.slice(0, -1).map(quote);
  const steps = way.length > 3 ? [...way.slice(0, 2), "…"] : way;
  return `${[...steps, quote(last)].join(" → ")} (${basename(sourceOf(last).path)}:${rangeOfNode(last).line})`;
}
