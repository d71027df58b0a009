import type { RequestMessage } from "../../../../core/src/index.js";
import { blocksOf, type Change, compareRequests } from "./compare-requests.js";
import { GAP, type Requests } from "../requests.js";
import type { Call, Trace, Usage } from "../trace.js";

/** One call, and how it stands to the one before it in its session. */
export interface Moment {
  readonly call: Call;
  readonly usage: Usage | undefined;
  readonly previous: Call | undefined;
  readonly request: readonly RequestMessage[];
  /** `null` if there is no call before, or if the trace lacks any of either request. */
  readonly changes: readonly Change[] | null;
}

export function momentOf(call: Call, { calls, usage }: Trace, requests: Requests): Moment {
  const previous = call.previous === null ? undefined : calls[call.previous];
  const request = requests.of(call);
  const before = previous ? requests.of(previous) : [];
  const changes = isWhole(before) && isWhole(request) ? compareRequests(before, request) : null;
  return { call, usage: usage.get(call.index), previous, request, changes };
}

const isWhole = (request: readonly RequestMessage[]): boolean =>
  request.length > 0 && !blocksOf(request).includes(GAP);
