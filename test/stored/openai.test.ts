import { openaiHost } from "./hosts/openai.js";
import { storedSuite } from "./suite.js";

storedSuite(openaiHost);
