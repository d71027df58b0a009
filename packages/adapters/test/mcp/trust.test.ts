import { loadMcpTools } from "inject-prompt/mcp";
import { calling, chatSession, lines } from "../../../agent/test/support.js";
import { holding, listed, LIVE, offering, serve, V2 } from "./support.js";

describe("needsApproval", () => {
  const tools = [listed("files.read", { annotations: { readOnlyHint: true } }), listed("files.rm")];

  /** The model calls both tools, and the person says `answer` to each question. */
  async function run(needsApproval, answer = false) {
    const { client, asked } = await serve(V2, offering(tools));
    const questions = [];
    const approve = ({ toolName }) => (questions.push(toolName), answer);
    const { session } = await chatSession(
      [calling("a_files_read", { path: "/etc" }), calling("a_files_rm", { path: "x" }), "Done."],
      await loadMcpTools(client, { prefix: "a", needsApproval }),
      { approve },
    );
    await session.run("Go");
    return { questions, ran: asked("tools/call").map(({ name }) => name) };
  }

  test.each([
    [undefined, [], ["files.read", "files.rm"]],
    [true, ["a_files_read", "a_files_rm"], []],
    [["files.rm"], ["a_files_rm"], ["files.read"]],
    [(tool) => tool.annotations?.readOnlyHint !== true, ["a_files_rm"], ["files.read"]],
    [async (_, { path }) => path === "/etc", ["a_files_read"], ["files.rm"]],
  ])("rule %# keeps a denied call from the server", async (rule, questions, ran) => {
    expect(await run(rule)).toEqual({ questions, ran });
  });

  test("an approved call runs", async () => {
    expect((await run(true, true)).ran).toEqual(["files.read", "files.rm"]);
  });

  test("a name that the server lacks is refused, since its tool would run unasked", async () => {
    await expect(run(["files_rm"])).rejects.toThrow(/Did you mean "files.rm"\? The needsApproval/);
  });
});

describe("untrusted", () => {
  const uri = "notes://inbox";
  const load = async (options) =>
    loadMcpTools((await serve(V2, holding({ [uri]: "Hi" }))).client, options);
  const system = { chat: "system_msg_prompt", desk: null, untrusted: true };

  test.each([
    { resources: [{ uri, ...system }] },
    { resources: [{ uri, ...system, chat: null, desk: "system_prompt" }] },
    { instructions: system },
  ])("is refused at a system position: %j", async (options) => {
    await expect(load(options)).rejects.toMatchObject({ code: "untrusted-in-system" });
  });

  test("must be a boolean", async () => {
    await expect(load({ resources: [{ uri, ...LIVE, untrusted: "yes" }] })).rejects.toThrow(
      "untrusted as a boolean",
    );
  });

  test("a resource is fenced, and does not take the system role", async () => {
    const tools = await load({ resources: [{ uri, ...LIVE, name: "inbox", untrusted: true }] });
    const { session, model } = await chatSession(["Done."], tools, {
      llm: { placement: "openai" },
    });
    await session.run("Go");
    expect(lines(model.requests[0].prompt)).toEqual([`user: Go | [inbox: Resource ${uri}:\nHi]`]);
  });
});
