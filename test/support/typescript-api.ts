import { createRequire } from "node:module";

/** Required, because Jest takes seconds to find the exports of so large a module. */
export const ts: typeof import("typescript") = createRequire(import.meta.url)("typescript");
