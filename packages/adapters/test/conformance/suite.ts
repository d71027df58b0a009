import { guarantees, isolation } from "./guarantees.js";
import type { Host } from "./host.js";
import { sessionFeatures } from "./session-features.js";
import { toolCalls } from "./tool-calls.js";

/** What every adapter must do, streamed and not. */
export function conformance(name: string, host: Host): void {
  inBothModes(name, host, [guarantees, isolation, toolCalls, sessionFeatures]);
}

/** For a second way to use an adapter that passes the whole suite. It leaves out the slow test. */
export function conformanceOfVariant(name: string, host: Host): void {
  inBothModes(name, host, [guarantees, toolCalls, sessionFeatures]);
}

function inBothModes(name: string, host: Host, groups: ((host: Host) => void)[]): void {
  describe.each([
    ["whole", false],
    ["streamed", true],
  ])(`${name}, %s`, (_, stream) => {
    for (const group of groups)
      group({ ...host, open: (setup) => host.open({ ...setup, stream }) });
  });
}
