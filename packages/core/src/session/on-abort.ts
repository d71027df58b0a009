interface Waiting {
  readonly callbacks: Set<() => void>;
  readonly listener: () => void;
}

const waiting = new WeakMap<AbortSignal, Waiting>();

/**
 * Calls `callback` when `signal` fires, and returns the function that stops waiting. All callbacks
 * share one listener, because Node warns of a leak when a signal has more than ten.
 */
export function onAbort(signal: AbortSignal | undefined, callback: () => void): () => void {
  if (!signal) return () => {};
  const { callbacks, listener } = waiting.get(signal) ?? share(signal);
  if (callbacks.size === 0) signal.addEventListener("abort", listener);
  callbacks.add(callback);
  return () => {
    callbacks.delete(callback);
    if (callbacks.size === 0) signal.removeEventListener("abort", listener);
  };
}

function share(signal: AbortSignal): Waiting {
  const callbacks = new Set<() => void>();
  const shared = { callbacks, listener: () => callbacks.forEach((callback) => callback()) };
  waiting.set(signal, shared);
  return shared;
}
