export { Checker, type CheckerOptions } from "./checker.js";
export { CheckerError } from "./checker-error.js";
export { docsUrl } from "./docs-url.js";
export { isSourceName, SOURCE_EXTENSIONS } from "./files/extensions.js";
export { realPath } from "./files/read-text.js";
export { projectFiles } from "./files/tsconfig.js";
export type * from "./report.js";
