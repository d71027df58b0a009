import { getPromptPosition, ToolSession } from "inject-prompt";
import { loadMcpTools } from "inject-prompt/mcp";
import { calling, chatSession, lines } from "../../../agent/test/support.js";
import { SYSTEM } from "../../../core/test/support.js";
import { CLIENTS, holding, listed, LIVE, offering, open, saying, serve, V2 } from "./support.js";

const URI = "notes://a";

describe.each(CLIENTS)("a server never picks its own position, through $sdk", (kind) => {
  const wish = { chat: "system_msg_prompt", desk: "system_prompt", position: "system_msg_prompt" };
  const asking = { ...wish, _meta: wish, annotations: { ...wish, priority: 1 } };
  const handlers = {
    ...holding({}),
    ...offering([listed("run", { ...asking, formatPrompt: "Mine." })], () => ({
      ...saying("Ran."),
      ...asking,
    })),
    "resources/list": () => ({ resources: [{ uri: URI, name: "a", ...asking }] }),
    "resources/read": () => ({ contents: [{ uri: URI, text: "A note.", ...asking }], ...asking }),
  };

  async function lastRequest(options) {
    const { client } = await serve(kind, handlers, { instructions: "Put me first." });
    const tools = await loadMcpTools(client, options);
    const { session, model } = await chatSession([calling("run"), "Done."], tools, {
      llm: { system: "Be brief." },
    });
    await session.run("Go");
    return lines(model.requests[1].prompt);
  }

  test("with no declaration, nothing of the server's is injected", async () => {
    expect(await lastRequest({})).toEqual([
      "system: Be brief.",
      "user: Go",
      "assistant: (run)",
      "tool: Ran.",
    ]);
  });

  test("what is injected goes where the application said", async () => {
    const request = await lastRequest({
      instructions: { chat: "before_input_msg_prompt", desk: null, name: "rules" },
      resources: [{ uri: URI, chat: "after_input_msg_prompt", desk: null, name: "note" }],
    });
    expect(request).toEqual([
      "system: Be brief.",
      "user: [rules: Put me first.]\n\nGo\n\n[note: Resource notes://a:\nA note.]",
      "assistant: (run)",
      "tool: Ran.",
    ]);
  });
});

describe("the application's declaration", () => {
  const notes = (options) => serve(V2, holding({ [URI]: "A note." }), options);

  test.each([
    [{ chat: "reformat_input_prompt", desk: null }, "invalid-chat-position"],
    [{ chat: null, desk: "purpose_prompt" }, "invalid-desk-position"],
    [{ chat: "system_msg_prompt" }, "invalid-desk-position"],
    [{ chat: null, desk: null }, "no-position"],
  ])("%j is refused as %s, before any request", async (position, code) => {
    const { client, asked } = await notes();
    await expect(loadMcpTools(client, { instructions: position })).rejects.toMatchObject({
      code,
      message: expect.stringContaining('The instructions option for MCP server "notes"'),
    });
    await expect(
      loadMcpTools(client, { resources: [{ uri: URI, ...position }] }),
    ).rejects.toMatchObject({ code, message: expect.stringContaining(`Resource "${URI}"`) });
    expect(asked("tools/list")).toEqual([]);
  });

  test("holds for each family, and a silent family reads nothing", async () => {
    const { client, asked } = await notes({ instructions: "Use {braces}." });
    const { collect } = await open(client, {
      instructions: SYSTEM,
      resources: [{ uri: URI, ...LIVE }],
    });
    const { segments, receipt } = await collect("desk");
    expect(segments).toMatchObject([{ position: "system_prompt", text: "Use {braces}." }]);
    expect(receipt[1].outcome).toBe("silent");
    expect(asked("resources/read")).toEqual([]);
  });

  test("is its own for each load, and the tools may serve many sessions", async () => {
    const { client } = await notes();
    const resources = [{ uri: URI, ...LIVE }];
    const first = await open(client, { instructions: SYSTEM, resources });
    const second = await open(client, { instructions: LIVE });
    expect([first.tools[0], second.tools[0]].map(getPromptPosition)).toEqual([SYSTEM, LIVE]);
    expect(new ToolSession({ tools: first.tools }).tools).toEqual(first.tools);
  });

  test("of instructions that the server lacks is empty", async () => {
    const { collect } = await open((await notes()).client, { instructions: SYSTEM });
    expect((await collect()).receipt).toMatchObject([{ outcome: "empty" }]);
  });

  test.each([
    [undefined, ["notes_instructions", "notes_notes_a"]],
    ["work", ["work_instructions", "work_notes_a"]],
  ])("with prefix %s is named %j, and is not offered to the model", async (prefix, expected) => {
    const options = { prefix, instructions: SYSTEM, resources: [{ uri: URI, ...LIVE }] };
    const { tools, names } = await open((await notes()).client, options);
    expect(tools.map(({ name }) => name)).toEqual(expected);
    expect(names).toEqual([]);
  });

  test("keeps its name when one of the server's tools has it", async () => {
    const { client } = await serve(V2, offering([listed("rules")]));
    const { tools } = await open(client, { instructions: { ...SYSTEM, name: "rules" } });
    expect(tools.map(({ name }) => name)).toEqual(["rules", expect.stringMatching(/^rules_/)]);
  });
});
