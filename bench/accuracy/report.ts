import type { Outcome, Setup } from "./ask.js";
import { CHANGES } from "./conversations.js";
import { pairedDifference, share } from "./intervals.js";

export interface Row {
  readonly setup: Setup;
  /** For each conversation, the outcome of each question. */
  readonly outcomes: readonly (readonly Outcome[])[];
}

/** How far incremental delivery may fall below ephemeral, as a share of the questions. */
const TARGET = 0.05;

/** Below this share with the text pasted in, a kind of question tests the model rather than us. */
const CONTROL_FLOOR = 0.8;

const KINDS = [...CHANGES, "unchanged"] as const;

export const labelOf = (setup: Setup): string =>
  "control" in setup ? setup.control : `${setup.delivery}, ${setup.position}`;

const isRight = ({ verdict }: Outcome): boolean => verdict === "right";
const isChange = ({ kind }: Outcome): boolean => kind !== "unchanged";
const percent = (value: number): string => String(Math.round(value * 100));
const points = (value: number): string => (value > 0 ? "+" : "") + (value * 100).toFixed(1);
const tally = (some: readonly Outcome[]): string => `${some.filter(isRight).length}/${some.length}`;

/** The right answers of each setup, as a Markdown table. */
export function accuracyTable(rows: readonly Row[]): string {
  const header = ["setup", ...KINDS, "all changes", "95% interval", "stale", "from an update"];
  const cells = rows.map(({ setup, outcomes }) => {
    const all = outcomes.flat();
    const changes = all.filter(isChange);
    const updated = changes.filter(({ isFromUpdate }) => isFromUpdate);
    const { value, low, high } = share(changes.filter(isRight).length, changes.length);
    return [
      labelOf(setup),
      ...KINDS.map((kind) => tally(all.filter((outcome) => outcome.kind === kind))),
      `${tally(changes)} (${percent(value)}%)`,
      `${percent(low)} to ${percent(high)}%`,
      String(changes.filter(({ verdict }) => verdict === "stale").length),
      updated.length > 0 ? tally(updated) : "",
    ];
  });
  return table(header, cells);
}

/** A sentence for each delivery that ran beside ephemeral at one position. */
export function comparisons(rows: readonly Row[]): string[] {
  return rows.flatMap(({ setup, outcomes }) => {
    if ("control" in setup || setup.delivery === "ephemeral") return [];
    const baseLabel = labelOf({ ...setup, delivery: "ephemeral" });
    const base = rows.find((row) => labelOf(row.setup) === baseLabel);
    if (!base) return [];

    const rightIn = (group: readonly Outcome[] = []) => group.filter(isChange).map(isRight);
    const groups = outcomes.map((group, at) => {
      const theirs = rightIn(base.outcomes[at]);
      return rightIn(group).map((ours, question) => Number(ours) - Number(theirs[question]));
    });
    const { value, low, high } = pairedDifference(groups);
    const count = (sign: number): number => groups.flat().filter((pair) => pair === sign).length;
    const within = low >= -TARGET ? "yes" : high < -TARGET ? "no" : "not settled by this sample";
    return (
      `${labelOf(setup)}: ${points(value)} points against ephemeral ` +
      `(${points(low)} to ${points(high)}; ${count(1)} won, ${count(-1)} lost). ` +
      `Within ${percent(TARGET)} points: ${within}.`
    );
  });
}

/** A sentence for each kind of question that the model fails even with the text pasted in. */
export function warnings(rows: readonly Row[]): string[] {
  const pasted = rows.find(({ setup }) => labelOf(setup) === "pasted by hand")?.outcomes.flat();
  return KINDS.flatMap((kind) => {
    const some = pasted?.filter((outcome) => outcome.kind === kind) ?? [];
    if (some.filter(isRight).length >= some.length * CONTROL_FLOOR) return [];
    return `"${kind}" says little about delivery: with the text pasted in, this model got ${tally(some)}.`;
  });
}

function table(header: readonly string[], cells: readonly (readonly string[])[]): string {
  const widths = header.map((title, at) =>
    Math.max(title.length, ...cells.map((row) => row[at]?.length ?? 0)),
  );
  return [header, widths.map((width) => "-".repeat(width)), ...cells]
    .map((row) => `| ${widths.map((width, at) => (row[at] ?? "").padEnd(width)).join(" | ")} |`)
    .join("\n");
}
