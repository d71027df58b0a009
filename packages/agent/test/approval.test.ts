import { jest } from "@jest/globals";
import { MultimodalPrompt, ToolSession } from "inject-prompt";
import { Agent, ChatLLM, DeskLLM } from "inject-prompt/agent";
import { scriptedModel } from "inject-prompt/testing";
import { z } from "zod";
import { callable, fail, injecting, memoryLogger } from "../../core/test/support.js";
import { calling, chatSession, lines } from "./support.js";

function deployTool(needsApproval: unknown = ({ env }) => env === "prod") {
  const execute = jest.fn(({ env }) => `deployed to ${env}`);
  const paramsSchema = z.object({ env: z.string().toLowerCase().default("prod") });
  return { execute, tool: callable("deploy", execute, { paramsSchema, needsApproval }) };
}

describe("a call that needs approval", () => {
  test.each([{}, { env: "PROD" }])("is asked about with parsed arguments (%j)", async (input) => {
    const approve = jest.fn(async () => true);
    const { session } = await chatSession(
      [calling("deploy", input), "Done."],
      [deployTool().tool],
      { approve },
    );
    await session.run("Go");

    expect(approve.mock.calls).toMatchObject([[{ toolName: "deploy", input: { env: "prod" } }]]);
    expect(lines(session.history)[2]).toBe("tool: deployed to prod");
  });

  test.each([undefined, () => false, () => "yes"])(
    "is denied when approve is %s",
    async (approve) => {
      const { tool, execute } = deployTool();
      const { session } = await chatSession([calling("deploy"), "Done."], [tool], { approve });
      await session.run("Go");

      expect(execute).not.toHaveBeenCalled();
      expect(lines(session.history)[2]).toContain("not approved");
    },
  );

  test("is decided by the run's callback before the agent's", async () => {
    const { tool, execute } = deployTool(true);
    const { session } = await chatSession([calling("deploy"), "Done."], [tool], {
      approve: () => true,
    });
    await session.run("Go", { approve: () => false });

    expect(execute).not.toHaveBeenCalled();
  });

  test("includes one whose rule throws, in a session's own call too", async () => {
    const { tool, execute } = deployTool(fail(new Error("Boom")));
    const logger = memoryLogger();
    const session = new ToolSession({ tools: [tool], logger });

    expect(await session.call("deploy", { env: "test" })).toMatchObject({ isError: true });
    expect(execute).not.toHaveBeenCalled();
    expect(logger.entries).toMatchObject([{ level: "error", tool: "deploy" }]);
    expect((await session.call("deploy", {}, { approve: () => true })).text).toBe(
      "deployed to prod",
    );
  });
});

test.each([ChatLLM, DeskLLM])("the SDK's toolApproval setting is refused (%#)", (LLM) => {
  const settings = { toolApproval: { rm: "denied" } };
  expect(() => new LLM({ model: scriptedModel([]), settings })).toThrow("needsApproval");
});

test("a history on the provider's server is refused", async () => {
  const settings = { providerOptions: { openai: { previousResponseId: "1" } } };
  const { session } = await chatSession(["Done."], [injecting("hint", () => "Hi.")], {
    llm: { settings },
  });
  await expect(session.run("Go")).rejects.toThrow("segments would pile up");
});

test("each unknown option gets one warning, with the nearest name", async () => {
  const logger = memoryLogger();
  const llm = () => new ChatLLM({ model: scriptedModel([]), sytem: "Be brief." });
  const agent = new Agent({ llm, logger, maxStep: 3 });
  await agent.createSession();
  await agent.createSession();
  new ToolSession({ tools: [], logger, budgett: {} });

  expect(logger.entries.map(({ message }) => /Did you mean "(\w+)"/.exec(message)?.[1])).toEqual([
    "maxSteps",
    "system",
    "budget",
  ]);
});

test.each([
  ["anthropic", /iVBORw0KGgo=/],
  ["openai.chat", /image\/png, not shown/],
])("a result's image goes only where the API takes it (%s)", async (provider, sent) => {
  const parts = [{ type: "image", image: "data:image/png;base64,iVBORw0KGgo=" }];
  const model = scriptedModel([calling("look"), "Done."], { provider, modelId: "any" });
  const tools = () => [callable("look", () => new MultimodalPrompt({ parts }))];
  await (await new Agent({ llm: new ChatLLM({ model }), tools }).createSession()).run("Go");

  expect(JSON.stringify(model.requests[1].prompt.at(-1))).toMatch(sent);
});
