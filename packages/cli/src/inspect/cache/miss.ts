import { type Cause, type Difference, findCause, placeOf } from "../../../../core/src/internal.js";
import type { StoredCall } from "../trace.js";
import { type Outline, type OutlineBlock, wholeItems } from "./outline.js";

type Definitions = NonNullable<Outline["definitions"]>;

/** Where and why a request stops repeating the one before it, so that a prompt cache misses. */
export interface Miss extends Difference {
  /** `unknown` if the trace lacks the text, and only the receipt tells of a difference. */
  readonly kind: Cause<unknown>["kind"] | "definitions" | "restart" | "unknown";
  /** The index of the first item that differs. */
  readonly at: number;
  /** Of the segment or prompt that is the cause. */
  readonly position?: string;
  /** What became of its text, if it is in both requests. */
  readonly text?: "same" | "shuffled" | "changed";
  /** The names of the tools whose definitions differ. If there are none, their order does. */
  readonly definitions?: Readonly<Record<"added" | "removed" | "changed", readonly string[]>>;
}

const START = { at: 0, message: 0, block: 0, tool: null } as const;

/** It goes by the trace, since a restored session's receipt knows nothing of the call before. */
export function findMiss(call: StoredCall, was: Outline | undefined, is: Outline): Miss | null {
  const inText = missInText(call, was, is);
  const definitions = compareDefinitions(was?.definitions, is.definitions);
  if (call.family === "desk") {
    // Its tools are described in its prompt, by the application.
    const isCause = definitions && inText?.tool === null && inText.position === "system_prompt";
    return isCause ? { ...inText, kind: "definitions", definitions } : inText;
  }
  if (definitions || call.recovery === "tools-changed") {
    return { ...START, kind: "definitions", definitions };
  }
  if (!inText || !call.recovery) return inText;
  // No recovery rewrites the conversation or the host's own system prompt.
  if (inText.tool === null && inText.position === undefined) return inText;
  // Starting afresh rewrites segments, and so they differ first. They are not the cause.
  const { at, message, block } = inText;
  const kind = call.recovery === "history-changed" ? "history" : "restart";
  return { at, message, block, tool: null, kind };
}

function missInText(call: StoredCall, was: Outline | undefined, is: Outline): Miss | null {
  const [previous, next] = [wholeItems(was), wholeItems(is)];
  const cause = previous && next && findCause<OutlineBlock>(call.family, previous, next, contentOf);
  if (!cause) {
    // The text may have been masked before it was recorded.
    return call.firstDifference && { ...call.firstDifference, at: 0, kind: "unknown" };
  }
  const place = { at: cause.at, ...placeOf(previous, next, cause.at), kind: cause.kind };
  if (cause.kind === "history" || cause.kind === "input") return { ...place, tool: null };
  const { tool = null, position } = (cause.is ?? cause.was) as OutlineBlock;
  return { ...place, tool, position, text: compareText(cause) };
}

const contentOf = ({ content }: OutlineBlock): unknown => content;

function compareText({ was, is }: Cause<OutlineBlock>): Miss["text"] {
  if (!was || !is) return undefined;
  if (was.content === is.content) return "same";
  return was.lines === is.lines ? "shuffled" : "changed";
}

function compareDefinitions(
  was: Outline["definitions"],
  is: Outline["definitions"],
): Miss["definitions"] {
  if (!was || !is || was === is || JSON.stringify(was) === JSON.stringify(is)) return undefined;
  const [before, after] = [digestsByName(was), digestsByName(is)];
  const names = [...after.keys()];
  return {
    added: names.filter((name) => !before.has(name)),
    removed: [...before.keys()].filter((name) => !after.has(name)),
    changed: names.filter((name) => before.has(name) && before.get(name) !== after.get(name)),
  };
}

const digestsByName = (definitions: Definitions): Map<string, string> =>
  new Map(definitions.map(({ name, digest }) => [name, digest]));
