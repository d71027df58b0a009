// npm run bench:startup [-- DIR], where DIR is a built checkout to compare import time with.
import { resolve } from "node:path";
import { reportBundleSize } from "./bundle-size.js";
import { reportImportTime } from "./import-time.js";

const checkout = resolve(import.meta.dirname, "../..");
const [, , baseline] = process.argv;

const met = [
  await reportBundleSize(checkout),
  reportImportTime(checkout, baseline && resolve(baseline)),
];
if (met.includes(false)) process.exitCode = 1;
