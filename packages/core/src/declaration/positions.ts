/**
 * Every position, in the order it is assembled, and the rule that closes it to tools, if any.
 * The types, the run-time checks, the checker and their messages all come from this table.
 */
export const POSITIONS = {
  chat: {
    system_msg_prompt: "open",
    before_input_msg_prompt: "open",
    reformat_input_prompt: "intent",
    after_input_msg_prompt: "open",
    after_intermediate_msg_prompt: "open",
  },
  desk: {
    system_prompt: "open",
    instruction_prompt: "open",
    original_desk_screenshot_prompt: "history",
    purpose_prompt: "intent",
    intermediate_prompt: "open",
    current_desk_screenshot_prompt: "open",
    prefix_prompt: "intent",
  },
} as const;

/** Why a position is closed. Literal types, so that `tsc` can print them too. */
export const PROTECTION_RULES = {
  intent: "a tool can never change the user's intent",
  history: "a tool can never change history",
} as const;

/** The positions that carry the system's authority, which are closed to an `untrusted` tool. */
export const SYSTEM_POSITIONS = { chat: "system_msg_prompt", desk: "system_prompt" } as const;

export const TRUST_RULE = "text that others wrote can never take the system role";

type Table = typeof POSITIONS;

/** Chat models get a message list; desk models get one continuous prompt. */
export type Family = keyof Table;

/** Any position of a family, open or closed. */
export type AnyPosition<F extends Family> = keyof Table[F] & string;

/** The positions of a family that a tool may declare. */
export type OpenPosition<F extends Family> = {
  [P in AnyPosition<F>]: Table[F][P] extends "open" ? P : never;
}[AnyPosition<F>];

export type ChatPosition = OpenPosition<"chat">;
export type DeskPosition = OpenPosition<"desk">;

/** Where a tool's segment goes. `null` is explicit silence for that family. */
export interface PromptPosition {
  readonly chat: ChatPosition | null;
  readonly desk: DeskPosition | null;
}

export const FAMILIES = Object.keys(POSITIONS) as readonly Family[];

/** All of a family's positions, in assembly order. */
export function allPositions<F extends Family>(family: F): AnyPosition<F>[] {
  return Object.keys(POSITIONS[family]) as AnyPosition<F>[];
}

/** The positions that a tool may declare, in assembly order. */
export function openPositions<F extends Family>(family: F): OpenPosition<F>[] {
  return allPositions(family).filter(
    (position): position is OpenPosition<F> => accessOf(family, position) === "open",
  );
}

/** Whether `value` is open to tools or closed by a rule; `undefined` if the family has no such position. */
export function accessOf(
  family: Family,
  value: unknown,
): "open" | keyof typeof PROTECTION_RULES | undefined {
  const table: Record<string, "open" | keyof typeof PROTECTION_RULES> = POSITIONS[family];
  return typeof value === "string" && Object.hasOwn(table, value) ? table[value] : undefined;
}
