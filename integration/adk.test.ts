import { Gemini, InMemoryRunner, LlmAgent, StreamingMode } from "@google/adk";
import { jest } from "@jest/globals";
import {
  converseStrictly,
  outgrowWindow,
} from "../packages/adapters/test/conformance/strict-api.js";
import { conformance } from "../packages/adapters/test/conformance/suite.js";
import { withToolSession } from "./adk/with-tool-session.js";
import { adkHost } from "./support/adk-host.js";
import { geminiServer } from "./support/gemini-server.js";

conformance("the example adapter for Google ADK", adkHost);

afterEach(() => jest.restoreAllMocks());

describe.each([StreamingMode.NONE, StreamingMode.SSE])("Gemini, streaming: %s", (streamingMode) => {
  let server;
  beforeEach(() => {
    server = geminiServer(streamingMode === StreamingMode.SSE);
    // ADK's class takes no `fetch`. With the global one replaced, no request can leave.
    jest.spyOn(globalThis, "fetch").mockImplementation(server.fetch);
  });

  function connect(session, options = {}) {
    const model = new Gemini({ model: "gemini-3-pro-preview", apiKey: "test", vertexai: false });
    const agent = new LlmAgent({
      name: "cook",
      generateContentConfig: { httpOptions: { baseUrl: "http://127.0.0.1:9" } },
      ...withToolSession(session, { model, ...options }),
    });
    const runner = new InMemoryRunner({ agent, appName: "app" });
    const ids = { appName: "app", userId: "ada", sessionId: "1" };
    const created = runner.sessionService.createSession(ids);
    return async (input) => {
      await created;
      const newMessage = { role: "user", parts: [{ text: input }] };
      const run = runner.runAsync({ ...ids, newMessage, runConfig: { streamingMode } });
      const events = await Array.fromAsync(run);
      return events
        .flatMap((event) => event.errorMessage ?? event.content?.parts.at(-1).text ?? [])
        .at(-1);
    };
  }

  test("ADK's own class sends what Gemini accepts", () => converseStrictly(server, connect));

  test("a request that is refused for its size is sent again, smaller", () =>
    outgrowWindow(server, (session) => connect(session, { delivery: "append" })));
});
