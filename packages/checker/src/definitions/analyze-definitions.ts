import { attempt } from "../attempt.js";
import { summaryOf } from "../classes/declaration.js";
import type { ts } from "../compiler.cjs";
import type { Evaluator } from "../evaluator/evaluator.js";
import { type FunctionValue, optionsOf, originOf, settle } from "../evaluator/values.js";
import { isInstalled } from "../files/extensions.js";
import { type Analysis, cannotTell, type Finding, rangeOfNode } from "../finding.js";
import { expand, whyUnresolved, wrappedIn } from "../purity/candidates.js";
import { hookFindings, uncheckedHook } from "../purity/purity-findings.js";
import { EffectTracer, type Trace, withoutKnown } from "../purity/trace-effects.js";
import type { ToolSummary } from "../report.js";
import { contains, isObjectWithHook, lastName, quote, unwrap } from "../syntax/nodes.js";
import { hasSyntaxError, sourceOf } from "../syntax/source.js";
import { anchorOfDefinition, definitionFindings } from "./definition-findings.js";
import { type DefinitionModel, definitionModelOf } from "./definition-model.js";
import { type Definition, DefinitionFinder } from "./find-definitions.js";

/** The tools that the entry file makes with `defineTool`, and what is wrong with them. */
export function analyzeDefinitions(evaluator: Evaluator): Analysis[] {
  const { entry, disk } = evaluator.program;
  const finder = new DefinitionFinder(evaluator);
  const mayDefine = disk.prescan.mayDefineTool(entry.path, entry.text);
  const calls = mayDefine
    ? entry.calls
    : entry.namesUs
      ? entry.calls.filter(looksLikeDefinition)
      : [];
  return calls.flatMap((call) => {
    evaluator.renewBudget();
    return attempt(
      () => {
        const definitions = hasSyntaxError(call) ? [] : finder.at(call, undefined);
        return definitions.length > 0
          ? definitions.map((definition) => analyzeOne(evaluator, finder, definition))
          : unresolvedCallee(evaluator, call);
      },
      (cause) => [doubtAbout(call, cause)],
    );
  });
}

/** A call of a factory answers only for what the factory's source does not show by itself. */
function analyzeOne(evaluator: Evaluator, finder: DefinitionFinder, made: Definition): Analysis {
  const model = definitionModelOf(evaluator, made);
  const written = finder
    .asWritten(made)
    .filter((definition) => !isInstalled(sourceOf(originOf(definition)).path))
    .map((definition) => definitionModelOf(evaluator, definition));
  const summary = summarize(model);
  const isSameTool = (other: ToolSummary): boolean =>
    JSON.stringify([other.name, other.position]) ===
    JSON.stringify([summary.name, summary.position]);

  const shown = written.flatMap((other) => faultsOf(other).map(({ code }) => code));
  const faults = faultsOf(model).filter(({ code }) => !shown.includes(code));
  const known = written.flatMap((other) =>
    hooksOf(other).flatMap((hook) => tracesOf(evaluator, other, hook)),
  );
  const effects = hooksOf(model).flatMap((hook) =>
    hookFindings(withoutKnown(tracesOf(evaluator, model, hook), known), {
      className: model.className,
      hook,
      place: (path) => placeIn(model, path),
    }),
  );
  return {
    tools: written.map(summarize).some(isSameTool) ? [] : [summary],
    findings: [...faults, ...effects],
  };
}

function faultsOf(model: DefinitionModel): Finding[] {
  const cause = model.hook.isThere === "yes" && model.hook.values.map(whyUnresolved).find(Boolean);
  const unseen = cause
    ? [uncheckedHook(model.className, "its code", cause, placeIn(model, []))]
    : [];
  return [...definitionFindings(model), ...unseen];
}

/** The functions that may be the hook, or be inside a wrapper that is. */
function hooksOf({ hook }: DefinitionModel): FunctionValue[] {
  return hook.values
    .flatMap(expand)
    .flatMap((value) => [value, ...wrappedIn(value)])
    .filter((value) => value.kind === "function");
}

const tracesOf = (evaluator: Evaluator, model: DefinitionModel, hook: FunctionValue): Trace[] =>
  new EffectTracer(evaluator, hook, [hook.node, model.definition.node]).traces;

/** The first step that is in the definition, or else in its file, or else the hook's name. */
function placeIn({ definition, hook }: DefinitionModel, path: readonly ts.Node[]): ts.Node {
  const origin = originOf(definition);
  const isInside = (node: ts.Node | undefined): boolean => !!node && contains(origin, node);
  const isInFile = (node: ts.Node): boolean => sourceOf(node) === sourceOf(origin);
  return (
    path.find(isInside) ??
    (definition.frame ? undefined : path.find(isInFile)) ??
    [hook.written?.name].find(isInside) ??
    anchorOfDefinition(definition)
  );
}

function summarize({
  definition,
  className,
  name,
  declaration,
  position,
}: DefinitionModel): ToolSummary {
  const anchor = anchorOfDefinition(definition);
  return {
    file: sourceOf(anchor).path,
    ...rangeOfNode(anchor),
    className,
    name,
    abstract: false,
    position: declaration
      ? position.isThere === "yes"
        ? summaryOf(declaration)
        : "unknown"
      : null,
  };
}

/** A call that is given an object with our hook. */
const looksLikeDefinition = ({ arguments: [first] }: ts.CallExpression): boolean =>
  first !== undefined && isObjectWithHook(unwrap(first));

/** A broken import must not switch the check off in silence. */
function unresolvedCallee(evaluator: Evaluator, call: ts.CallExpression): Analysis[] {
  if (!looksLikeDefinition(call)) return [];
  const isOursByName = lastName(call.expression) === "defineTool";
  const cause = optionsOf(evaluator.evaluate(call.expression, undefined))
    .map((callee) =>
      isOursByName && callee.kind === "external" && callee.missing ? settle(callee) : callee,
    )
    .map((callee) => callee.kind === "unknown" && callee.unresolved && callee.cause)
    .find(Boolean);
  return cause ? [doubtAbout(call, cause)] : [];
}

function doubtAbout({ expression: node }: ts.CallExpression, cause: string): Analysis {
  const finding = cannotTell(quote(node), "defines a legal tool", cause, node);
  return { tools: [], findings: [{ ...finding, className: null }] };
}
