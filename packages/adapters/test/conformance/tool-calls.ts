import { jest } from "@jest/globals";
import { ProtocolError } from "inject-prompt";
import { z } from "zod";
import { callable, fail, injecting } from "../../../core/test/support.js";
import { calling, callingWith, type Host, sessionOf, toolNames } from "./host.js";

/** The session's tools are the host's tools. */
export function toolCalls(host: Host): void {
  test("the host's own tools mix with the session's, in one round", async () => {
    const { session } = sessionOf([callable("ping", () => "pong"), injecting("hint", () => "Hi.")]);
    const chat = host.open({
      session,
      ownTools: { weather: () => "sunny" },
      replies: [calling("weather", "ping"), "Done."],
    });
    await chat.turn("Go");

    expect(toolNames(chat.requests[0]).sort()).toEqual(["ping", "weather"]);
    expect(chat.requests[1].lines[0]).toBe("system: Hi.");
    expect(chat.requests[1].lines.slice(-2)).toEqual(["tool: sunny", "tool: pong"]);
  });

  test("one of the host's own tools fails as it does without the adapter", async () => {
    const resultWith = async (session?) => {
      const ownTools = { weather: fail(new Error("No signal")) };
      const chat = host.open({ session, ownTools, replies: [calling("weather"), "Done."] });
      await chat.turn("Go");
      return chat.requests[1].lines;
    };

    expect(await resultWith(sessionOf([]).session)).toEqual(await resultWith());
  });

  test("a name that the host's own tool has too is refused", async () => {
    const { session } = sessionOf([callable("weather", () => "rain")]);
    const setup = { session, ownTools: { weather: () => "sunny" }, replies: ["Done."] };

    await expect(async () => host.open(setup).turn("Go")).rejects.toThrow(
      'Two tools are named "weather"',
    );
  });

  test("a tool keeps its name and schema, and gets parsed arguments and its context", async () => {
    const execute = jest.fn((args, { toolCallId, additionalInfo }) => ({
      ...args,
      ...additionalInfo,
      toolCallId,
    }));
    const paramsSchema = z.object({ city: z.string(), days: z.number().default(3) });
    const { session } = sessionOf([callable("get-forecast", execute, { paramsSchema })], {
      additionalInfo: { user: "ada" },
    });
    const replies = [callingWith("get-forecast", { city: "Oslo" }), "Done."];
    const chat = host.open({ session, replies });
    await chat.turn("Go");

    expect(chat.requests[0].tools).toEqual(session.definitions);
    expect(chat.requests[1].lines.at(-1)).toBe(
      'tool: {"city":"Oslo","days":3,"user":"ada","toolCallId":"call-1"}',
    );
  });

  test("bad arguments and a tool's error go back to the model", async () => {
    const execute = jest.fn(fail(new Error("Disk full")));
    const paramsSchema = z.object({ path: z.string() });
    const { session } = sessionOf([callable("save", execute, { paramsSchema })]);
    const replies = [callingWith("save", { path: 7 }), callingWith("save", { path: "a" }), "Done."];
    const chat = host.open({ session, replies });

    expect(await chat.turn("Go")).toBe("Done.");
    expect(execute).toHaveBeenCalledTimes(1);
    expect(chat.requests[1].lines.at(-1)).toMatch(/^tool: .*path.*string/s);
    expect(chat.requests[2].lines.at(-1)).toBe("tool: Error: Disk full");
  });

  test("a ProtocolError inside execute reaches the caller, once", async () => {
    const error = new ProtocolError("inner", "A nested agent's hook is wrong.");
    const { session } = sessionOf([callable("delegate", fail(error))]);
    const chat = host.open({ session, replies: [calling("delegate"), "Done."] });

    await expect(chat.turn("Go")).rejects.toBe(error);
    expect(await chat.turn("Again")).toBe("Done.");
  });

  test.each(["prepare", "execute"])("aborting the run aborts %s", async (method) => {
    const run = new AbortController();
    let signal;
    const hang = (_first, second) => {
      signal = second.signal ?? second;
      run.abort();
      return new Promise(() => {});
    };
    const { session } = sessionOf([injecting("slow", () => null, { [method]: hang })]);
    const chat = host.open({ session, replies: [calling("slow"), "Done."] });

    await expect(chat.turn("Go", run.signal)).rejects.toMatchObject({
      message: expect.stringMatching(/abort/i),
    });
    expect(signal.aborted).toBe(true);
    expect(chat.requests).toHaveLength(method === "prepare" ? 0 : 1);
  });

  test("activeTools turns off any of the session's tools, call by call", async () => {
    const execute = jest.fn(() => "opened");
    const tools = [
      injecting("vault", () => "Secret.", { execute }),
      injecting("hint", () => "Hi."),
    ];
    const { session } = sessionOf(tools);
    const choices = [["hint"], [], ["vault"]];
    const chat = host.open({
      session,
      replies: [calling("vault"), "One.", "Two."],
      options: { activeTools: async () => choices.shift() },
    });
    await chat.turn("Q1");
    await chat.turn("Q2");

    expect(chat.requests.map(({ lines }) => lines[0])).toEqual([
      "system: Hi.",
      "user: Q1",
      "system: Secret.",
    ]);
    expect(chat.requests.map(toolNames)).toEqual([[], [], ["vault"]]);
    expect(execute).not.toHaveBeenCalled();
    expect(chat.requests[1].lines.at(-1)).toContain('there is no tool "vault"');
  });

  test.each([
    [{ delivry: "append" }, 'Did you mean "delivery"?'],
    [{ delivery: "apend" }, 'Did you mean "append"?'],
    [{ activeTools: ["pnig"] }, "which is not one of the session's tools"],
    [{ tools: [callable("stray", () => "")] }, "A BaseTool goes in the ToolSession"],
    [{ activeTools: "ping" }, "activeTools must be an array"],
  ])("the options %j are refused", async (options, message) => {
    const { session } = sessionOf([callable("ping", () => "pong")]);

    await expect(async () =>
      host.open({ session, replies: ["Done."], options }).turn("Go"),
    ).rejects.toThrow(message);
  });

  test("a list of tools in place of a session is refused", async () => {
    const session = [callable("ping", () => "pong")] as never;

    await expect(async () => host.open({ session, replies: [] }).turn("Go")).rejects.toThrow(
      "must be a ToolSession",
    );
  });
}
