import { jest } from "@jest/globals";
import { ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { RequiredToolError } from "inject-prompt";
import { fail } from "../../../core/test/support.js";
import {
  CLIENTS,
  delivered,
  hanging,
  holding,
  listed,
  LIVE,
  MODERN,
  offering,
  open,
  serve,
  V1,
  V2,
} from "./support.js";

const A = "notes://a";
const B = "notes://b";
const ONLY_A = { resources: [{ uri: A, name: "a", ...LIVE }] };

const shown = (text, uri = A) => `Resource ${uri}:\n${text}`;

async function announce(server, uri) {
  await server.sendResourceUpdated({ uri });
  await delivered();
}

afterEach(() => jest.restoreAllMocks());

describe.each(CLIENTS)("a resource, through $sdk", (kind) => {
  test("is read once, and again when the server says that it changed", async () => {
    const notes = { [A]: "one", [B]: "{still}" };
    const { client, server, asked } = await serve(kind, holding(notes));
    const { texts } = await open(client, { resources: [A, B].map((uri) => ({ uri, ...LIVE })) });
    expect(asked("resources/read")).toEqual([]);

    await texts();
    notes[A] = "two";
    expect(await texts()).toEqual([shown("one"), shown("{still}", B)]);
    await announce(server, A);
    expect(await texts()).toEqual([shown("two"), shown("{still}", B)]);
    expect(asked("resources/read").map(({ uri }) => uri)).toEqual([A, B, A]);
  });

  test("is read once for all the sessions and loads of a connection", async () => {
    const { client, asked } = await serve(kind, holding({ [A]: "one" }));
    for (let load = 0; load < 3; load++) {
      expect(await (await open(client, ONLY_A)).texts()).toEqual([shown("one")]);
    }
    expect(asked("resources/read")).toHaveLength(1);
  });

  test("is read before every call if the server has no subscriptions", async () => {
    let reads = 0;
    const read = () => ({ contents: [{ uri: A, text: `read ${++reads}` }], ttlMs: 600_000 });
    const capabilities = { resources: {} };
    const { client } = await serve(kind, { "resources/read": read }, { capabilities });
    const { texts } = await open(client, ONLY_A);
    expect([...(await texts()), ...(await texts())]).toEqual([shown("read 1"), shown("read 2")]);
  });

  test("is read before every call if the server refuses to watch it", async () => {
    const notes = { [A]: "one" };
    const handlers = { ...holding(notes), "resources/subscribe": fail(new Error("No")) };
    const { client } = await serve(kind, handlers, { maxSubscriptions: 0 });
    const { texts, logs } = await open(client, ONLY_A);
    await texts();
    notes[A] = "two";
    expect(await texts()).toEqual([shown("two")]);
    expect(logs()).toEqual([expect.stringContaining(`failed to watch "${A}"`)]);
  });

  test("is not kept if it changed while it was being read", async () => {
    let reads = 0;
    const { client, server } = await serve(kind, {
      ...holding({}),
      "resources/read": async () => {
        if (++reads === 1) await announce(server, A);
        return { contents: [{ uri: A, text: `read ${reads}` }] };
      },
    });
    const { texts } = await open(client, ONLY_A);
    await texts();
    expect(await texts()).toEqual([shown("read 2")]);
  });

  test("is read again after a call that may have changed it, even with no news", async () => {
    const notes = { [A]: "one" };
    const tools = [listed("look", { annotations: { readOnlyHint: true } }), listed("edit")];
    const { client } = await serve(kind, { ...holding(notes), ...offering(tools) });
    const { session, texts } = await open(client, ONLY_A);
    await texts();
    notes[A] = "two";
    await session.call("look", {});
    expect(await texts()).toEqual([shown("one")]);
    await session.call("edit", {});
    expect(await texts()).toEqual([shown("two")]);
  });

  test("that is missing fails alone, and comes once it exists", async () => {
    const notes = { [B]: "here" };
    const { client } = await serve(kind, holding(notes));
    const resources = [A, B].map((uri) => ({ uri, ...LIVE }));
    const { collect, texts } = await open(client, { resources });
    expect((await collect()).receipt).toMatchObject([
      { outcome: "failed", error: expect.stringMatching(/read "notes:\/\/a": .*No such note/) },
      { outcome: "injected" },
    ]);
    notes[A] = "new";
    expect(await texts()).toEqual([shown("new"), shown("here", B)]);
  });

  test("that is too slow times out, and its read is cancelled", async () => {
    const slow = hanging();
    const { client } = await serve(kind, { ...holding({}), "resources/read": slow.handler });
    const { collect } = await open(client, ONLY_A, { prepareTimeoutMs: 300 });
    expect((await collect()).receipt).toMatchObject([{ tool: "a", outcome: "timed-out" }]);
    await slow.cancelled;
  });

  test("is not shown from a copy once the server has gone", async () => {
    const { client, far } = await serve(kind, holding({ [A]: "one" }));
    const { collect } = await open(client, ONLY_A);
    const strict = await open(client, ONLY_A, { policy: { a: { required: true } } });
    await collect();
    await far.close();
    expect((await collect()).receipt).toMatchObject([{ outcome: "failed" }]);
    await expect(strict.collect()).rejects.toThrow(RequiredToolError);
  });
});

describe("the copy of a resource", () => {
  const laterBy = (ms) => () => jest.spyOn(Date, "now").mockReturnValue(Date.now() + ms);

  test.each([
    ["a part of it changes", (server) => announce(server, `${A}/page/2`)],
    ["a URI that nobody asked for changes", (server) => announce(server, "NOTES://A")],
    ["the list of resources changes", (server) => server.sendResourceListChanged()],
    ["it is a minute old", laterBy(60_000)],
  ])("is dropped when %s", async (_when, happen) => {
    const notes = { [A]: "one" };
    const { client, server } = await serve(V2, holding(notes));
    const { texts } = await open(client, ONLY_A);
    await texts();
    notes[A] = "two";
    await happen(server);
    expect(await texts()).toEqual([shown("two")]);
  });

  test("is dropped when the server ends the subscription", async () => {
    const notes = { [A]: "one" };
    const { client, far } = await serve(MODERN, holding(notes));
    const sent = jest.spyOn(client.transport, "send");
    const { texts } = await open(client, ONLY_A);
    await texts();
    notes[A] = "two";
    const [{ id }] = sent.mock.calls.find(([{ method }]) => method === "subscriptions/listen");
    await far.send({
      jsonrpc: "2.0",
      method: "notifications/cancelled",
      params: { requestId: id },
    });
    await delivered();
    expect(await texts()).toEqual([shown("two")]);
  });
});

test("a subscription that hangs costs one model call its segment", async () => {
  const handlers = { ...holding({ [A]: "one" }), "resources/subscribe": hanging().handler };
  const { client } = await serve(V2, handlers);
  const hurried = await open(client, ONLY_A, { prepareTimeoutMs: 20 });
  expect(await hurried.texts()).toEqual([]);
  expect(await (await open(client, ONLY_A)).texts()).toEqual([shown("one")]);
});

test.each([
  [V1.sdk, V1, ResourceUpdatedNotificationSchema],
  [V2.sdk, V2, "notifications/resources/updated"],
])("the application's own handlers on %s still run", async (_sdk, kind, notification) => {
  const { client, server, far } = await serve(kind, holding({ [A]: "one" }));
  const heard = [];
  client.setNotificationHandler(notification, ({ params }) => void heard.push(params.uri));
  client.onclose = () => heard.push("closed");
  await (await open(client, ONLY_A)).texts();
  await announce(server, A);
  await far.close();
  expect(heard).toEqual([A, "closed"]);
});

describe("a resource's contents", () => {
  const PNG = btoa("\x89PNG\r\n\x1a\n");

  async function collectFrom(...contents) {
    const read = () => ({ contents: contents.map((item) => ({ uri: A, ...item })) });
    const { client } = await serve(V2, { ...holding({}), "resources/read": read });
    return (await open(client, ONLY_A)).collect();
  }

  test.each([
    [{ blob: Buffer.from("naïve 文本").toString("base64") }, "naïve 文本"],
    [
      { blob: btoa("%PDF\0"), mimeType: "application/pdf" },
      "[5 bytes of application/pdf, not shown]",
    ],
    [{ blob: btoa("\xff\x00"), mimeType: "image/png" }, "[2 bytes of image/png, not shown]"],
  ])("%j is shown as %s", async (item, text) => {
    expect((await collectFrom(item)).segments).toMatchObject([{ text: shown(text) }]);
  });

  test("an image is injected as an image", async () => {
    const { segments } = await collectFrom({ blob: PNG });
    expect(segments[0].parts).toEqual([
      { type: "text", text: `Resource ${A}:` },
      { type: "image", image: `data:image/png;base64,${PNG}`, mediaType: "image/png" },
    ]);
  });

  test("nothing is injected for an empty one", async () => {
    expect((await collectFrom({ text: "" })).receipt).toMatchObject([{ outcome: "empty" }]);
  });
});
