import type { RequestMessage } from "../../../../core/src/index.js";
import { type Difference, firstDifference } from "../../../../core/src/internal.js";
import { blocksOf, type Change, compareRequests } from "../compare-requests.js";
import { GAP, type Requests } from "../requests.js";
import type { Call } from "../trace.js";

/** One call, and how it stands to the one before it in its session. */
export interface Moment {
  readonly call: Call;
  readonly previous: Call | undefined;
  readonly request: readonly RequestMessage[];
  /** `null` if there is no call before, or if the trace has lost part of either request. */
  readonly changes: readonly Change[] | null;
  readonly difference: Difference | null;
}

export function momentOf(call: Call, calls: readonly Call[], requests: Requests): Moment {
  const previous = call.previous === null ? undefined : calls[call.previous];
  const request = requests.of(call);
  const before = previous && requests.of(previous);
  if (!before || [before, request].some((messages) => blocksOf(messages).includes(GAP))) {
    return { call, previous, request, changes: null, difference: null };
  }
  // A resumed session does not know its last request, and so records no difference. The trace does.
  const difference = call.firstDifference ?? firstDifference(before, request);
  return { call, previous, request, changes: compareRequests(before, request), difference };
}
