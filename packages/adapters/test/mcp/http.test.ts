// The SDK's HTTP handler stands in for `fetch`, so no socket is opened.
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import {
  connect,
  holding,
  listed,
  LIVE,
  MODERN,
  notesServer,
  offering,
  open,
  V1,
  V2,
} from "./support.js";

const URI = "notes://a";

async function overHttp(kind, handlers) {
  const handler = createMcpHandler(() => notesServer(handlers));
  const headers = [];
  const fetch = (url, init) => {
    const request = new Request(url, init);
    headers.push(Object.fromEntries(request.headers));
    return handler.fetch(request);
  };
  const Transport = kind === V1 ? TransportV1 : StreamableHTTPClientTransport;
  const client = await connect(kind, new Transport(new URL("http://notes.test/mcp"), { fetch }));
  return { client, handler, headers };
}

test.each([V1, V2, MODERN])("tools and resources work over HTTP, through $sdk", async (kind) => {
  const { client } = await overHttp(kind, {
    ...holding({ [URI]: "one" }),
    ...offering([listed("notes.add")]),
  });
  const { session, texts } = await open(client, { resources: [{ uri: URI, ...LIVE }] });
  expect(await session.call("notes_add", {})).toEqual({ text: "notes.add", isError: false });
  expect(await texts()).toEqual([`Resource ${URI}:\none`]);
});

test("news of a change comes over HTTP", async () => {
  const notes = { [URI]: "one" };
  const { client, handler } = await overHttp(MODERN, holding(notes));
  const { texts } = await open(client, { resources: [{ uri: URI, ...LIVE }] });
  await texts();
  notes[URI] = "two";
  expect(await texts()).toEqual([`Resource ${URI}:\none`]);
  await new Promise((resolve) => {
    client.setNotificationHandler("notifications/resources/updated", resolve);
    handler.notify.resourceUpdated(URI);
  });
  expect(await texts()).toEqual([`Resource ${URI}:\ntwo`]);
});

test("an argument that the server wants in a header is put there", async () => {
  const properties = { region: { type: "string", "x-mcp-header": "Region" } };
  const tool = listed("run", { inputSchema: { type: "object", properties } });
  const { client, headers } = await overHttp(MODERN, offering([tool]));
  await (await open(client)).session.call("run", { region: "north" });
  expect(headers.at(-1)).toMatchObject({ "mcp-param-region": "north" });
});
