import { failureOf, matches, same } from "./expect.js";
import {
  callable,
  calling,
  callingWith,
  each,
  type Group,
  injecting,
  linesOf,
  pause,
  search,
  sessionOf,
  spy,
} from "./fixtures.js";

/** Nothing passes between conversations, between runs, or from a tool to its caller. */
export const ISOLATION: Group = {
  async "nothing crosses over among 200 concurrent conversations"(host) {
    const markers = Array.from({ length: 200 }, (_, index) => `mark-${index}-`);
    const seen = await Promise.all(
      markers.map(async (marker) => {
        const echo = injecting("echo", (_ctx, value) => value, {
          at: "after_input_msg_prompt",
          prepare: ({ inputText }) => pause().then(() => inputText),
        });
        const { session } = sessionOf([search(), echo]);
        const replies = [callingWith("search", { query: marker }), "Done."];
        const chat = host.open({ session, replies });
        await chat.turn(marker);
        return chat.requests.flatMap(({ lines }) => lines.join().match(/mark-\d+-/g));
      }),
    );

    // The input and its echo in both calls, and the hits in the second.
    same(
      seen,
      markers.map((marker) => Array(5).fill(marker)),
    );
  },

  ...each(
    "a side call on the same session leaves a run's context and switches alone",
    [{ additionalInfo: { dryRun: false } }, { activeTools: [] }],
    async (host, side) => {
      const deploy = callable("deploy", (_args, { additionalInfo, inputText }) => ({
        ...additionalInfo,
        inputText,
      }));
      // The run waits, after it has read its options, until the side call has ended.
      let goOn = (): void => {};
      let hasBegun = (): void => {};
      const waiting = new Promise<void>((resolve) => (hasBegun = resolve));
      const gate = injecting("gate", () => null, {
        prepare: ({ inputText }) =>
          inputText === "Go" && new Promise<void>((resolve) => ((goOn = resolve), hasBegun())),
      });
      const { session } = sessionOf([deploy, gate]);
      const options = { additionalInfo: { dryRun: true } };
      const chat = host.open({ session, replies: [calling("deploy"), "Done."], options });
      const run = chat.turn("Go");
      await Promise.race([waiting, run]);
      await host.open({ session, replies: ["A title."], options: side }).turn("Title?");
      goOn();
      await run;

      same(chat.requests[1]?.lines.at(-1), 'tool: {"dryRun":true,"inputText":"Go"}');
    },
  ),

  async "a tool that changes its arguments leaves the stored call as it was"(host) {
    const execute = (args: Record<string, unknown>): string => {
      (args.to as string[]).length = 0;
      args.extra = "added";
      return "sent";
    };
    const paramsSchema = { type: "object", properties: { to: { type: "array" } } };
    const hook = spy((ctx) => void ctx);
    const { session } = sessionOf([
      callable("send", execute, { paramsSchema }),
      injecting("reader", hook),
    ]);
    const chat = host.open({ session, replies: [callingWith("send", { to: ["ada"] }), "Done."] });
    await chat.turn("Go");

    same(chat.requests[1]?.lines.at(-1), "tool: sent");
    matches(hook.calls[1], /"input":\{"to":\["ada"\]\}/);
    matches((await chat.stored()).json, /\["ada"\]|\[\\"ada\\"\]/);
  },

  async "additionalInfo is copied whole, and no tool's change reaches the caller"(host) {
    const make = () => ({
      dates: new Map([["due", new Date(5)]]),
      error: new RangeError("Late"),
      inherited: Object.create({ list: [1] }) as { list: number[] },
    });
    const meddle = callable("meddle", (_args, toolCtx) => {
      const { dates, error, inherited } = toolCtx.additionalInfo as ReturnType<typeof make>;
      const seen = [dates.get("due")?.getTime(), error.message, [...inherited.list]];
      const changes = [
        () => dates.get("due")?.setTime(0),
        () => (error.message = ""),
        () => inherited.list.pop(),
      ];
      return Promise.allSettled(changes.map(async (change) => change())).then(() => seen);
    });
    const additionalInfo = make();
    const { session } = sessionOf([meddle]);
    const replies = [calling("meddle", "meddle"), "Done."];
    const chat = host.open({ session, replies, options: { additionalInfo } });
    await chat.turn("Go");

    same(chat.requests[1]?.lines.slice(-2), Array(2).fill('tool: [5,"Late",[1]]'));
    const { dates, error, inherited } = additionalInfo;
    same([dates.get("due")?.getTime(), error.message, inherited.list], [5, "Late", [1]]);
  },

  async "a request that comes back as history is refused"(host) {
    const { session } = sessionOf([
      injecting("hint", () => "Hi.", { at: "after_input_msg_prompt" }),
    ]);
    const first = host.open({ session, replies: ["One."] });
    await first.turn("Q1");
    const again = host.open({ session, replies: ["Two."], history: first.requests[0]?.messages });

    matches((await failureOf(() => again.turn("Q2"))).message, /a request that this session built/);
    same(again.requests, []);
  },
};

export const SERVER_HISTORY: Group = {
  async "a history that the server keeps is refused, unless the user accepts it"(host) {
    const open = (options: object) => {
      const { session } = sessionOf([injecting("hint", () => "Hi.")]);
      return host.open({ session, replies: ["Done."], serverHistory: true, options });
    };
    const [refused, accepted] = [open({}), open({ allowServerHistory: true })];

    matches((await failureOf(() => refused.turn("Go"))).message, /segments would pile up/);
    same(refused.requests, []);
    await accepted.turn("Go");
    same(accepted.requests.map(linesOf), [["system: Hi.", "user: Go"]]);
  },
};
