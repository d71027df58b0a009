// create-next-app installs TypeScript 5.9.
import { join } from "node:path";
import { TSC } from "../test/support/tsc.js";
import { describeDeclarations, STRICT } from "../test/types/suite.js";
import { INTEGRATION } from "./support/project.js";

Object.assign(TSC, { 5: join(INTEGRATION, "node_modules/typescript5/bin/tsc") });

describeDeclarations([{ version: 5, mode: "standard", options: STRICT }]);
