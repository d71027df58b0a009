import { generateText } from "ai";
import { MultimodalPrompt, RequiredToolError, ToolSession } from "inject-prompt";
import { Agent, ChatLLM } from "inject-prompt/agent";
import { withToolSession } from "inject-prompt/ai-sdk";
import { AFTER, LAST, note, PNG } from "./harness.js";
import { blocksOf, textOf } from "./server/transcript.js";
import { connect } from "./targets.js";

const ADDRESS = "https://images.example/screen.png?signature=secret";
const INLINE_ONLY = [
  "Claude on Vertex",
  "Claude on Bedrock InvokeModel",
  "Claude on Bedrock Converse",
];

// On an edge runtime, the SDK downloads with the global fetch. On Node it has a client of its own,
// which would find no host here.
const dns = process.getBuiltinModule("node:dns");
const real = { fetch: globalThis.fetch, lookup: dns.lookup };
let asked, answer;
beforeEach(() => {
  asked = [];
  answer = () => new Response(Buffer.from(PNG, "base64"));
  globalThis.EdgeRuntime = "test";
  globalThis.fetch = async (url) => (asked.push(String(url)), answer());
  dns.lookup = (...args) => args.at(-1)(new Error("The tests are offline."));
});
afterEach(() => {
  delete globalThis.EdgeRuntime;
  globalThis.fetch = real.fetch;
  dns.lookup = real.lookup;
});

const HOSTS = {
  "the agent": async (model, tools, { download, ...options }) => {
    const llm = new ChatLLM({ model, settings: { experimental_download: download } });
    const agent = new Agent({ llm, tools: () => tools, ...options });
    await (await agent.createSession()).run("Look");
  },
  "the AI SDK adapter": async (model, tools, { download, ...options }) => {
    const session = new ToolSession({ tools, ...options });
    await generateText({ ...withToolSession(session, { model, download }), prompt: "Look" });
  },
};

describe.each(Object.keys(HOSTS))("in %s, a segment's image URL", (host) => {
  async function send(target, image = ADDRESS, options = {}) {
    const { server, model } = connect(target);
    const tools = [
      note("screen", AFTER, new MultimodalPrompt({ parts: [{ type: "image", image }] })),
      note("clock", LAST, "It is noon."),
    ];
    const [logged, rows] = [[], []];
    const logger = { warn: () => {}, error: (message) => logged.push(message) };
    const onReceipt = (receipt) => rows.push(...receipt.tools);
    await HOSTS[host](model, tools, { logger, onReceipt, ...options });
    const images = blocksOf(server.last).filter(({ type }) => type === "image");
    return { server, images, logged, rows };
  }

  test.each(INLINE_ONLY)("reaches %s as bytes", async (target) => {
    const { server, images } = await send(target);
    expect([asked, images.length]).toEqual([[ADDRESS], 1]);
    expect(server.bodies[0]).toContain(PNG);
  });

  test("is left to a provider that takes URLs", async () => {
    const { server } = await send("Claude Opus 5.5");
    expect(server.bodies[0]).toContain(ADDRESS);
    expect(asked).toEqual([]);
  });

  test.each([
    ["is missing", () => new Response(null, { status: 404 }), /404/],
    ["is no image", () => Response.json({}), /application\/json/],
  ])("that %s fails its tool alone", async (_, response, reason) => {
    answer = response;
    const { server, images, logged, rows } = await send("Claude on Vertex");
    expect(images).toEqual([]);
    expect(textOf(server.last)).toContain("It is noon.");
    expect(rows[0]).toMatchObject({ outcome: "failed", error: expect.stringMatching(reason) });
    expect(logged).toEqual([expect.stringContaining('"screen"')]);
    expect(JSON.stringify([logged, rows])).not.toContain("secret");
  });

  test.each([
    ["Claude on Vertex", false],
    ["Claude Opus 5.5", true],
  ])("goes to the application's own download function, for %s", async (target, isSupported) => {
    const given = [];
    const download = async (files) => {
      given.push(...files.map((file) => [file.url.href, file.isUrlSupportedByModel]));
      const file = { data: Buffer.from(PNG, "base64"), mediaType: undefined };
      return files.map(({ isUrlSupportedByModel }) => (isUrlSupportedByModel ? null : file));
    };
    const { server } = await send(target, ADDRESS, { download });
    expect([given[0], asked]).toEqual([[ADDRESS, isSupported], []]);
    expect(server.bodies[0]).toContain(isSupported ? ADDRESS : PNG);
  });

  test("is not fetched from a private address", async () => {
    const { rows } = await send("Claude on Vertex", "http://127.0.0.1:9/screen.png");
    expect([asked, rows[0].outcome]).toEqual([[], "failed"]);
  });

  test("that fails stops the call if its tool is required", async () => {
    answer = () => new Response(null, { status: 404 });
    const sending = send("Claude on Vertex", ADDRESS, { policy: { screen: { required: true } } });
    await expect(sending).rejects.toThrow(RequiredToolError);
  });
});
