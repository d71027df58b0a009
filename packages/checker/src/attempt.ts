/**
 * Runs one step of a check. If it throws, as it does past the call stack, only that step is lost:
 * `recover` gets the cause, as a clause for a message.
 */
export function attempt<T>(step: () => T, recover: (cause: string) => T): T {
  try {
    return step();
  } catch (error) {
    // By name, because a test runner's sandbox has a RangeError of its own.
    const { name, message } = error as Error;
    return recover(
      name === "RangeError"
        ? "its code, or code that it imports, is nested too deeply"
        : `the checker failed on it (${name}: ${message})`,
    );
  }
}
