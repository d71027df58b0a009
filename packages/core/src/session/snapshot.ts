import { type DeliveryRecord, RECOVERIES } from "../delivery/record.js";
import { SnapshotError } from "../errors.js";
import { objectWith, readVersioned } from "../json/read-versioned.js";
import type { Fingerprint } from "./built-messages.js";
import type { SavedResults } from "./model-results.js";

/** Plain JSON. Store it whole: only `format` and `version` are for reading. */
export interface ToolSessionSnapshot {
  readonly format: "inject-prompt/tool-session";
  readonly version: number;
}

export interface SavedToolSession extends ToolSessionSnapshot {
  readonly id: string;
  readonly calls: number;
  readonly record: DeliveryRecord;
  /** What each tool's `saveState` returned, by name. */
  readonly tools: Readonly<Record<string, unknown>>;
  readonly built?: readonly Fingerprint[];
  readonly results?: SavedResults;
}

export const HEADER = { format: "inject-prompt/tool-session", version: 1 } as const;

const string = { type: "string" };
const count = { type: "integer", minimum: 0 };
const listOf = (items: object): object => ({ type: "array", items });
const origin = { tool: { type: ["string", "null"] }, position: string };

const part = {
  anyOf: [
    objectWith({ type: { const: "text" }, text: string }),
    objectWith({ type: { const: "image" }, image: string, mediaType: string }),
  ],
};

const edit = objectWith({
  action: { enum: ["system", "user", "prepend", "append", "replace-text"] },
  index: count,
  block: objectWith({ ...origin, parts: listOf(part) }),
});

const requiredOfCheckpoint = objectWith({
  length: count,
  history: string,
  tools: string,
  placement: string,
  edits: count,
  current: listOf(objectWith({ ...origin, tag: string, chars: count })),
  staleChars: count,
  stripBefore: count,
  recovery: { enum: [...RECOVERIES, null] },
});

const checkpoint = { allOf: [requiredOfCheckpoint, { properties: { firstEdit: count } }] };

const required = objectWith({
  version: { const: HEADER.version },
  id: string,
  calls: count,
  record: objectWith({ edits: listOf(edit), checkpoints: listOf(checkpoint) }),
  tools: { type: "object" },
});

const optional = {
  built: listOf({ type: "array", items: [count, string], minItems: 2 }),
  results: { type: "object", additionalProperties: objectWith({ tool: string, text: string }) },
};

const schema = { allOf: [required, { properties: optional }] };

export function readSnapshot(snapshot: unknown): SavedToolSession {
  const writer = "ToolSession's save()";
  const saved = readVersioned<SavedToolSession>(snapshot, { ...HEADER, writer, schema });
  const { edits, checkpoints } = saved.record;
  const expected = checkpoints.at(-1)?.edits ?? 0;
  if (edits.length !== expected) {
    throw new SnapshotError(
      `The snapshot is corrupt at snapshot.record.edits: it has ${edits.length} of them, not ` +
        `${expected}. Store what ${writer} returns unchanged.`,
    );
  }
  return saved;
}
