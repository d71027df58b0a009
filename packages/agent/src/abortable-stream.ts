import { untilAborted } from "../../core/src/internal.js";

/** Ends at an abort even if the stream has stalled, and closes a stream that it does not finish. */
export async function* abortableStream<T>(
  stream: AsyncIterable<T>,
  signal: AbortSignal,
): AsyncGenerator<T> {
  const iterator = stream[Symbol.asyncIterator]();
  let isOpen = true;
  const close = (): void => {
    // Not awaited: a stalled generator answers `return` only after its pending `next`.
    if (isOpen) new Promise((resolve) => resolve(iterator.return?.())).catch(() => {});
    isOpen = false;
  };
  signal.addEventListener("abort", close);
  try {
    for (;;) {
      signal.throwIfAborted();
      const next = await untilAborted(iterator.next(), signal);
      if (next.done) break;
      yield next.value;
    }
    isOpen = false;
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}
