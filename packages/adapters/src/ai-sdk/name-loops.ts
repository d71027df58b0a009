import type { HostRun } from "../../../core/src/host.js";
import type { WrappedModel } from "./wrap-model.js";

/**
 * Has the model tell `run` which of the SDK's loops each call belongs to. `generateText` makes its
 * headers once for all its steps. `streamText` shows nothing of the kind, but a stored session is
 * opened for one request, so its run is one loop.
 */
export function nameLoops(model: WrappedModel, run: HostRun): WrappedModel {
  const { doGenerate, doStream } = model;
  model.doGenerate = (params) => {
    run.enterLoop(params.headers);
    return doGenerate(params);
  };
  model.doStream = (params) => {
    run.enterLoop(run.session.isStored ? run : undefined);
    return doStream(params);
  };
  return model;
}
