import { brand } from "../../core/src/internal.js";

/** The model was still calling tools at the step limit. The steps so far are in the history. */
export class StepLimitError extends Error {
  override readonly name = "StepLimitError";

  constructor(readonly maxSteps: number) {
    super(
      `The model gave no answer within ${maxSteps} steps. Raise maxSteps, or run again to go on.`,
    );
  }
}
brand(StepLimitError, "StepLimitError");

/** The session is in the middle of a run. */
export class SessionBusyError extends Error {
  override readonly name = "SessionBusyError";

  constructor(action: string) {
    super(
      `This session is running, so it cannot ${action}. Wait for the run or abort it, ` +
        `and give each conversation a session of its own.`,
    );
  }
}
brand(SessionBusyError, "SessionBusyError");
