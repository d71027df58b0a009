import { checkZeroOrMore } from "../check-number.js";
import { checkChoice, checkPlacementOption, type PlacementOption } from "../placement/placement.js";

const DELIVERIES = ["auto", "ephemeral", "append"] as const;

export type Delivery = (typeof DELIVERIES)[number];

export const DEFAULT_MAX_STALE_CHARS = 100_000;

/** How segments reach a chat model. The agent and every adapter take these. */
export interface DeliveryOptions {
  /**
   * `"ephemeral"`: each call has the current segments and nothing older. `"append"`: what was sent
   * stays, and only changes are added. `"auto"`, the default: append for models that bind thinking
   * to the prefix, else ephemeral.
   */
  readonly delivery?: Delivery;
  /** Default: chosen from the model. */
  readonly placement?: PlacementOption;
  /** False to add no cache breakpoints. */
  readonly cache?: boolean;
  /** Under append, how much superseded text is resent before starting afresh. Default 100,000. */
  readonly maxStaleChars?: number;
}

/** The names of those options. */
export const DELIVERY_OPTIONS: readonly string[] = Object.keys({
  delivery: true,
  placement: true,
  cache: true,
  maxStaleChars: true,
} satisfies Record<keyof DeliveryOptions, true>);

export function checkDeliveryOptions(options: DeliveryOptions): void {
  const { delivery = "auto", placement, cache = true, maxStaleChars = 0 } = options;
  checkChoice("delivery", delivery, DELIVERIES);
  checkChoice("cache", cache, [true, false]);
  checkPlacementOption(placement);
  checkZeroOrMore("maxStaleChars", maxStaleChars);
}
