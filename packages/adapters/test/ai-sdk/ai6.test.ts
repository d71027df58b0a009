import * as ai from "ai";
import { withToolSession } from "inject-prompt/ai-sdk";
import { aiSdkSuite } from "./suite.js";

aiSdkSuite(6, ai, withToolSession);
