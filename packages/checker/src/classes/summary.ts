import { rangeOfNode } from "../finding.js";
import type { Evaluator } from "../evaluator/evaluator.js";
import { property } from "../evaluator/properties.js";
import { settle } from "../evaluator/values.js";
import type { ToolSummary } from "../report.js";
import type { Applications } from "./applications.js";
import type { ClassModel } from "./class-model.js";
import { readDeclaration, summaryOf } from "./declaration.js";
import { anchorOf } from "./naming.js";
import { isAbstract } from "./usage.js";

export function summarize(
  evaluator: Evaluator,
  applications: Applications,
  model: ClassModel,
): ToolSummary {
  const { value, className } = model;
  const name = settle(property(evaluator, { kind: "instance", of: value }, "name"));
  return {
    file: evaluator.program.entry.path,
    ...rangeOfNode(anchorOf(value)),
    className,
    name: name.kind === "constant" && typeof name.value === "string" ? name.value : null,
    abstract: isAbstract(value.node),
    position: positionOf(evaluator, applications, model),
  };
}

function positionOf(
  evaluator: Evaluator,
  applications: Applications,
  { own, inherited, lineage, hook }: ClassModel,
): ToolSummary["position"] {
  const application = own[0] ?? inherited;
  if (!application) {
    const mayBeHidden =
      lineage.gap !== undefined ||
      (hook && lineage.classes.some((link) => applications.doubtAbout(link)));
    return mayBeHidden ? "unknown" : null;
  }
  if (application === "hidden") return "unknown";
  return summaryOf(readDeclaration(evaluator, application.declarer));
}
