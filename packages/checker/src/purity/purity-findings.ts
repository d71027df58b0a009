import { basename } from "node:path";
import type { ts } from "ts-morph";
import type { ClassModel } from "../classes/class-model.js";
import { anchorOf } from "../classes/naming.js";
import { isInstalled } from "../files/extensions.js";
import { type Finding, rangeOfNode } from "../finding.js";
import type { Evaluator } from "../evaluator/evaluator.js";
import { bound } from "../evaluator/properties.js";
import type { ClassValue } from "../evaluator/values.js";
import { contains, quote } from "../syntax/nodes.js";
import { sourceOf } from "../syntax/source.js";
import type { Effect } from "./effects.js";
import { EffectTracer, type Trace } from "./trace-effects.js";

const FETCH_ELSEWHERE =
  "The hook runs before every model call, so it must be cheap: do this in prepare or execute, and only read the result here.";
const SAME_EACH_TIME = "The hook must give the same text each time it is asked:";

const WORDING: Readonly<Record<Effect, readonly [Finding["code"], deed: string, repair: string]>> =
  {
    file: ["hook-io", "uses the file system", FETCH_ELSEWHERE],
    network: ["hook-io", "uses the network", FETCH_ELSEWHERE],
    process: ["hook-io", "does process IO", FETCH_ELSEWHERE],
    database: ["hook-io", "calls a database", FETCH_ELSEWHERE],
    clock: ["hook-impure", "reads the clock", `${SAME_EACH_TIME} use ctx.now.`],
    randomness: [
      "hook-impure",
      "uses randomness",
      `${SAME_EACH_TIME} draw the value in prepare or execute, and only read it here.`,
    ],
    write: [
      "hook-impure",
      "writes to this",
      `${SAME_EACH_TIME} change state in execute, or return the value from prepare.`,
    ],
  };

/** The IO and impurity of a class's hook, less what is already reported on an ancestor. */
export function purityFindings(
  evaluator: Evaluator,
  model: ClassModel,
  modelOf: (value: ClassValue) => ClassModel,
): Finding[] {
  const tracer = trace(evaluator, model);
  if (!tracer) return [];
  const { className, value, lineage } = model;

  // An ancestor is checked as it is written, apart from the mixin call that made it.
  const written = lineage.classes.slice(1).map(({ node }) => evaluator.evaluate(node, undefined));
  const inherited = (tracer.traces.length > 0 ? written : []).flatMap((ancestor) => {
    const isChecked = ancestor.kind === "class" && !isInstalled(sourceOf(ancestor.node).path);
    return (isChecked && trace(evaluator, modelOf(ancestor))?.traces) || [];
  });
  const isNew = ({ path }: Trace): boolean =>
    !inherited.some((other) =>
      other.path.every((node, index) => node === path.slice(-other.path.length)[index]),
    );

  // The first step that the class's own author wrote, or else the class's name.
  const place = (path: readonly ts.Node[]): ts.Node =>
    path.find(
      (node) =>
        contains(value.node, node) ||
        (model.hook?.owner === value && contains(model.hook.node, node)),
    ) ?? anchorOf(value);
  const findings = tracer.traces.filter(isNew).map(({ effect, path }): Finding => {
    const [code, deed, repair] = WORDING[effect];
    const steps = withoutLocalCallbacks(path);
    const node = place(steps);
    return {
      code,
      className,
      node,
      message: `${className}.formatPrompt ${deed}: ${describe(steps, node)}. ${repair}`,
    };
  });
  if (!tracer.gaveUpAt) return findings;
  const message = `Cannot tell whether ${className}.formatPrompt is free of IO: ${quote(tracer.gaveUpAt)} leads to too many calls to follow. Move that work to prepare or execute.`;
  return [...findings, { code: "unresolved", className, node: place([tracer.gaveUpAt]), message }];
}

function trace(
  evaluator: Evaluator,
  { isTool, mayBeForeign, hook, value }: ClassModel,
): EffectTracer | undefined {
  const method =
    isTool !== "no" &&
    !mayBeForeign &&
    hook &&
    bound(evaluator.evaluate(hook.node, hook.frame), { kind: "instance", of: value });
  return method && method.kind === "function" ? new EffectTracer(evaluator, method) : undefined;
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
