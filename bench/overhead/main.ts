// The cost of a model call. Exits 1 on a miss. It runs under the build's tsconfig, which has no
// `paths`, so that "inject-prompt" is the compiled package that users get.
import { collect } from "./collect.js";
import { estimator } from "./estimator.js";
import { langchainMiddleware } from "./langchain-middleware.js";

const met = [await collect(), await langchainMiddleware()];
estimator();
if (!met.every(Boolean)) process.exitCode = 1;
