import {
  MultimodalPrompt,
  type PromptContext,
  RequiredToolError,
  type ToolSession,
} from "../../../core/src/index.js";
import { failureOf, lacks, matches, same } from "./expect.js";
import {
  callable,
  calling,
  everyPosition,
  type Group,
  injecting,
  linesOf,
  outcomesOf,
  ping,
  PNG,
  sessionOf,
  spy,
  throwing,
} from "./fixtures.js";
import type { ConformanceConversation, ConformanceHost } from "./host.js";

const TWO_TURNS = [calling("ping"), "One.", calling("ping"), "Two."];

async function twoTurns(
  host: ConformanceHost,
  session: ToolSession,
  options = {},
): Promise<ConformanceConversation> {
  const chat = host.open({ session, replies: TWO_TURNS, options });
  await chat.turn("Q1");
  await chat.turn("Q2");
  return chat;
}

/** Prefetch, budgets, receipts, placement and delivery work as they do in the agent. */
export const SESSION_FEATURES: Group = {
  async "prepare runs once a turn, before its first call"(host) {
    const prepare = spy(async ({ inputText }: PromptContext) => `About ${inputText}`);
    const { session } = sessionOf([injecting("docs", (_ctx, value) => value, { prepare }), ping()]);
    const { requests } = await twoTurns(host, session);

    same(prepare.calls.length, 2);
    same(
      requests.map(({ lines }) => lines[0]),
      ["Q1", "Q1", "Q2", "Q2"].map((input) => `system: About ${input}`),
    );
  },

  async "a prepare that misses its deadline costs only its own segment"(host) {
    const slow = injecting("slow", () => "Late.", { prepare: () => new Promise(() => {}) });
    const tools = [slow, injecting("hint", () => "Hi.")];
    const { session, receipts } = sessionOf(tools, { prepareTimeoutMs: 1 });
    const chat = host.open({ session, replies: ["Done."] });
    await chat.turn("Go");

    same(chat.requests.map(linesOf), [["system: Hi.", "user: Go"]]);
    same(receipts.map(outcomesOf), [{ slow: "timed-out", hint: "injected" }]);
  },

  async "a budget truncates and drops, with a receipt"(host) {
    const tools = [injecting("hits", () => "a b c d e"), injecting("trivia", () => "x y z")];
    const { session, receipts } = sessionOf(tools, {
      budget: { maxTokens: 4, countTokens: (text) => text.split(" ").length },
      policy: { hits: { priority: 1, maxTokens: 3 } },
    });
    const chat = host.open({ session, replies: ["Done."] });
    await chat.turn("Go");

    same(chat.requests.map(linesOf), [["system: a b c…[truncated]", "user: Go"]]);
    same(receipts.map(outcomesOf), [{ hits: "truncated", trivia: "dropped" }]);
  },

  async "a required tool that fails stops the call"(host) {
    const rules = injecting("rules", throwing(new Error("Boom")));
    const { session } = sessionOf([rules], { policy: { rules: { required: true } } });
    const chat = host.open({ session, replies: ["Done."], retry: true });

    same((await failureOf(() => chat.turn("Go"))) instanceof RequiredToolError, true);
    same(chat.requests, []);
  },

  async "each call has a receipt that says who wrote what"(host) {
    const { session, receipts } = sessionOf([...everyPosition(), ping()]);
    await twoTurns(host, session);

    same(
      receipts.map(({ call, step }) => `${call}.${step}`),
      ["1.0", "2.1", "3.0", "4.1"],
    );
    same(
      receipts[3]?.request.map(({ blocks }) => blocks.map(({ tool, source }) => tool ?? source)),
      [
        ["first"],
        ...Array(4).fill(["history"]),
        ["before", "input", "after"],
        ["intermediate"],
        ["intermediate", "last"],
      ],
    );
  },

  async "a hook reads the same context in every host"(host) {
    const hook = spy((ctx: PromptContext) => void ctx);
    const { session } = sessionOf([injecting("reader", hook), ping()]);
    await twoTurns(host, session, { locale: "de", additionalInfo: () => ({ user: "ada" }) });

    const [ctx] = hook.calls.at(-1) as [PromptContext];
    same([ctx.inputText, ctx.step, ctx.locale, ctx.family], ["Q2", 1, "de", "chat"]);
    same(ctx.additionalInfo, { user: "ada" });
    same(ctx.conversation.map(({ role }) => role).join(), "user,assistant,tool,assistant");
    const call = { toolCallId: "call-2", toolName: "ping" };
    const output = { type: "text", value: "pong" };
    same(ctx.intermediate, [
      { role: "assistant", content: [{ type: "tool-call", ...call, input: {} }] },
      { role: "tool", content: [{ type: "tool-result", ...call, output }] },
    ]);
  },

  async "placement can keep segments out of the user's and the tools' messages"(host) {
    const { session } = sessionOf([...everyPosition(), ping()]);
    const { requests } = await twoTurns(host, session, { placement: "openai" });

    same(requests[1]?.lines, [
      "system: FIRST 1 + BEFORE 1",
      "user: Q1",
      "system: AFTER 1",
      "assistant: (ping)",
      "tool: pong",
      "system: LAST 1",
    ]);
  },

  async "a segment's image goes in the user's message"(host) {
    const prompt = new MultimodalPrompt({ parts: ["The screen:", PNG.part] });
    const { session } = sessionOf([injecting("screen", () => prompt)]);
    const chat = host.open({ session, replies: ["Done."] });
    await chat.turn("Go");

    matches(
      chat.requests[0]?.lines.join("\n"),
      /^system: The screen:\nuser: .*\(attachment\).*Go$/s,
    );
    matches(chat.requests[0]?.messages, PNG.pattern);
  },

  async "under append, each request extends the one before, and the history stays clean"(host) {
    let pings = 0;
    const { session, receipts } = sessionOf([
      injecting("rules", () => "RULES"),
      injecting("count", () => `COUNT ${pings}`, { at: "after_intermediate_msg_prompt" }),
      callable("ping", () => `pong ${++pings}`),
    ]);
    const chat = await twoTurns(host, session, { delivery: "append" });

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
    same(
      chat.requests.map(linesOf),
      [2, 4, 6, 8].map((length) => last.slice(0, length)),
    );
    same(
      receipts.map(({ recovery }) => recovery),
      [null, null, null, null],
    );
    lacks((await chat.stored()).json, /RULES|COUNT/);
  },

  async "under append, an unusual history is recognized after the host has stored it"(host) {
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
    same(
      receipts.map(({ recovery }) => recovery),
      ["record-missing", null, null, null],
    );
  },
};
