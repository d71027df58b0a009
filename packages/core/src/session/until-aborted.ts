import { onAbort } from "./on-abort.js";

/** Settles as `work` does, or rejects once `signal` fires, even if the work ignores the signal. */
export function untilAborted<T>(
  work: PromiseLike<T> | T,
  signal: AbortSignal | undefined,
): Promise<T> {
  if (!signal) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    const stopWaiting = onAbort(signal, abort);
    if (signal.aborted) abort();
    Promise.resolve(work).then(resolve, reject).finally(stopWaiting);
  });
}
