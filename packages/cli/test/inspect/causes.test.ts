import { type CallReceipt, recordTrace } from "inject-prompt";
import { Agent, ChatLLM, DeskLLM } from "inject-prompt/agent";
import { scriptedModel } from "inject-prompt/testing";
import { runExample } from "../../../../examples/test/support.js";
import { at, calling } from "../../../agent/test/support.js";
import { callable, fail, injecting, memoryLogger } from "../../../core/test/support.js";
import { runCli } from "../run-cli.js";
import { describeInChromium, open, pane } from "./browser.js";
import { newPath } from "./traces.js";

const summaryOf = async (trace: string) => (await runCli(["inspect", trace])).stdout;

/** The summary's causes of cache misses, without their counts. */
const missesIn = (summary: string) =>
  [...(/cache misses\n((?: {2}.*\n)+)/.exec(summary)?.[1] ?? "").matchAll(/ {2}(.*) \(\d/g)].map(
    ([, cause]) => cause,
  );

const constant = (name = "constant", position = "system_msg_prompt") =>
  injecting(name, () => `The text of ${name}.`, at(position));

/** What differs between a session's two turns, each of which is one call. */
interface Turn {
  readonly tools?: () => unknown[];
  readonly llm?: object;
  readonly activeTools?: () => string[];
  /** Changes the saved history before the second turn. */
  readonly edit?: (history: { content: unknown }[]) => void;
}

/** As on a stateless server: each turn has a new agent and recorder, and a restored session. */
async function twoRestoredTurns(turnOf: (isSecond: boolean) => Turn) {
  const trace = newPath();
  let saved;
  for (const isSecond of [false, true]) {
    const { llm, edit, ...options } = turnOf(isSecond);
    const agent = new Agent({
      llm: new ChatLLM({ model: scriptedModel(["Yes."]), ...llm }),
      onReceipt: recordTrace(trace),
      logger: memoryLogger(),
      ...options,
    });
    if (saved) edit?.(saved.history);
    const session = await (saved ? agent.resume(saved) : agent.createSession());
    await session.run(isSecond ? "And socks?" : "Do you have shoes in size 42?");
    saved = JSON.parse(JSON.stringify(session.save()));
  }
  return trace;
}

const look = (description = "Looks.") => callable("look", () => "seen", { description });
const saying = (text: string | null) => [constant(), injecting("notes", () => text), constant("z")];

const EDITED: Turn = { edit: ([first]) => (first.content = "Do you have shoes in size 43?") };

const CAUSES: [string, (isSecond: boolean) => Turn][] = [
  ["notes changed its text", (late) => ({ tools: () => saying(late ? "Oat milk." : "Milk.") })],
  ["notes added its text", (late) => ({ tools: () => saying(late ? "Milk." : null) })],
  ["notes no longer sent its text", (late) => ({ tools: () => saying(late ? null : "Milk.") })],
  [
    "notes was reordered; its lines are the same",
    (late) => ({ tools: () => saying(late ? "b\na" : "a\nb") }),
  ],
  [
    "a was reordered among the segments; its text is the same",
    (late) => ({ tools: () => (late ? ["b", "a"] : ["a", "b"]).map((name) => constant(name)) }),
  ],
  ...["before_input", "after_input", "after_intermediate"].map((position) => [
    `${position} moved; its text is the same`,
    () => ({ tools: () => [constant(), constant(position, `${position}_msg_prompt`)] }),
  ]),
  [
    "the application's system_msg_prompt appeared",
    (late) => ({ tools: () => [constant()], llm: { system: () => (late ? "Be brief." : "") } }),
  ],
  [
    "the application's system prompt changed",
    (late) => ({ tools: () => [constant()], llm: { system: late ? "Be brief." : "Be kind." } }),
  ],
  ["the history was edited", () => ({ ...EDITED, tools: () => [constant()] })],
  [
    "the tool definitions changed: look removed",
    (late) => ({
      tools: () => [constant(), look()],
      activeTools: () => ["constant", ...(late ? [] : ["look"])],
    }),
  ],
  [
    "the tool definitions changed: look changed",
    (late) => ({ tools: () => [look(late ? "Looks hard." : undefined)] }),
  ],
];

describe.each(["portable", "openai"])("in a restored session, under %s placement", (placement) => {
  const causesOf = async (turnOf: (isSecond: boolean) => Turn) => {
    const trace = await twoRestoredTurns((isSecond) => {
      const turn = turnOf(isSecond);
      return { ...turn, llm: { placement, ...turn.llm } };
    });
    return missesIn(await summaryOf(trace));
  };

  test.each(CAUSES)("the summary says: %s", async (cause, turnOf) => {
    expect(await causesOf(turnOf)).toEqual([cause]);
  });

  test("a request that only grows has no miss", async () => {
    expect(await causesOf(() => ({ tools: () => [constant(), look()] }))).toEqual([]);
  });
});

test.each<[string, (isSecond: boolean) => Turn]>([
  ["the application's system prompt changed", (late) => ({ llm: { system: late ? "A" : "B" } })],
  ["the history was edited", () => EDITED],
])("when append delivery starts afresh, the summary says why: %s", async (cause, turnOf) => {
  const trace = await twoRestoredTurns((late) => {
    const turn = turnOf(late);
    return { ...turn, tools: () => saying(`${late}`), llm: { ...turn.llm, delivery: "append" } };
  });
  expect(missesIn(await summaryOf(trace))).toEqual([cause]);
});

/** One turn in one process. */
async function oneTurn(replies, tools, { llm = {}, LLM = ChatLLM, ...options } = {}) {
  const [trace, receipts] = [newPath(), [] as CallReceipt[]];
  const record = recordTrace(trace);
  const agent = new Agent({
    llm: new LLM({ model: scriptedModel(replies), ...llm }),
    tools: () => tools,
    logger: memoryLogger(),
    onReceipt: (receipt) => (receipts.push(receipt), record(receipt)),
    ...options,
  });
  await (await agent.createSession()).run("Hello");
  return { trace, receipts };
}

const TWO_CALLS = [calling("look"), "Done."];
const turningOff = { activeTools: ({ step }) => (step ? ["constant"] : undefined) };

describe("a receipt names no tool, and a miss at the start", () => {
  test.each([
    [
      "when the system function's text appears",
      { llm: { system: ({ step }) => (step ? "Hi." : "") } },
    ],
    ["when a callable tool is turned off", turningOff],
  ])("%s", async (_, options) => {
    const { receipts } = await oneTurn(TWO_CALLS, [constant(), look()], options);
    expect(receipts[1].firstDifference).toEqual({ message: 0, block: 0, tool: null });
  });
});

test("a desk model's prompt misses at the tool definitions too", async () => {
  const tools = [look(), callable("other", () => "")];
  const options = { LLM: DeskLLM, activeTools: ({ step }) => (step ? ["look"] : undefined) };
  const reply = '<tool_call>{"name":"look","arguments":{}}</tool_call>';
  const { trace } = await oneTurn([reply, "Done."], tools, options);
  expect(missesIn(await summaryOf(trace))).toEqual(["the tool definitions changed: other removed"]);
});

describe("in a desk prompt, the tool is named, and not the heading of its section", () => {
  const reply = '<tool_call>{"name":"look","arguments":{}}</tool_call>';
  test.each([
    ["screen moved; its text is the same", "current_desk_screenshot_prompt", ["A", "A"]],
    ["screen moved; its text changed too", "current_desk_screenshot_prompt", ["A", "B"]],
    ["screen added its text", "instruction_prompt", [null, "A"]],
    ["screen no longer sent its text", "instruction_prompt", ["A", null]],
    ["screen changed its text", "instruction_prompt", ["A", "B"]],
  ])("%s", async (cause, desk, texts) => {
    const screen = injecting("screen", ({ step }) => texts[step], at(null, desk));
    const { trace, receipts } = await oneTurn([reply, "Done."], [look(), screen], { LLM: DeskLLM });
    expect(missesIn(await summaryOf(trace))).toEqual([cause]);
    expect(receipts[1].firstDifference?.tool).toBe("screen");
  });
});

test("a hook that returns only white space is empty", async () => {
  const { trace } = await oneTurn(["Hi."], [injecting("blank", () => " \n\t")]);
  expect(await summaryOf(trace)).toMatch(/^blank .* 1 empty$/m);
});

test.each([
  [new Error(), "Error with no message"],
  [{ code: 503 }, "An object with code 503"],
  [new AggregateError([new Error("no route")]), "AggregateError with no message (no route)"],
  [new TypeError("fetch failed", { cause: new Error("refused") }), "fetch failed (refused)"],
])("thrown value %# is shown by its name, code or cause", async (thrown, reason) => {
  const { trace } = await oneTurn(["Hi."], [injecting("broken", fail(thrown))]);
  expect(await summaryOf(trace)).toContain(`broken failed (1 call, #1): ${reason}\n`);
});

describeInChromium("the page", () => {
  test("says that time_zone moved in five questions to the chat example", async () => {
    const trace = newPath();
    const topics = ["a position", "a budget", "a receipt", "a trace", "a locale"];
    const stdin = topics.map((topic) => `What is ${topic}?\n`).join("");
    await runExample("chat", ["-i", "-q", "--trace", trace], { stdin });
    const summary = await summaryOf(trace);
    // The tool tells the time, so its text does change if a minute ends during the run.
    const moved = /time_zone moved; its text is the same \([34] calls, first #(\d)\)/;
    expect(summary).toMatch(moved);

    const changes = pane(await open(trace, moved.exec(summary)![1]), "Changes");
    expect(await changes.innerText()).toContain("time_zone moved; its text is the same.");
    expect(await changes.locator(".diff").count()).toBe(0);
    await changes.getByRole("button", { name: /not the cause/ }).click();
    expect(await changes.locator(".name").allTextContents()).toContain("search_docs");
  });

  test("marks the word that was edited in the history of a restored session", async () => {
    const changes = pane(await open(await twoRestoredTurns(() => EDITED), 2), "Changes");
    expect(await changes.innerText()).toContain("the history was edited");
    expect(await changes.locator("mark").allTextContents()).toEqual(["42", "43"]);
  });

  test("shows a miss at the tool definitions", async () => {
    const page = await open((await oneTurn(TWO_CALLS, [constant(), look()], turningOff)).trace, 2);
    expect(await pane(page, "Changes").innerText()).toContain(
      "misses from the start: the tool definitions changed: look removed.",
    );
    expect(await page.locator(".divider + .piece h3").textContent()).toBe("1 system");
  });

  test("labels reformatInput as the application's, and a note as the tool's", async () => {
    const noting = callable("look", (_args, { appendNote }) => (appendNote("It is dark."), "seen"));
    const llm = { reformatInput: ({ inputText }) => `Answer this: ${inputText}` };
    const { trace, receipts } = await oneTurn(TWO_CALLS, [noting], { llm });
    expect(receipts[1].request.flatMap(({ blocks }) => blocks)).toEqual([
      { source: "application", position: "reformat_input_prompt", text: "Answer this: Hello" },
      { source: "intermediate", text: "[call look] {}" },
      { source: "intermediate", text: "[result of look] seen" },
      { source: "intermediate", tool: "look", text: expect.stringContaining("\nIt is dark.\n") },
    ]);
    const page = await open(trace, 2);
    const labelsOf = (text: string) =>
      page.locator(`.block:has-text("${text}") > .row > :not(.push)`).allTextContents();
    expect(await labelsOf("Answer this")).toEqual([
      "application, in place of the input",
      "reformat_input_prompt",
    ]);
    expect(await labelsOf("It is dark.")).toEqual(["look", "note"]);
  });
});
