/** The checker could not start, as opposed to finding a fault. */
export class CheckerError extends Error {
  override readonly name = "CheckerError";
}
