import { isDeepStrictEqual } from "node:util";

/** The SDK waits a minute at most when a provider asks it to, and less of its own accord. */
const RETRY_WITHIN_MS = 65_000;

/**
 * A session knows a retry by its prompt's identity, but `ai` 7 rebuilds the prompt for each attempt
 * to stream. This hands `call` the first attempt's prompt again, so nothing is prefetched twice.
 */
export function recognizeRetries<Params extends { readonly prompt: unknown }, Result>(
  call: (params: Params) => PromiseLike<Result>,
): (params: Params) => Promise<Result> {
  let failed: { readonly prompt: unknown; readonly until: number } | undefined;
  return async (params) => {
    const earlier = failed && Date.now() <= failed.until ? failed.prompt : undefined;
    const prompt = isDeepStrictEqual(earlier, params.prompt) ? earlier : params.prompt;
    failed = undefined;
    try {
      return await call({ ...params, prompt });
    } catch (error) {
      if ((error as { isRetryable?: boolean } | null)?.isRetryable) {
        failed = { prompt, until: Date.now() + RETRY_WITHIN_MS };
      }
      throw error;
    }
  };
}
