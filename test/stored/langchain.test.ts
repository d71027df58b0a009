import { langchainHost } from "./hosts/langchain.js";
import { storedSuite } from "./suite.js";

describe.each(["snapshots", "openSession"])("with %s", (way) => storedSuite(langchainHost(way)));
