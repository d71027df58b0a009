import { jest } from "@jest/globals";
import * as ai from "ai7";
import { aiSdkHost } from "./hosts/ai-sdk.js";
import { storedSuite } from "./suite.js";

// The real AI SDK 7, under the name that the adapter imports.
jest.unstable_mockModule("ai", () => ai);
const { withToolSession } = await import("inject-prompt/ai-sdk");

storedSuite(aiSdkHost(ai, withToolSession));
