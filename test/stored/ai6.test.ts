import * as ai from "ai";
import { withToolSession } from "inject-prompt/ai-sdk";
import { aiSdkHost } from "./hosts/ai-sdk.js";
import { storedSuite } from "./suite.js";

storedSuite(aiSdkHost(ai, withToolSession));
