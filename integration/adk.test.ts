import { Gemini, InMemoryRunner, LlmAgent, StreamingMode } from "@google/adk";
import { jest } from "@jest/globals";
import { converseStrictly } from "../packages/adapters/test/conformance/strict-api.js";
import { conformance } from "../packages/adapters/test/conformance/suite.js";
import { withToolSession } from "./adk/with-tool-session.js";
import { adkHost } from "./support/adk-host.js";
import { geminiServer } from "./support/gemini-server.js";

conformance("the example adapter for Google ADK", adkHost);

afterEach(() => jest.restoreAllMocks());

test.each([StreamingMode.NONE, StreamingMode.SSE])(
  "ADK's own Gemini class sends what Gemini accepts (streaming: %s)",
  async (streamingMode) => {
    const server = geminiServer(streamingMode === StreamingMode.SSE);
    // ADK's class takes no `fetch`. With the global one replaced, no request can leave.
    jest.spyOn(globalThis, "fetch").mockImplementation(server.fetch);
    const httpOptions = { baseUrl: "http://127.0.0.1:9" };
    const model = new Gemini({ model: "gemini-3-pro-preview", apiKey: "test", vertexai: false });

    await converseStrictly(server, (session) => {
      const spread = withToolSession(session, { model });
      const agent = new LlmAgent({
        name: "cook",
        generateContentConfig: { httpOptions },
        ...spread,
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
    });
    const hosts = fetch.mock.calls.map(([url]) => new URL(url).origin);
    expect(hosts).toEqual(Array(5).fill(httpOptions.baseUrl));
  },
);
