import { type ConformanceHost, conformanceTests } from "inject-prompt/testing";

export function conformance(name: string, host: ConformanceHost, leftOut?: RegExp): void {
  describe(name, () => {
    for (const each of conformanceTests(host))
      if (!leftOut?.test(each.name)) test(each.name, each.run);
  });
}

/** For a second way to use an adapter that passes the whole suite. It leaves out the slow test. */
export function conformanceOfVariant(name: string, host: ConformanceHost): void {
  conformance(name, host, /200 concurrent/);
}
