import { projectWithBuiltPackage } from "../test/support/built-package.js";
import { writeFiles } from "../test/support/scratch.js";
import { baselineIn } from "./support/project.js";
import { RUNTIMES } from "./support/runtimes.js";

const cwd = projectWithBuiltPackage();

const mainWith = (saved: object) => `
  import { createPromptContext, defineTool, recordTrace, ToolSession } from "inject-prompt";
  import { Memory } from "./memory.ts";
  import { requestsOf } from "./program.ts";

  export default async function () {
    console.log(JSON.stringify({ requests: await requestsOf(Memory, ${JSON.stringify(saved)}) }));

    const broken = defineTool({
      name: "broken",
      description: "Fails.",
      position: { chat: "system_msg_prompt", desk: null },
      formatPrompt() { throw new Error("Out of tea."); },
    });
    await new ToolSession({ tools: [broken] }).collect("chat", createPromptContext({ input: "Hi" }));

    try {
      recordTrace("trace.jsonl");
    } catch (error) {
      console.log(JSON.stringify({ refusal: error.message }));
    }
  }`;

let onNode;
beforeAll(async () => {
  onNode = await baselineIn(cwd);
  writeFiles(cwd, { "main.ts": mainWith(onNode.saved) });
});

test("on Node, the requests hold each tool's segment", () => {
  const { agent, resumed, sdk } = onNode.requests;
  expect([agent.length, resumed.length, sdk.length]).toEqual([2, 1, 2]);
  for (const request of [agent[1], resumed[0], sdk[1]]) {
    expect(request).toMatch(/<context-\w+ [^>]*>\\nÉcran/);
    expect(request).toContain('"data":"iVBORw0KGgr7/w=="');
    expect(request).toContain("Last: SAVED.");
  }
  expect(JSON.stringify(JSON.parse(sdk[1]).system)).toContain("爱喝茶 🍵");
});

describe.each(Object.entries(RUNTIMES))("%s", (name, runtime) => {
  let printed;
  beforeAll(async () => {
    const lines = await runtime(cwd);
    printed = lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
  });

  test("sends Node's requests byte for byte, from a session that Node saved too", () => {
    expect(printed.find((it) => it.requests)?.requests).toEqual(onNode.requests);
  });

  test("logs a tool's failure", () => {
    const entries = printed.filter((it) => it.level);
    expect(entries).toMatchObject([{ level: "error", tool: "broken" }]);
    expect(JSON.stringify(entries)).toContain("Out of tea.");
  });

  if (/without Node|Chromium/.test(name)) {
    test("says that recordTrace needs Node", () => {
      expect(printed.find((it) => it.refusal)?.refusal).toMatch(/^recordTrace needs Node/);
    });
  }
});
