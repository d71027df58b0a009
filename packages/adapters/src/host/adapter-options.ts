import {
  checkDeliveryOptions,
  type DeliveryOptions,
} from "../../../core/src/delivery/delivery-options.js";
import { checkChoice } from "../../../core/src/placement/placement.js";
import { describeValue } from "../../../core/src/text/describe-value.js";

type Getter<T, Source> = (source: Source) => T | undefined | PromiseLike<T | undefined>;

/** A value, or a function that gives it before each model call. */
export type PerCall<T, Source> = T | Getter<T, Source>;

/** What every `withToolSession` takes. `Source` is what the host can tell of a call. */
export interface AdapterOptions<Source = void> extends DeliveryOptions {
  /**
   * Which of the session's tools are on; default all. One that is off is not offered to the model,
   * and neither its hook nor its `prepare` runs. No host's own filter reaches a tool without
   * `execute`, but this does.
   */
  readonly activeTools?: PerCall<readonly string[], Source>;
  /** Default: the session's. */
  readonly additionalInfo?: PerCall<object, Source>;
  /** Default: the session's. */
  readonly locale?: PerCall<string, Source>;
}

const SHARED = Object.keys({
  activeTools: true,
  additionalInfo: true,
  locale: true,
  delivery: true,
  placement: true,
  cache: true,
  maxStaleChars: true,
} satisfies Record<keyof AdapterOptions, true>);

/** An unknown key is refused: it is a typo, or an option of the host's that would be lost here. */
export function checkAdapterOptions(options: DeliveryOptions, own: readonly string[]): void {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(
      `withToolSession needs options { ${own.join(", ")} }, but got ${describeValue(options)}.`,
    );
  }
  for (const key of Object.keys(options)) {
    checkChoice("An option of withToolSession", key, [...own, ...SHARED]);
  }
  checkDeliveryOptions(options);
}

export async function valueFor<T, Source>(
  option: PerCall<T, Source> | undefined,
  source: Source,
): Promise<T | undefined> {
  return typeof option === "function" ? (option as Getter<T, Source>)(source) : option;
}

export function checkList(option: string, value: unknown): void {
  if (!Array.isArray(value)) {
    throw new TypeError(`${option} must be an array, but is ${describeValue(value)}.`);
  }
}
