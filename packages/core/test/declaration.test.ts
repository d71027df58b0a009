/* eslint-disable inject-prompt/valid-position, inject-prompt/consistent-declaration,
   inject-prompt-warn/consistent-declaration -- These classes are wrong on purpose. */
import { BaseTool, getPromptPosition, InjectPrompt, PromptCollector } from "inject-prompt";
import { callable, collect, SYSTEM, thrownBy } from "./support.js";

const LAST = { chat: "after_intermediate_msg_prompt", desk: null } as const;

abstract class Named extends BaseTool {
  name = "tool";
  description = "A tool.";
}

abstract class Hooked extends Named {
  formatPrompt() {
    return "text";
  }
}

const declare = (...args) => InjectPrompt(...args)(class Notes extends Hooked {});

function expectFault(action, kind, code, ...phrases) {
  const error = thrownBy(action);
  expect([error.constructor.name, error.code]).toEqual([kind.name, code]);
  for (const phrase of phrases) expect(error.message).toContain(phrase);
}

describe("a legal declaration", () => {
  test("is frozen, and is read from the class or an instance", () => {
    const given = { ...SYSTEM };
    const Tool = declare(given);
    given.chat = "reformat_input_prompt";
    expect(getPromptPosition(Tool)).toEqual(SYSTEM);
    expect(getPromptPosition(new Tool())).toBe(getPromptPosition(Tool));
    expect(Object.isFrozen(getPromptPosition(Tool))).toBe(true);
  });

  test("is null for a tool with no hook", () => {
    expect(getPromptPosition(callable("plain", () => 1))).toBeNull();
  });

  test.each([
    ["system_msg_prompt", "system_prompt"],
    ["before_input_msg_prompt", "instruction_prompt"],
    ["after_input_msg_prompt", "intermediate_prompt"],
    ["after_intermediate_msg_prompt", null],
    [null, "current_desk_screenshot_prompt"],
  ])("may be %s with %s", (chat, desk) => {
    expect(getPromptPosition(declare({ chat, desk }))).toEqual({ chat, desk });
  });
});

describe("an illegal position", () => {
  test.each([
    ["chat", "reformat_input_prompt", "never change the user's intent"],
    ["desk", "purpose_prompt", "never change the user's intent"],
    ["desk", "prefix_prompt", "never change the user's intent"],
    ["desk", "original_desk_screenshot_prompt", "never change history"],
    ["chat", "system_prompt", 'a desk position. Did you mean "system_msg_prompt"?'],
    ["desk", "after_input_msg_prompt", "a chat position"],
    ["chat", "sytem_msg_prompt", 'Did you mean "system_msg_prompt"?'],
    ["desk", "currentDeskScreenshot", 'Did you mean "current_desk_screenshot_prompt"?'],
    ["chat", "constructor", "not a chat position. Use"],
    ["desk", "purpose", "not a desk position. Use"],
    ["chat", 7, "not a chat position"],
    ["desk", false, "not a desk position"],
  ])("%s: %j is refused with its reason", (family, value, reason) => {
    const action = () => declare({ ...SYSTEM, [family]: value });
    const code = `invalid-${family}-position`;
    expectFault(action, RangeError, code, "Notes", JSON.stringify(value), reason, "or null");
  });

  test("a missing key is not taken for silence", () => {
    const action = () => declare({ chat: "system_msg_prompt" });
    expectFault(action, RangeError, "invalid-desk-position", "needs both keys");
  });

  test("two nulls are told to remove the decorator", () => {
    const action = () => declare({ chat: null, desk: null });
    expectFault(action, RangeError, "no-position", "remove the decorator");
  });

  test.each([
    ["two strings", () => declare("system_msg_prompt", "system_prompt")],
    ["no argument", () => declare()],
    ["a bare decorator", () => InjectPrompt(class Notes extends Hooked {}, { kind: "class" })],
  ])("%s gets the right spelling", (_, action) => {
    expectFault(action, RangeError, "invalid-chat-position", "Notes", "@InjectPrompt({ chat: ");
  });

  test("the checks run in order: hook, then two nulls, then chat, then desk", () => {
    const bare = () => InjectPrompt({ chat: null, desk: null })(class extends Named {});
    expect(thrownBy(bare).code).toBe("missing-hook");
    expect(thrownBy(() => declare({ chat: "x", desk: "y" })).code).toBe("invalid-chat-position");
  });
});

