/* eslint-disable inject-prompt-warn/consistent-declaration -- These tools are wrong on purpose. */
import {
  BaseTool,
  defineTool,
  getPromptPosition,
  PromptCollector,
  ToolArgumentsError,
  ToolSession,
} from "inject-prompt";
import { z } from "zod";
import { collect, ctx, injecting, SYSTEM, thrownBy } from "./support.js";

const LATE = { chat: "after_input_msg_prompt", desk: "intermediate_prompt" } as const;
const formatPrompt = () => "text";
const define = (members) => defineTool({ name: "notes", description: "Notes.", ...members });

function notes() {
  let kept = [];
  return defineTool({
    name: "notes",
    description: "Keep a note.",
    position: SYSTEM,
    paramsSchema: z.object({ text: z.string() }),
    execute: ({ text }) => kept.push(text),
    prepare: async ({ inputText }) => inputText.toUpperCase(),
    formatPrompt: (_, heading) => `${heading}: {${kept.join()}}`,
    saveState: () => kept,
    restoreState: (state) => void (kept = state),
  });
}

describe("a defined tool", () => {
  test("executes, prefetches and injects, with state of its own", async () => {
    const [first, second] = [notes(), notes()].map((tool) => new ToolSession({ tools: [tool] }));
    await first.call("notes", { text: "milk" });
    expect((await first.collect("chat", ctx)).segments).toMatchObject([
      { tool: "notes", position: "system_msg_prompt", text: "HELLO: {milk}" },
    ]);
    expect((await second.collect("desk", ctx)).segments).toMatchObject([{ text: "HELLO: {}" }]);
  });

  test("is a BaseTool that validates its arguments", async () => {
    expect(notes()).toBeInstanceOf(BaseTool);
    await expect(notes().invoke({ text: 1 })).rejects.toThrow(ToolArgumentsError);
  });

  test("has a frozen position of its own, or none without a hook", () => {
    const position = { ...LATE };
    const [late, early] = [define({ position, formatPrompt }), notes()];
    position.chat = "reformat_input_prompt";
    expect([late, early].map(getPromptPosition)).toEqual([LATE, SYSTEM]);
    expect(Object.isFrozen(getPromptPosition(late))).toBe(true);
    const plain = define({ execute() {}, position: undefined, formatPrompt: undefined });
    expect(getPromptPosition(plain)).toBeNull();
    expect(collect([plain]).receipt).toEqual([]);
  });

  test("keeps every member, with live getters and itself as this", () => {
    let count = 0;
    const tool = defineTool(
      Object.freeze({
        name: "notes",
        get description() {
          return `${count} notes`;
        },
        [Symbol.dispose]: formatPrompt,
        needsApproval: true,
        position: SYSTEM,
        formatPrompt() {
          return `${this === tool} ${this.description}`;
        },
      }),
    );
    count = 2;
    expect(collect([tool]).segments).toMatchObject([{ text: "true 2 notes" }]);
    expect([tool.needsApproval, tool[Symbol.dispose]]).toEqual([true, formatPrompt]);
  });

  test("is refused by a second session, unless it is shared", () => {
    const [own, shared] = [notes(), define({ position: SYSTEM, formatPrompt, shared: true })];
    for (const tool of [own, shared, shared]) new ToolSession({ tools: [tool] });
    expect(() => new ToolSession({ tools: [own] })).toThrow(/"notes".*belongs to another session/);
  });
});

describe("a wrong definition", () => {
  const at = (position) => ({ position, formatPrompt });

  test.each([
    ["invalid-desk-position", RangeError, at({ chat: null, desk: "purpose_prompt" }), "intent"],
    ["invalid-desk-position", RangeError, at({ chat: "system_msg_prompt" }), "both keys"],
    ["invalid-chat-position", RangeError, at({ chat: "sytem_msg_prompt" }), "Did you mean"],
    ["invalid-chat-position", RangeError, at("system_msg_prompt"), "as in position: { chat"],
    ["invalid-chat-position", RangeError, at(null), "as in position: { chat"],
    ["no-position", RangeError, at({ chat: null, desk: null }), "remove position"],
    ["missing-declaration", TypeError, { formatPrompt }, "Add a position"],
    ["missing-hook", TypeError, { position: SYSTEM, execute() {} }, "remove position"],
    ["missing-hook", TypeError, { position: SYSTEM, formatPrompt: "text" }, "function"],
    ["async-hook", TypeError, { position: SYSTEM, formatPrompt: async () => "" }, "prepare"],
    ["final-override", TypeError, { invoke() {} }, "execute instead"],
    ["untrusted-in-system", RangeError, { ...at(SYSTEM), untrusted: true }, "system role"],
  ])("throws %s at once (%#)", (code, kind, members, phrase) => {
    const error = thrownBy(() => define(members));
    expect([error.code, error.constructor.name]).toEqual([code, kind.name]);
    expect(error.message).toMatch(/^defineTool\("notes"\) /);
    expect(error.message).toContain(phrase);
    expect(error.message).not.toMatch(/decorator|InjectPrompt/);
  });

  test.each([undefined, null, "notes", [], class {}, new (class Notes {})()])(
    "%p is no plain object",
    (options) => expect(() => defineTool(options)).toThrow(/takes a plain object/),
  );

  test("meets the checks of registration", () => {
    expect(() => collect([define({})])).toThrow(/neither execute nor formatPrompt/);
    expect(() => collect([define({ name: "a b", execute() {} })])).toThrow(/providers refuse/);
  });
});

describe("an untrusted class", () => {
  const untrusted = (position) => injecting("search", formatPrompt, { position, untrusted: true });

  test.each([
    [{ ...LATE, chat: SYSTEM.chat }, /declares chat: "system_msg_prompt", but.*For chat, use "bef/],
    [{ ...LATE, desk: SYSTEM.desk }, /declares desk: "system_prompt", but.*For desk, use "inst/],
    [SYSTEM, /For chat.*For desk/],
  ])("is refused at registration with %j", (position, message) => {
    const tool = untrusted(position);
    const error = thrownBy(() => new PromptCollector([tool]));
    expect(error).toMatchObject({ code: "untrusted-in-system" });
    expect(error.message).toMatch(message);
  });

  test("is accepted elsewhere", () => {
    expect(collect([untrusted(LATE)]).segments).toHaveLength(1);
  });

  test("may inherit its position, and say so in a getter that reads a field", () => {
    class Child extends injecting("search", formatPrompt).constructor {
      #isPublic = true;
      get untrusted() {
        return this.#isPublic;
      }
    }
    const tool = new Child();
    expect(thrownBy(() => collect([tool])).code).toBe("untrusted-in-system");
  });
});
