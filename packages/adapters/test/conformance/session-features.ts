import { jest } from "@jest/globals";
import { MultimodalPrompt, RequiredToolError } from "inject-prompt";
import { callable, fail, injecting } from "../../../core/test/support.js";
import { at, calling, everyPosition, type Host, outcomesOf, sessionOf } from "./host.js";

const ping = () => callable("ping", () => "pong");
const TWO_TURNS = [calling("ping"), "One.", calling("ping"), "Two."];
const PNG = "iVBORw0KGgo=";

/** Prefetch, budgets, receipts, placement and delivery work as they do in the agent. */
export function sessionFeatures(host: Host): void {
  async function twoTurns(session, options = {}) {
    const chat = host.open({ session, replies: TWO_TURNS, options });
    await chat.turn("Q1");
    await chat.turn("Q2");
    return chat;
  }

  test("prepare runs once a turn, before its first call", async () => {
    const prepare = jest.fn(async ({ inputText }) => `About ${inputText}`);
    const { session } = sessionOf([injecting("docs", (_ctx, value) => value, { prepare }), ping()]);
    const { requests } = await twoTurns(session);

    expect(prepare).toHaveBeenCalledTimes(2);
    expect(requests.map(({ lines }) => lines[0])).toEqual(
      ["Q1", "Q1", "Q2", "Q2"].map((input) => `system: About ${input}`),
    );
  });

  test("a prepare that misses its deadline costs only its own segment", async () => {
    const slow = injecting("slow", () => "Late.", { prepare: () => new Promise(() => {}) });
    const { session, receipts } = sessionOf([slow, injecting("hint", () => "Hi.")], {
      prepareTimeoutMs: 1,
    });
    const chat = host.open({ session, replies: ["Done."] });
    await chat.turn("Go");

    expect(chat.requests[0].lines).toEqual(["system: Hi.", "user: Go"]);
    expect(receipts.map(outcomesOf)).toEqual([{ slow: "timed-out", hint: "injected" }]);
  });

  test("a budget truncates and drops, with a receipt", async () => {
    const tools = [injecting("hits", () => "a b c d e"), injecting("trivia", () => "x y z")];
    const { session, receipts } = sessionOf(tools, {
      budget: { maxTokens: 4, countTokens: (text) => text.split(" ").length },
      policy: { hits: { priority: 1, maxTokens: 3 } },
    });
    const chat = host.open({ session, replies: ["Done."] });
    await chat.turn("Go");

    expect(chat.requests[0].lines).toEqual(["system: a b c…[truncated]", "user: Go"]);
    expect(receipts.map(outcomesOf)).toEqual([{ hits: "truncated", trivia: "dropped" }]);
  });

  test("a required tool that fails stops the call", async () => {
    const { session } = sessionOf([injecting("rules", fail(new Error("Boom")))], {
      policy: { rules: { required: true } },
    });
    const chat = host.open({ session, replies: ["Done."], retry: true });

    await expect(chat.turn("Go")).rejects.toBeInstanceOf(RequiredToolError);
    expect(chat.requests).toEqual([]);
  });

  test("each call has a receipt that says who wrote what", async () => {
    const { session, receipts } = sessionOf([...everyPosition(), ping()]);
    await twoTurns(session);

    expect(receipts.map(({ call, step }) => `${call}.${step}`)).toEqual([
      "1.0",
      "2.1",
      "3.0",
      "4.1",
    ]);
    expect(
      receipts[3].request.map(({ blocks }) => blocks.map(({ tool, source }) => tool ?? source)),
    ).toEqual([
      ["first"],
      ...Array(4).fill(["history"]),
      ["before", "input", "after"],
      ["intermediate"],
      ["intermediate", "last"],
    ]);
  });

  test("a hook reads the same context in every host", async () => {
    const hook = jest.fn(() => null);
    const { session } = sessionOf([injecting("reader", hook), ping()]);
    await twoTurns(session, { locale: "de", additionalInfo: () => ({ user: "ada" }) });

    const [ctx] = hook.mock.lastCall;
    expect(ctx).toMatchObject({ inputText: "Q2", step: 1, locale: "de", family: "chat" });
    expect(ctx.additionalInfo).toEqual({ user: "ada" });
    expect(ctx.conversation.map(({ role }) => role).join()).toBe("user,assistant,tool,assistant");
    const call = { toolCallId: "call-2", toolName: "ping" };
    expect(ctx.intermediate).toEqual([
      { role: "assistant", content: [{ type: "tool-call", ...call, input: {} }] },
      {
        role: "tool",
        content: [{ type: "tool-result", ...call, output: { type: "text", value: "pong" } }],
      },
    ]);
  });

  test("placement can keep segments out of the user's and the tools' messages", async () => {
    const { session } = sessionOf([...everyPosition(), ping()]);
    const { requests } = await twoTurns(session, { placement: "openai" });

    expect(requests[1].lines).toEqual([
      "system: FIRST 1 + BEFORE 1",
      "user: Q1",
      "system: AFTER 1",
      "assistant: (ping)",
      "tool: pong",
      "system: LAST 1",
    ]);
  });

  test("a segment's image goes in the user's message", async () => {
    const image = { type: "image", image: `data:image/png;base64,${PNG}` } as const;
    const prompt = new MultimodalPrompt({ parts: ["The screen:", image] });
    const chat = host.open({
      session: sessionOf([injecting("screen", () => prompt)]).session,
      replies: ["Done."],
    });
    await chat.turn("Go");

    expect(chat.requests[0].lines).toEqual([
      "system: The screen:",
      expect.stringMatching(/^user: .*\(attachment\).*Go$/s),
    ]);
    expect(JSON.stringify(chat.requests[0].messages)).toContain(PNG);
  });

  test("under append, each request extends the one before, and the history stays clean", async () => {
    let pings = 0;
    const { session, receipts } = sessionOf([
      injecting("rules", () => "RULES"),
      injecting("count", () => `COUNT ${pings}`, at("after_intermediate_msg_prompt")),
      callable("ping", () => `pong ${++pings}`),
    ]);
    const chat = await twoTurns(session, { delivery: "append" });

    const last = [
      "system: [RULES]",
      "user: Q1 + [COUNT 0]",
      "assistant: (ping)",
      "tool: pong 1 + [COUNT 1]",
      "assistant: One.",
      "user: Q2",
      "assistant: (ping)",
      "tool: pong 2 + [COUNT 2]",
    ];
    expect(chat.requests.map(({ lines }) => lines)).toEqual(
      [2, 4, 6, 8].map((length) => last.slice(0, length)),
    );
    expect(receipts.map(({ recovery }) => recovery)).toEqual([null, null, null, null]);
    expect((await chat.stored()).json).not.toMatch(/RULES|COUNT/);
  });

  test("under append, an unusual history is recognized after the host has stored it", async () => {
    const { session, receipts } = sessionOf([...everyPosition(), ping()]);
    const { history, input } = host.unusual();
    const chat = host.open({
      session,
      replies: TWO_TURNS,
      history,
      options: { delivery: "append" },
    });
    await chat.turn(input);
    await chat.turn("Q2");

    // The session joins a conversation that has begun, and goes on from there without a break.
    expect(receipts.map(({ recovery }) => recovery)).toEqual(["record-missing", null, null, null]);
  });
}
