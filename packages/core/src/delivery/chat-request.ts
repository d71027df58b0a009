import type { AnyPosition } from "../declaration/positions.js";
import type { ApplicationPrompt } from "../placement/assemble.js";
import type { ModelIdentity } from "../placement/choose-placement.js";
import type { DeliveryOptions } from "./delivery-options.js";

/** One model call, as a host is about to make it. */
export interface ChatRequest<M> extends DeliveryOptions {
  /**
   * The host's messages, its system prompt first. They are not changed. Passing the same array as
   * for the call before marks a retry, for which nothing is prefetched again.
   */
  readonly messages: readonly M[];
  readonly model: ModelIdentity;
  /**
   * The tools that the model is offered, ours and the host's: each name, and whatever else defines
   * it, as JSON data. One of ours that can be called is active only if it is here.
   */
  readonly tools: readonly { readonly name: string }[];
  /** Narrows the active tools further, including those that cannot be called. */
  readonly activeTools?: Iterable<string>;
  /** How many cache breakpoints the user has set on tool definitions. */
  readonly reservedBreakpoints?: number;
  /** The application's own prompts, which go before tools' segments. */
  readonly prompts?: Partial<Record<AnyPosition<"chat">, ApplicationPrompt>>;
  /** Default: the session's. */
  readonly additionalInfo?: object;
  readonly locale?: string;
  readonly signal?: AbortSignal;
}
