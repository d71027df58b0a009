import { Applications } from "./classes/applications.js";
import { type ClassModel, modelOf } from "./classes/class-model.js";
import { DeclarationJudge } from "./classes/declaration-findings.js";
import { nameNodeOf } from "./classes/naming.js";
import { strayFindings } from "./classes/stray-findings.js";
import { type Subject, subjectsOf } from "./classes/subjects.js";
import { summarize } from "./classes/summary.js";
import { isInstalled } from "./files/extensions.js";
import type { Program } from "./files/program.js";
import type { Finding } from "./finding.js";
import { Evaluator } from "./evaluator/evaluator.js";
import type { ClassValue } from "./evaluator/values.js";
import { memo } from "./memo.js";
import { purityFindings } from "./purity/purity-findings.js";
import type { ToolSummary } from "./report.js";
import { sourceOf } from "./syntax/source.js";

/** The tools of a program's entry file, and what is wrong with them. */
export function analyze(program: Program): { tools: ToolSummary[]; findings: Finding[] } {
  const evaluator = new Evaluator(program);
  const applications = new Applications(evaluator);
  const models = new Map<ClassValue, ClassModel>();
  const model = (value: ClassValue): ClassModel =>
    memo(models, value, () => modelOf(evaluator, applications, value));
  const judge = ({ value, role }: Subject): Finding[] =>
    new DeclarationJudge(evaluator, applications, model(value), role).findings();

  /** A class from a mixin or factory answers only for what its source does not show by itself. */
  const judgeMade = (subject: Subject): Finding[] => {
    const findings =
      subject.role === "made" && model(subject.value).own.length === 0 ? [] : judge(subject);
    const written = evaluator.evaluate(subject.value.node, undefined);
    if (
      findings.length === 0 ||
      written.kind !== "class" ||
      isInstalled(sourceOf(written.node).path)
    )
      return findings;
    const shown = new DeclarationJudge(
      evaluator,
      applications,
      model(written),
      "written",
      sourceOf(written.node),
    ).findings();
    return findings.filter(({ code }) => !shown.some((other) => other.code === code));
  };

  const subjects = subjectsOf(evaluator, applications);
  const findings = subjects.flatMap((subject) => {
    if (subject.value.frame) return judgeMade(subject);
    const purity =
      subject.role === "written" ? purityFindings(evaluator, model(subject.value), model) : [];
    return [...judge(subject), ...purity];
  });

  findings.push(...strayFindings(evaluator, applications));

  const tools = subjects
    .filter(({ value, role }) => role === "written" || (value.frame && nameNodeOf(value)))
    .map(({ value }) => model(value))
    .filter(
      ({ isTool, lineage }) =>
        isTool === "yes" || (isTool === "maybe" && lineage.root === "unknown"),
    );
  return { tools: tools.map((tool) => summarize(evaluator, applications, tool)), findings };
}
