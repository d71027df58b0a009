import { generateText } from "ai";
import { MultimodalPrompt, RequiredToolError, ToolSession } from "inject-prompt";
import { withToolSession } from "inject-prompt/ai-sdk";
import { AFTER, note, open, PNG } from "./harness.js";
import { textOf } from "./server/transcript.js";
import { connect, SETTINGS } from "./targets.js";

const IMAGE_URL = "https://images.invalid/screen.png?signature=secret";

const screen = (image = IMAGE_URL) =>
  note("screen", AFTER, new MultimodalPrompt({ parts: ["The screen:", { type: "image", image }] }));

// The SDK downloads with the global `fetch` once that has been replaced, so nothing leaves the test.
const realFetch = globalThis.fetch;
let downloads;
let respond;
beforeEach(() => {
  downloads = [];
  respond = () => new Response(Buffer.from(PNG, "base64"));
  globalThis.fetch = async (url) => (downloads.push(String(url)), respond());
});
afterEach(() => void (globalThis.fetch = realFetch));

async function generate(target, tools, options = {}) {
  const { server, model } = connect(target);
  const [receipts, errors] = [[], []];
  const logger = { warn() {}, error: (message) => errors.push(message) };
  const session = new ToolSession({
    tools,
    logger,
    onReceipt: (it) => receipts.push(it),
    ...options,
  });
  await generateText({ ...withToolSession(session, { model }), prompt: "Hi" });
  return { server, rows: receipts[0].tools, errors };
}

const INLINE_ONLY = [
  "Claude on Vertex",
  "Claude on Bedrock InvokeModel",
  "Claude on Bedrock Converse",
];

test.each(INLINE_ONLY)(
  "%s gets the image's bytes, from the adapter and the agent",
  async (target) => {
    const agent = await open(target, [screen()]);
    await agent.session.run("Hi");
    const adapter = await generate(target, [screen()]);
    for (const { server } of [agent, adapter]) expect(server.bodies[0]).toContain(PNG);
    expect(downloads).toEqual([IMAGE_URL, IMAGE_URL]);
  },
);

test("the Vertex server refuses a URL", async () => {
  const { server } = connect("Claude on Vertex");
  const content = [{ type: "image", source: { type: "url", url: IMAGE_URL } }];
  await server.fetch(SETTINGS.baseURL, {
    body: JSON.stringify({ messages: [{ role: "user", content }] }),
  });
  expect(server.refusals).toEqual(["an image must be inline"]);
});

test("a model that takes URLs gets the URL, and nothing is downloaded", async () => {
  const { server } = await generate("Claude Sonnet 4.5", [screen()]);
  expect(server.bodies[0]).toContain(IMAGE_URL);
  expect(downloads).toEqual([]);
});

test.each([
  ["is missing", () => new Response("", { status: 404 }), /404/],
  ["is a web page", () => new Response("<html>"), /text\/plain, and no known image/],
])("a tool whose image %s fails alone", async (_, response, reason) => {
  respond = response;
  const tools = [screen(), note("other", AFTER, "Still here.")];
  const { server, rows, errors } = await generate("Claude on Vertex", tools);
  expect(textOf(server.last)).toContain("Still here.");
  expect(textOf(server.last)).not.toContain("The screen");
  expect(rows).toMatchObject([
    { outcome: "failed", error: expect.stringMatching(reason) },
    { outcome: "injected" },
  ]);
  expect(errors).toEqual([expect.stringContaining('"screen"')]);
  expect(errors[0]).not.toContain("secret");
});

test("the SDK's guard applies: a loopback address is not fetched", async () => {
  const { rows } = await generate("Claude on Vertex", [screen(`${SETTINGS.baseURL}/a.png`)]);
  expect([rows[0].outcome, downloads]).toEqual(["failed", []]);
});

test("a required tool whose image is missing fails the call", async () => {
  respond = () => new Response("", { status: 404 });
  const policy = { screen: { required: true } };
  await expect(generate("Claude on Vertex", [screen()], { policy })).rejects.toThrow(
    RequiredToolError,
  );
});
