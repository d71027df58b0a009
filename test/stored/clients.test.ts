import { ANTHROPIC, clientHost, OPENAI } from "./hosts/clients.js";
import { storedSuite } from "./suite.js";

describe("OpenAI's client", () => storedSuite(clientHost(OPENAI)));
describe("Anthropic's client", () => storedSuite(clientHost(ANTHROPIC)));
