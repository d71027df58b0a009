import { agentHost } from "./hosts/agent.js";
import { storedSuite } from "./suite.js";

storedSuite(agentHost, { release: "agent-session-v1.json" });
