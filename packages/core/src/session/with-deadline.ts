import { onAbort } from "./on-abort.js";

/** Past this, `setTimeout` fires at once. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export interface Deadline {
  readonly ms: number;
  /** What the signal is aborted with once so many milliseconds have passed. */
  readonly reason: (ms: number) => unknown;
  readonly parent: AbortSignal | undefined;
}

/** Runs `work` with a signal of its own, which fires at the deadline or when `parent` does. */
export async function withDeadline<T>(
  { ms, reason, parent }: Deadline,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const own = new AbortController();
  const delay = Math.min(ms, MAX_TIMEOUT_MS);
  const timer = setTimeout(() => own.abort(reason(delay)), delay);
  // Not AbortSignal.any, which leaves something behind on a long-lived signal for each call.
  const stopWaiting = onAbort(parent, () => own.abort(parent?.reason));
  try {
    return await work(own.signal);
  } finally {
    clearTimeout(timer);
    stopWaiting();
  }
}
