// These types turn an illegal declaration into a string type that states the reason, which is
// what `tsc` then prints as the type it expected.
import type {
  AnyPosition,
  Family,
  OpenPosition,
  POSITIONS,
  PROTECTION_RULES,
} from "./positions.js";

/** Accepts any string, so that it can be explained, while editors offer only the legal ones. */
export type PositionArgument<F extends Family> = OpenPosition<F> | null | (string & {});

type RuleOf<
  F extends Family,
  P extends AnyPosition<F>,
> = (typeof PROTECTION_RULES)[(typeof POSITIONS)[F][P] & keyof typeof PROTECTION_RULES];

type OtherFamily<F extends Family> = Exclude<Family, F>;

type Reason<F extends Family, P extends string> = string extends P
  ? `Error: a ${F} position must be a literal, not any string; add 'as const'`
  : P extends AnyPosition<F>
    ? `Error: '${P}' is closed to tools: ${RuleOf<F, P>}`
    : P extends AnyPosition<OtherFamily<F>>
      ? `Error: '${P}' is a ${OtherFamily<F>} position, not a ${F} position`
      : `Error: '${P}' is not a ${F} position`;

type CheckedPosition<F extends Family, P> = P extends OpenPosition<F> | null
  ? P
  : Reason<F, P & string>;

export interface CheckedDeclaration<Chat, Desk> {
  /** Where the segment goes for chat models, or `null` to stay silent. */
  readonly chat: CheckedPosition<"chat", Chat> | OpenPosition<"chat">;
  /** Where the segment goes for desk models, or `null` to stay silent. */
  readonly desk:
    | ([Chat, Desk] extends [null, null]
        ? "Error: chat and desk are both null; remove the decorator instead"
        : CheckedPosition<"desk", Desk>)
    | OpenPosition<"desk">;
}
