import { count, LAST, LOOK_UP, Lookup, note, open, outline, streamed } from "./harness.js";
import { USAGE } from "./server/strict-server.js";
import { blocksOf, textOf } from "./server/transcript.js";
import { ONE_PER_WIRE } from "./targets.js";

const live = () => note("n", LAST, ({ inputText, step }) => `Live ${inputText.length} ${step}`);
const roles = ({ history }) => history.map(({ role }) => role);
const run = (session, input, options?) => session.run(input, options);

const usageOf = (calls) => ({
  inputTokens: calls * (USAGE.fresh + USAGE.read),
  outputTokens: calls * USAGE.output,
  cacheReadTokens: calls * USAGE.read,
  cacheWriteTokens: 0,
});

describe.each(ONE_PER_WIRE)("%s", (target) => {
  describe.each([
    ["run", run],
    ["stream", streamed],
  ])("in a %s", (_, turn) => {
    test("a 429 and a 500 are retried with the same bytes, and usage adds up", async () => {
      const lookup = new Lookup();
      const { server, session, receipts } = await open(target, [lookup, live()]);
      server.script = [LOOK_UP, { status: 429 }, { status: 500 }, "Answer."];
      expect(await turn(session, "One")).toMatchObject({ text: "Answer.", usage: usageOf(2) });
      expect(new Set(server.bodies.slice(1)).size).toBe(1);
      expect([server.bodies.length, receipts.length, lookup.runs]).toEqual([4, 2, 1]);
      await turn(session, "Two");
      expect(session.usage).toEqual(usageOf(3));
    });

    test("a lasting 500 is an error, and the tool's result is kept for the next turn", async () => {
      const lookup = new Lookup();
      const { server, session } = await open(target, [lookup, live()]);
      server.script = [LOOK_UP, ...Array(3).fill({ status: 500 })];
      await expect(turn(session, "One")).rejects.toThrow("The server answered 500.");
      expect(session.usage).toEqual(usageOf(1));
      await turn(session, "Go on");
      const sent = textOf(server.last);
      expect([count(sent, "One"), count(sent, "Found."), lookup.runs]).toEqual([1, 1, 1]);
    });

    test("an abort during a tool answers every call, and the session runs again", async () => {
      const controller = new AbortController();
      const lookup = new Lookup(() => {
        if (lookup.runs === 1) return "Found.";
        controller.abort(new Error("Stopped by the user."));
        return new Promise(() => {});
      });
      const { server, session } = await open(target, [lookup, live()]);
      server.script = [{ calls: ["lookup", "lookup", "lookup"] }];
      await expect(turn(session, "One", controller)).rejects.toThrow("Stopped by the user.");
      await turn(session, "Two");
      const results = blocksOf(server.last).filter(({ type }) => type === "result");
      const stopped = expect.stringContaining("was stopped");
      expect(results.map(({ text }) => text)).toEqual(["Found.", stopped, stopped]);
      expect(lookup.runs).toBe(2);
    });

    test("a reply with nothing but thinking leaves a history that is accepted", async () => {
      const { server, session } = await open(target, [live()]);
      server.script = [{}];
      expect((await turn(session, "One")).text).toBe("");
      await turn(session, "Two");
      expect(outline(server.last)).toContain("assistant: (The model gave an empty reply.)");
    });

    test("a call to an illegal name, or with arguments that are no object, is answered", async () => {
      const lookup = new Lookup();
      const { server, session } = await open(target, [lookup, live()]);
      server.script = [{ calls: ["look.up", ["lookup", "[1]"]] }];
      expect((await turn(session, "One")).text).toBe("Done.");
      expect(count(textOf(server.last), "Error: ")).toBe(2);
      expect(lookup.runs).toBe(0);
    });
  });

  // Gemini's wire carries arguments as an object, never as text.
  if (target !== "Gemini") {
    test("arguments that are not JSON go back to the model, and the tool does not run", async () => {
      const lookup = new Lookup();
      const { server, session } = await open(target, [lookup, live()]);
      server.script = [{ calls: [["lookup", '{"query": "a']] }, LOOK_UP];
      expect((await streamed(session, "One")).text).toBe("Done.");
      expect(count(textOf(server.last), "not valid JSON")).toBe(1);
      expect(lookup.runs).toBe(1);
    });
  }

  test.each(["close", "break"])(
    "a stream cut by a %s is an error that leaves no trace",
    async (cut) => {
      const lookup = new Lookup();
      const { server, session } = await open(target, [lookup, live()]);
      await streamed(session, "One");
      server.script = [{ ...LOOK_UP, text: "Half", cut }];
      await expect(streamed(session, "Two")).rejects.toThrow(/stream ended (before|without)/);
      expect([roles(session), lookup.runs]).toEqual([["user", "assistant"], 0]);
      await streamed(session, "Two");
      expect(server.bodies[2]).toBe(server.bodies[1]);
    },
  );
});
