import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Gemini, InMemoryRunner, LlmAgent, StreamingMode } from "@google/adk";
import { converseStrictly } from "../packages/adapters/test/conformance/strict-api.js";
import { conformance } from "../packages/adapters/test/conformance/suite.js";
import { connect } from "../test/providers/targets.js";
import { withToolSession } from "./adk/with-tool-session.js";
import { adkHost } from "./support/adk-host.js";

conformance("the example adapter for Google ADK", adkHost);

test.each([StreamingMode.NONE, StreamingMode.SSE])(
  "ADK's own Gemini class sends what Gemini accepts (streaming: %s)",
  async (streamingMode) => {
    const { server } = connect("Gemini");
    // Google's client takes no `fetch`, so the strict server gets a port.
    const relay = createServer(async (request, response) => {
      const reply = await server.fetch(request.url, { body: await text(request) });
      response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    const httpOptions = { baseUrl: `http://127.0.0.1:${relay.address().port}` };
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
    }).finally(() => relay.close().closeAllConnections());
  },
);
