export { Checker, type CheckerOptions } from "./checker.js";
export { CheckerError } from "./checker-error.js";
export { SOURCE_EXTENSIONS } from "./files/extensions.js";
export { projectFiles } from "./files/tsconfig.js";
export type * from "./report.js";
