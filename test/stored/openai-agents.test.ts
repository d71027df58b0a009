import { openaiAgentsHost } from "./hosts/openai-agents.js";
import { storedSuite } from "./suite.js";

storedSuite(openaiAgentsHost);
