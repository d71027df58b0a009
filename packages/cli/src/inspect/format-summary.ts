import type { Paint } from "../terminal/paint.js";
import { safeLine } from "../terminal/safe-text.js";
import { table } from "../terminal/table.js";
import { tokensSent } from "./outcomes.js";
import { type Finding, findingsOf, groupBy, totalsByTool } from "./summarize.js";
import type { Call, Trace } from "./trace.js";
import { amount, callNumber, clip, formatMs, formatNumber, formatTime } from "./wording.js";

const MAX_SESSIONS = 10;
const MAX_REASON_CHARS = 200;

/** What each tool cost and what went wrong. It quotes error messages, but no prompt text. */
export function formatSummary({ name, calls }: Trace, paint: Paint): string {
  const sessions = groupBy(calls, ({ sessionId }) => sessionId);
  const tokens = calls.reduce((sum, call) => sum + tokensSent(call), 0);
  const { problems, differences, recoveries, warnings } = findingsOf(calls);
  const title =
    `${safeLine(name)}: ${amount(calls.length, "call")} in ${amount(sessions.size, "session")}, ` +
    `${amount(tokens, "token")} from tools`;
  const sections = [
    [title],
    toolTable(calls),
    findingList("Left out or cut", problems),
    findingList("First to change the request, so that a prompt cache misses", differences),
    findingList("Recoveries", recoveries),
    findingList("Warnings", warnings),
    sessions.size > 1 ? sessionTable(sessions) : [],
  ];
  return sections
    .flatMap(([heading, ...lines]) =>
      heading ? `${[paint("bold", heading), ...lines].join("\n")}\n` : [],
    )
    .join("\n");
}

function toolTable(calls: readonly Call[]): string[] {
  const rows = totalsByTool(calls)
    .sort((a, b) => b.tokens - a.tokens)
    .map(({ tool, positions, tokens, maxTokens, maxMs, maxPrepareMs, outcomes }) => [
      tool,
      positions.join(", ") || "-",
      formatNumber(tokens),
      formatNumber(maxTokens),
      formatMs(maxMs),
      maxPrepareMs === null ? "-" : formatMs(maxPrepareMs),
      [...outcomes].map(([outcome, times]) => `${formatNumber(times)} ${outcome}`).join(", "),
    ]);
  if (rows.length === 0) return ["No tool in these calls has a declaration."];
  const numbers = ["Tokens", "Max", "Max hook", "Max prepare"];
  return table(
    [
      { heading: "Tool" },
      { heading: "Position" },
      ...numbers.map((heading) => ({ heading, isNumber: true })),
      { heading: "Outcomes" },
    ],
    rows,
  );
}

function sessionTable(sessions: ReadonlyMap<string, readonly Call[]>): string[] {
  const rows = [...sessions]
    .slice(-MAX_SESSIONS)
    .map(([id, calls]) => [id, formatNumber(calls.length), formatTime((calls[0] as Call).time)]);
  const columns = [
    { heading: "Session" },
    { heading: "Calls", isNumber: true },
    { heading: "Began" },
  ];
  const earlier = sessions.size - rows.length;
  return [
    ...table(columns, rows),
    ...(earlier ? [`and ${amount(earlier, "earlier session")}`] : []),
  ];
}

function findingList(heading: string, findings: readonly Finding[]): string[] {
  const lines = findings.map(({ subject, calls, first, reason }) => {
    const when = `${amount(calls, "call")}, ${calls === 1 ? "" : "first "}${callNumber(first)}`;
    return safeLine(`  ${subject} (${when})${reason && `: ${clip(reason, MAX_REASON_CHARS)}`}`);
  });
  return lines.length > 0 ? [heading, ...lines] : [];
}
