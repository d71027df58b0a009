import {
  MultimodalPrompt,
  ProtocolError,
  type ToolContext,
  type ToolSession,
} from "../../../core/src/index.js";
import { failureOf, lacks, matches, same } from "./expect.js";
import {
  callable,
  calling,
  callingWith,
  each,
  type Group,
  injecting,
  linesOf,
  ping,
  PNG,
  sessionOf,
  spy,
  textSchema,
  throwing,
  toolNames,
} from "./fixtures.js";

/** The session's tools are the host's tools. */
export const TOOL_CALLS: Group = {
  async "the host's own tools mix with the session's, in one round"(host) {
    const { session } = sessionOf([ping(), injecting("hint", () => "Hi.")]);
    const replies = [calling("weather", "ping"), "Done."];
    const chat = host.open({ session, ownTools: { weather: () => "sunny" }, replies });
    await chat.turn("Go");

    same(chat.requests.map(toolNames)[0]?.sort(), ["ping", "weather"]);
    const [, lines = []] = chat.requests.map(linesOf);
    same([lines[0], ...lines.slice(-2)], ["system: Hi.", "tool: sunny", "tool: pong"]);
  },

  async "one of the host's own tools fails as it does without the adapter"(host) {
    const resultWith = async (session?: ToolSession): Promise<unknown> => {
      const ownTools = { weather: throwing(new Error("No signal")) };
      const chat = host.open({ session, ownTools, replies: [calling("weather"), "Done."] });
      await chat.turn("Go");
      return chat.requests.map(linesOf);
    };

    same(await resultWith(sessionOf([]).session), await resultWith());
  },

  async "a name that the host's own tool has too is refused"(host) {
    const { session } = sessionOf([callable("weather", () => "rain")]);
    const setup = { session, ownTools: { weather: () => "sunny" }, replies: ["Done."] };

    const { message } = await failureOf(() => host.open(setup).turn("Go"));
    matches(message, /Two tools are named "weather"/);
  },

  async "a tool keeps its name and schema, and gets parsed arguments and its context"(host) {
    const forecast = callable(
      "get-forecast",
      (args, { toolCallId, additionalInfo }) => ({ ...args, ...additionalInfo, toolCallId }),
      { paramsSchema: textSchema("city", (city) => `in ${city}`) },
    );
    const { session } = sessionOf([forecast], { additionalInfo: { user: "ada" } });
    const replies = [callingWith("get-forecast", { city: "Oslo" }), "Done."];
    const chat = host.open({ session, replies });
    await chat.turn("Go");

    same(chat.requests[0]?.tools, session.definitions);
    same(
      chat.requests[1]?.lines.at(-1),
      'tool: {"city":"in Oslo","user":"ada","toolCallId":"call-1"}',
    );
  },

  async "a schema that providers refuse is adapted, and is checked as written"(host) {
    const field = { type: "string", nullable: true, example: { id: 7 } };
    const oneOf = [{ required: ["id"] }, { required: ["path"] }];
    const paramsSchema = { type: "object", properties: { id: field, path: field }, oneOf };
    const { session } = sessionOf([callable("find", () => "Found.", { paramsSchema })]);
    const replies = [callingWith("find", { id: null }), calling("find"), "Done."];
    const chat = host.open({ session, replies });
    await chat.turn("Go");

    lacks(Object.keys(chat.requests[0]?.tools[0]?.parameters ?? {}), /oneOf/);
    same(chat.requests[1]?.lines.at(-1), "tool: Found.");
    matches(chat.requests[2]?.lines.at(-1), /exactly one/);
  },

  async "bad arguments and a tool's error go back to the model"(host) {
    const execute = spy(throwing(new Error("Disk full")));
    const paramsSchema = textSchema("path", String);
    const { session } = sessionOf([callable("save", execute, { paramsSchema })]);
    const replies = [callingWith("save", { path: 7 }), callingWith("save", { path: "a" }), "Done."];
    const chat = host.open({ session, replies });

    same([await chat.turn("Go"), execute.calls.length], ["Done.", 1]);
    matches(chat.requests[1]?.lines.at(-1), /^tool: .*path.*string/s);
    same(chat.requests[2]?.lines.at(-1), "tool: Error: Disk full");
  },

  async "a ProtocolError inside execute reaches the caller, once"(host) {
    const error = new ProtocolError("inner", "A nested agent's hook is wrong.");
    const { session } = sessionOf([callable("delegate", throwing(error))]);
    const chat = host.open({ session, replies: [calling("delegate"), "Done."] });

    same((await failureOf(() => chat.turn("Go"))) === error, true);
    same(await chat.turn("Again"), "Done.");
  },

  ...each("aborting the run aborts the tool", ["prepare", "execute"], async (host, method) => {
    const run = new AbortController();
    let signal: AbortSignal | undefined;
    const hang = (_first: unknown, second: AbortSignal | ToolContext): Promise<never> => {
      signal = "signal" in second ? second.signal : second;
      run.abort();
      return new Promise(() => {});
    };
    const { session } = sessionOf([injecting("slow", () => null, { [method]: hang })]);
    const chat = host.open({ session, replies: [calling("slow"), "Done."] });

    matches((await failureOf(() => chat.turn("Go", run.signal))).message, /abort/i);
    same([signal?.aborted, chat.requests.length], [true, method === "prepare" ? 0 : 1]);
  }),

  async "activeTools turns off any of the session's tools, call by call"(host) {
    const execute = spy(() => "opened");
    const vault = injecting("vault", () => "Secret.", { execute });
    const { session } = sessionOf([vault, injecting("hint", () => "Hi.")]);
    const choices = [["hint"], [], ["vault"]];
    const options = { activeTools: async () => choices.shift() };
    const chat = host.open({ session, replies: [calling("vault"), "One.", "Two."], options });
    await chat.turn("Q1");
    await chat.turn("Q2");

    same(
      chat.requests.map(({ lines }) => lines[0]),
      ["system: Hi.", "user: Q1", "system: Secret."],
    );
    same(chat.requests.map(toolNames), [[], [], ["vault"]]);
    same(execute.calls.length, 0);
    matches(chat.requests[1]?.lines.at(-1), /there is no tool "vault"/);
  },

  ...each(
    "a result's image is sent only to a model that takes it",
    [true, false],
    async (host, resultImages) => {
      const prompt = new MultimodalPrompt({ parts: ["The screen:", PNG.part] });
      const { session } = sessionOf([callable("look", () => prompt)]);
      const chat = host.open({
        session,
        replies: [calling("look"), "Done."],
        options: { resultImages },
      });
      await chat.turn("Go");

      const sent = chat.requests[1]?.messages;
      matches(sent, /The screen:/);
      (resultImages ? matches : lacks)(sent, PNG.pattern);
    },
  ),

  async "wrong options are refused"(host) {
    const cases: [object, RegExp][] = [
      [{ delivry: "append" }, /Did you mean "delivery"\?/],
      [{ delivery: "apend" }, /Did you mean "append"\?/],
      [{ activeTools: ["pnig"] }, /which is not one of the session's tools/],
      [{ tools: [callable("stray", () => "")] }, /A BaseTool goes in the ToolSession/],
      [{ activeTools: "ping" }, /activeTools must be an array/],
    ];
    for (const [options, pattern] of cases) {
      const setup = { session: sessionOf([ping()]).session, replies: ["Done."], options };
      matches((await failureOf(() => host.open(setup).turn("Go"))).message, pattern);
    }
  },

  async "a list of tools in place of a session is refused"(host) {
    const setup = { session: [ping()] as never, replies: [] };

    matches((await failureOf(() => host.open(setup).turn("Go"))).message, /must be a ToolSession/);
  },
};

export const VALUES: Group = {
  async 'with results: "values", the host gets the value, and only the model the notes'(host) {
    const value = { total: 3, items: ["hat"] };
    const cart = callable("cart", (_args, { appendNote }) => (appendNote("Offer socks."), value));
    const { session } = sessionOf([cart]);
    const replies = [calling("cart"), "One.", "Two."];
    const chat = host.open({ session, replies, options: { results: "values" } });
    await chat.turn("Q1");
    same(await chat.results?.(), [value]);
    await chat.turn("Q2");

    const read = 'tool: {"total":3,"items":["hat"]} + [Offer socks.]';
    same(
      chat.requests.slice(1).map(({ lines }) => lines[2]),
      [read, read],
    );
  },
};
