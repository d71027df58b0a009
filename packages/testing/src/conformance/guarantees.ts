import { type PromptContext, ProtocolError } from "../../../core/src/index.js";
import { failureOf, lacks, matches, same } from "./expect.js";
import {
  calling,
  callingWith,
  each,
  everyPosition,
  type Group,
  injecting,
  linesOf,
  outcomesOf,
  OVERLOADED,
  ping,
  search,
  sessionOf,
  spy,
  throwing,
  toolNames,
} from "./fixtures.js";
import type { ConformanceRequest, ConformanceServer } from "./host.js";

/** Segments reach each call once, and change neither the history nor the user's input. */
export const GUARANTEES: Group = {
  async "each call has each segment once, in position order, and the history has none"(host) {
    const { session } = sessionOf([...everyPosition(), ping()]);
    const replies = ["One.", "Two."].flatMap((text) => [calling("ping"), calling("ping"), text]);
    const chat = host.open({ session, replies, system: "Be brief." });

    same([await chat.turn("Q1"), await chat.turn("Q2")], ["One.", "Two."]);

    const round = ["assistant: (ping)", "tool: pong"];
    const turn = (input: string, earlier: string[]): string[][] =>
      [
        [`user: [BEFORE 0] + ${input} + [AFTER 0] + [LAST 0]`],
        [`user: [BEFORE 1] + ${input} + [AFTER 1]`, "assistant: (ping)", "tool: pong + [LAST 1]"],
        [
          `user: [BEFORE 2] + ${input} + [AFTER 2]`,
          ...round,
          "assistant: (ping)",
          "tool: pong + [LAST 2]",
        ],
      ].map((lines, step) => [`system: Be brief. + FIRST ${step}`, ...earlier, ...lines]);
    const first = ["user: Q1", ...round, ...round, "assistant: One."];
    same(chat.requests.map(linesOf), [...turn("Q1", []), ...turn("Q2", first)]);
    const stored = await chat.stored();
    same(stored.lines, [...first, "user: Q2", ...round, ...round, "assistant: Two."]);
    lacks(stored.json, /(FIRST|BEFORE|AFTER|LAST) \d/);
  },

  async "what execute stores is in the very next call"(host) {
    const { session } = sessionOf([search()]);
    const replies = [callingWith("search", { query: "otters" }), "Done."];
    const chat = host.open({ session, replies });
    await chat.turn("Go");

    same(chat.requests.map(linesOf), [
      ["user: Go"],
      ["system: Hits for otters", "user: Go", "assistant: (search)", "tool: found"],
    ]);
  },

  async "a tool that the host's filter turns off is neither prefetched nor asked"(host) {
    const hook = spy(() => "Secret.");
    const prepare = spy(() => {});
    const vault = injecting("vault", hook, { prepare, execute: () => "opened" });
    const { session, receipts } = sessionOf([vault, ping()]);
    let off = ["vault"];
    const chat = host.open({ session, replies: ["One.", "Two."], filtered: () => off });

    await chat.turn("Q1");
    same([hook.calls.length, prepare.calls.length], [0, 0]);
    off = [];
    await chat.turn("Q2");

    same(prepare.calls.length, 1);
    same(chat.requests.map(toolNames), [["ping"], ["vault", "ping"]]);
    same(
      chat.requests.map(({ lines }) => lines[0]),
      ["user: Q1", "system: Secret."],
    );
    same(receipts.map(outcomesOf), [{ vault: "inactive" }, { vault: "injected" }]);
  },

  async "a tool that follows one of the host's is on exactly when that one is offered"(host) {
    const prepare = spy(() => {});
    const { session } = sessionOf([injecting("tips", () => "Tips.", { follows: "own", prepare })]);
    let off = ["own"];
    const ownTools = { own: () => "done" };
    const chat = host.open({ session, ownTools, replies: ["One.", "Two."], filtered: () => off });
    await chat.turn("Q1");
    off = [];
    await chat.turn("Q2");

    same(prepare.calls.length, 1);
    same(
      chat.requests.map(({ lines }) => lines[0]),
      ["user: Q1", "system: Tips."],
    );
  },

  async "a hook that throws is logged, and the run goes on"(host) {
    const broken = injecting("broken", throwing(new Error("Boom")));
    const { session, errors } = sessionOf([broken, injecting("sound", () => "Fine.")]);
    const chat = host.open({ session, replies: ["Done."] });

    same(await chat.turn("Go"), "Done.");
    same(chat.requests.map(linesOf), [["system: Fine.", "user: Go"]]);
    same(errors.length, 1);
    matches(errors[0], /broken/);
  },

  ...each(
    "a hook that returns a number gives the caller ProtocolError",
    [{ step: 0 }, { step: 1 }, { step: 0, retry: true }],
    async (host, { step, retry }) => {
      const hook = spy((ctx: PromptContext) => (ctx.step === step ? 42 : null));
      const { session } = sessionOf([injecting("wrong", hook), ping()]);
      const chat = host.open({ session, replies: [calling("ping"), "Done."], retry });

      const error = await failureOf(() => chat.turn("Go"));
      same(error instanceof ProtocolError && [error.protocol, error.tool], [
        "tool_format_2_prompt",
        "wrong",
      ]);
      same([chat.requests.length, hook.calls.length], [step, step + 1]);
      lacks((await chat.stored()).json, /formatPrompt/);
    },
  ),

  ...each("a retry repeats the request", ["ephemeral", "append"], async (host, delivery) => {
    const prepare = spy(async () => "Fetched.");
    const live = injecting("live", (_ctx, value) => value, { prepare, prepareEvery: "call" });
    const { session } = sessionOf([...everyPosition(), live, ping()]);
    const replies = [OVERLOADED, calling("ping"), OVERLOADED, "Done."];
    const chat = host.open({ session, replies, retry: true, options: { delivery } });

    same(await chat.turn("Go"), "Done.");
    const [first = [], firstAgain, second = [], secondAgain] = chat.requests.map(linesOf);
    matches(first[0], /^system: \[?FIRST 0\]? \+ \[?Fetched.\]?$/);
    same(first.slice(1), ["user: [BEFORE 0] + Go + [AFTER 0] + [LAST 0]"]);
    same([firstAgain, secondAgain], [first, second]);
    same(second.join().match(/LAST 1|Fetched/g), ["Fetched", "LAST 1"]);
    same(prepare.calls.length, 2);
  }),

  ...each(
    "reasoning, options, files and unknown parts pass through",
    [
      { placement: "portable", delivery: "ephemeral" },
      { placement: "portable", delivery: "append" },
      { placement: "gemini", delivery: "ephemeral" },
      { placement: "openai", delivery: "ephemeral" },
    ],
    async (host, options) => {
      const send = async (server: ConformanceServer): Promise<ConformanceRequest> => {
        const { history, input } = host.unusual();
        const chat = host.open({ ...server, replies: ["Done."], history });
        await chat.turn(input);
        return chat.requests[0] as ConformanceRequest;
      };
      const bare = await send({});
      const ours = await send({ session: sessionOf(everyPosition()).session, options });

      same(ours.lines.join().match(/[A-Z]+(?= 0)/g), ["FIRST", "BEFORE", "AFTER", "LAST"]);
      same(ours.messages.slice(0, -1), bare.messages.slice(0, -1));
      same(inputWithoutText(ours), inputWithoutText(bare));
      for (const marker of [/signature-1/, /option-1/, /option-2/, /application\/pdf/]) {
        matches(ours.messages, marker);
      }
    },
  ),
};

function inputWithoutText({ messages }: ConformanceRequest): object {
  const input = messages.at(-1) as { content: { type: string }[] };
  return { ...input, content: input.content.filter(({ type }) => !type.endsWith("text")) };
}