describe("an illegal class", () => {
  const decorate = (target) => () => InjectPrompt(SYSTEM)(target);
  const register = (tool) => () => new PromptCollector([tool]);

  test("with no hook is refused at import, with a word on fields", () => {
    expectFault(
      decorate(class Empty extends Named {}),
      TypeError,
      "missing-hook",
      "Empty",
      "field",
    );
  });

  test("with no declaration is refused at construction", () => {
    class Undeclared extends Hooked {}
    expectFault(() => new Undeclared(), TypeError, "missing-declaration", "Undeclared");
  });

  test.each([
    ["async", { async formatPrompt() {} }],
    ["generator", { *formatPrompt() {} }],
    ["async generator", { async *formatPrompt() {} }],
  ])("with an %s hook is refused, also when it only overrides", (_, methods) => {
    const subclass = (Base) => {
      class Waits extends Base {}
      Object.assign(Waits.prototype, methods);
      return Waits;
    };
    expectFault(decorate(subclass(Named)), TypeError, "async-hook", "prepare");
    expectFault(() => new (subclass(declare(SYSTEM)))(), TypeError, "async-hook", "Waits");
  });

  test("with a field hook is refused at registration", () => {
    const withField = (tool) => Object.assign(tool, { formatPrompt: () => "text" });
    expectFault(register(withField(callable("a", () => 1))), TypeError, "field-hook");
    expectFault(register(withField(new (declare(SYSTEM))())), TypeError, "field-hook");
  });

  test.each(["toPrompt", "invoke"])("that overrides %s is refused, as method or field", (name) => {
    class Overrides extends Named {}
    Overrides.prototype[name] = () => null;
    expectFault(() => new Overrides(), TypeError, "final-override", name);
    expectFault(
      register(callable("a", () => 1, { [name]: () => null })),
      TypeError,
      "final-override",
    );
  });

  test("with two decorators keeps the first declaration", () => {
    const Tool = declare(LAST);
    expectFault(decorate(Tool), TypeError, "duplicate-declaration");
    expect(getPromptPosition(Tool)).toEqual(LAST);
  });

  test.each([class Stranger {}, () => {}, {}, undefined])("%p is not a tool", (target) => {
    expectFault(decorate(target), TypeError, "not-a-tool", "extend BaseTool");
  });
});

describe("inheritance", () => {
  @InjectPrompt(SYSTEM)
  class Parent extends Hooked {}

  test("a child redeclares, a sibling inherits, and the parent is unchanged", () => {
    @InjectPrompt(LAST)
    class Child extends Parent {}
    class Sibling extends Parent {}
    expect([Parent, Child, Sibling].map(getPromptPosition)).toEqual([SYSTEM, LAST, SYSTEM]);
    expect(collect([new Child()]).segments).toMatchObject([{ position: LAST.chat, text: "text" }]);
  });

  test("overriding the hook through a mixin keeps the positions", () => {
    const loud = (Base) =>
      class extends Base {
        formatPrompt() {
          return super.formatPrompt().toUpperCase();
        }
      };
    const { segments } = collect([new (loud(Parent))()]);
    expect(segments).toMatchObject([{ position: SYSTEM.chat, text: "TEXT" }]);
  });

  test("instanceof still tells one tool class from another", () => {
    const other = callable("other", () => 1);
    expect([other instanceof BaseTool, other instanceof Parent]).toEqual([true, false]);
    expect(new Parent()).toBeInstanceOf(Hooked);
  });
});

describe("registration", () => {
  const named = (name) => callable(name, () => 1);

  test.each(["", "has space", "a.b", "1st", "-a", "搜索", "a\n", "a".repeat(65), undefined])(
    "refuses the name %j",
    (name) => expect(() => collect([named(name)])).toThrow(/providers refuse/),
  );

  test("accepts the longest legal name", () => {
    expect(new PromptCollector([named("_-9".padEnd(64, "a"))]).tools).toHaveLength(1);
  });

  test.each([
    [[named("a"), named("a")], /Two tools are named "a"/],
    [[Named], /tools\[0\] is a function.*with new/],
    [[named("a"), { name: "b" }], /tools\[1\].*Extend BaseTool/],
    [named("a"), /must be an array/],
    [[new (class Idle extends Named {})()], /neither execute nor formatPrompt/],
    [[callable("a", () => 1, { saveState: () => 1 })], /only one of saveState and restoreState/],
    [[callable("a", () => 1, { prepareEvery: "step" })], /Use "turn" or "call"/],
  ])("explains mistake %#", (tools, message) => {
    expect(() => collect(tools)).toThrow(message);
  });
});
