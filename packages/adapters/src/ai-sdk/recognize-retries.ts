import { digestOf } from "../../../core/src/host.js";

/** The SDK waits a minute at most when a provider asks it to, and less of its own accord. */
const RETRY_WITHIN_MS = 65_000;

/**
 * Gives `call` a key that is the same for every attempt. The SDK has none: `ai` 7 even rebuilds the
 * prompt to stream again. So a retry is the same prompt, soon after a failure that may be retried.
 */
export function recognizeRetries<Params extends { readonly prompt: object }, Result>(
  call: (params: Params, key: object) => PromiseLike<Result>,
): (params: Params) => Promise<Result> {
  let failed: readonly { digest: string; key: object; until: number }[] = [];
  return async (params) => {
    failed = failed.filter(({ until }) => Date.now() <= until);
    const digest = failed.length > 0 && digestOf(params.prompt);
    const earlier = failed.find((attempt) => attempt.digest === digest);
    failed = failed.filter((attempt) => attempt !== earlier);
    const key = earlier?.key ?? params.prompt;
    try {
      return await call(params, key);
    } catch (error) {
      if ((error as { isRetryable?: boolean } | null)?.isRetryable) {
        const until = Date.now() + RETRY_WITHIN_MS;
        failed = [...failed, { digest: digestOf(params.prompt), key, until }];
      }
      throw error;
    }
  };
}
