import { setImmediate } from "node:timers/promises";
import { jest } from "@jest/globals";
import { ProtocolError } from "inject-prompt";
import { callable, fail, injecting } from "../../../core/test/support.js";
import {
  at,
  calling,
  callingWith,
  everyPosition,
  type Host,
  outcomesOf,
  OVERLOADED,
  sessionOf,
  toolNames,
} from "./host.js";

const ping = () => callable("ping", () => "pong");

/** A tool that injects what it was last called with. */
export function search() {
  let hits = "";
  return injecting("search", () => hits, {
    paramsSchema: { type: "object", properties: { query: { type: "string" } } },
    async execute({ query }) {
      await setImmediate();
      hits = `Hits for ${query}`;
      return "found";
    },
  });
}

/** Segments reach each call once, and change neither the history nor the user's input. */
export function guarantees(host: Host): void {
  test("each call has each segment once, in position order, and the history has none", async () => {
    const { session } = sessionOf([...everyPosition(), ping()]);
    const replies = ["One.", "Two."].flatMap((text) => [calling("ping"), calling("ping"), text]);
    const chat = host.open({ session, replies, system: "Be brief." });

    expect([await chat.turn("Q1"), await chat.turn("Q2")]).toEqual(["One.", "Two."]);

    const round = ["assistant: (ping)", "tool: pong"];
    const turn = (input, earlier) => [
      [
        "system: Be brief. + FIRST 0",
        ...earlier,
        `user: [BEFORE 0] + ${input} + [AFTER 0] + [LAST 0]`,
      ],
      [
        "system: Be brief. + FIRST 1",
        ...earlier,
        `user: [BEFORE 1] + ${input} + [AFTER 1]`,
        "assistant: (ping)",
        "tool: pong + [LAST 1]",
      ],
      [
        "system: Be brief. + FIRST 2",
        ...earlier,
        `user: [BEFORE 2] + ${input} + [AFTER 2]`,
        ...round,
        "assistant: (ping)",
        "tool: pong + [LAST 2]",
      ],
    ];
    const first = ["user: Q1", ...round, ...round, "assistant: One."];
    expect(chat.requests.map(({ lines }) => lines)).toEqual([
      ...turn("Q1", []),
      ...turn("Q2", first),
    ]);
    const stored = await chat.stored();
    expect(stored.lines).toEqual([...first, "user: Q2", ...round, ...round, "assistant: Two."]);
    expect(stored.json).not.toMatch(/(FIRST|BEFORE|AFTER|LAST) \d/);
  });

  test("what execute stores is in the very next call", async () => {
    const { session } = sessionOf([search()]);
    const chat = host.open({
      session,
      replies: [callingWith("search", { query: "otters" }), "Done."],
    });
    await chat.turn("Go");

    expect(chat.requests.map(({ lines }) => lines)).toEqual([
      ["user: Go"],
      ["system: Hits for otters", "user: Go", "assistant: (search)", "tool: found"],
    ]);
  });

  test("a tool that the host's filter turns off is neither prefetched nor asked", async () => {
    const hook = jest.fn(() => "Secret.");
    const prepare = jest.fn();
    const vault = injecting("vault", hook, { prepare, execute: () => "opened" });
    const { session, receipts } = sessionOf([vault, ping()]);
    let off = ["vault"];
    const chat = host.open({ session, replies: ["One.", "Two."], filtered: () => off });

    await chat.turn("Q1");
    expect(hook).not.toHaveBeenCalled();
    expect(prepare).not.toHaveBeenCalled();
    off = [];
    await chat.turn("Q2");

    expect(prepare).toHaveBeenCalledTimes(1);
    expect(chat.requests.map(toolNames)).toEqual([["ping"], ["vault", "ping"]]);
    expect(chat.requests.map(({ lines }) => lines[0])).toEqual(["user: Q1", "system: Secret."]);
    expect(receipts.map(outcomesOf)).toEqual([{ vault: "inactive" }, { vault: "injected" }]);
  });

  test("a hook that throws is logged, and the run goes on", async () => {
    const tools = [injecting("broken", fail(new Error("Boom"))), injecting("sound", () => "Fine.")];
    const { session, logger } = sessionOf(tools);
    const chat = host.open({ session, replies: ["Done."] });

    expect(await chat.turn("Go")).toBe("Done.");
    expect(chat.requests[0].lines).toEqual(["system: Fine.", "user: Go"]);
    expect(logger.entries).toMatchObject([{ level: "error", tool: "broken" }]);
  });

  test.each([
    ["the first call", 0, false],
    ["a later call", 1, false],
    ["a call that the host may retry", 0, true],
  ])("a hook that returns a number in %s gives the caller ProtocolError", async (_, bad, retry) => {
    const hook = jest.fn(({ step }) => (step === bad ? 42 : null));
    const { session } = sessionOf([injecting("wrong", hook), ping()]);
    const chat = host.open({ session, replies: [calling("ping"), "Done."], retry });

    const error = await chat.turn("Go").catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ProtocolError);
    expect(error).toMatchObject({ protocol: "tool_format_2_prompt", tool: "wrong" });
    expect(chat.requests).toHaveLength(bad);
    expect(hook).toHaveBeenCalledTimes(bad + 1);
    expect((await chat.stored()).json).not.toContain("formatPrompt");
  });

  test.each(["ephemeral", "append"])(
    "a retry under %s delivery repeats the request",
    async (delivery) => {
      const prepare = jest.fn(async () => "Fetched.");
      const live = injecting("live", (_ctx, value) => value, { prepare, prepareEvery: "call" });
      const { session } = sessionOf([...everyPosition(), live, ping()]);
      const replies = [OVERLOADED, calling("ping"), OVERLOADED, "Done."];
      const chat = host.open({ session, replies, retry: true, options: { delivery } });

      expect(await chat.turn("Go")).toBe("Done.");
      const [first, firstAgain, second, secondAgain] = chat.requests.map(({ lines }) => lines);
      expect(first).toEqual([
        expect.stringMatching(/^system: \[?FIRST 0\]? \+ \[?Fetched.\]?$/),
        "user: [BEFORE 0] + Go + [AFTER 0] + [LAST 0]",
      ]);
      expect(firstAgain).toEqual(first);
      expect(secondAgain).toEqual(second);
      expect(second.join().match(/LAST 1|Fetched/g)).toEqual(["Fetched", "LAST 1"]);
      expect(prepare).toHaveBeenCalledTimes(2);
    },
  );

  test.each([
    ["portable", "ephemeral"],
    ["portable", "append"],
    ["gemini", "ephemeral"],
    ["openai", "ephemeral"],
  ])(
    "reasoning, options, files and unknown parts pass through (%s, %s)",
    async (placement, delivery) => {
      const send = async (session?) => {
        const { history, input } = host.unusual();
        const options = session && { placement, delivery };
        const chat = host.open({ session, replies: ["Done."], history, options });
        await chat.turn(input);
        return chat.requests[0];
      };
      const bare = await send();
      const ours = await send(sessionOf(everyPosition()).session);

      const withoutText = ({ content, ...rest }) => ({
        ...rest,
        content: content.filter(({ type }) => !type.endsWith("text")),
      });
      expect(ours.lines.join().match(/[A-Z]+(?= 0)/g)).toEqual([
        "FIRST",
        "BEFORE",
        "AFTER",
        "LAST",
      ]);
      expect(ours.messages.slice(0, -1)).toEqual(bare.messages.slice(0, -1));
      expect(withoutText(ours.messages.at(-1))).toEqual(withoutText(bare.messages.at(-1)));
      for (const marker of ["signature-1", "option-1", "option-2", "application/pdf"]) {
        expect(JSON.stringify(ours.messages)).toContain(marker);
      }
    },
  );
}

export function isolation(host: Host): void {
  test("nothing crosses over among 200 concurrent conversations", async () => {
    const markers = Array.from({ length: 200 }, (_, index) => `mark-${index}-`);
    const seen = await Promise.all(
      markers.map(async (marker) => {
        const echo = injecting("echo", (_ctx, value) => value, {
          ...at("after_input_msg_prompt"),
          prepare: ({ inputText }) => setImmediate(inputText),
        });
        const { session } = sessionOf([search(), echo]);
        const replies = [callingWith("search", { query: marker }), "Done."];
        const chat = host.open({ session, replies });
        await chat.turn(marker);
        return chat.requests.flatMap(({ lines }) => lines.join().match(/mark-\d+-/g));
      }),
    );

    // The input and its echo in both calls, and the hits in the second.
    expect(seen).toEqual(markers.map((marker) => Array(5).fill(marker)));
  });
}
