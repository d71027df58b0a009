import { collect } from "./collect.js";
import { estimator } from "./estimator.js";
import { langchainMiddleware } from "./langchain-middleware.js";
import { wholeRequest } from "./whole-request.js";

const met = [await collect(), await wholeRequest(), await langchainMiddleware()];
estimator();
if (!met.every(Boolean)) process.exitCode = 1;
