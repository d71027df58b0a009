/* eslint-disable inject-prompt-warn/consistent-declaration -- The checker cannot follow these wrappers. */
import { BaseTool, getPromptPosition, InjectPrompt } from "inject-prompt";
import { collect, SYSTEM, thrownBy } from "./support.js";

const LAST = { chat: "after_intermediate_msg_prompt", desk: null } as const;

const notes = () =>
  class Notes extends BaseTool {
    name = "notes";
    description = "Notes.";
    formatPrompt() {
      return "text";
    }
  };

function functionAround(Class, prototype) {
  function Wrapper(...args) {
    return Reflect.construct(Class, args, prototype === Class.prototype ? Class : new.target);
  }
  return Object.assign(Wrapper, { prototype });
}

const WRAPPERS = {
  "a subclass": (Class) => class extends Class {},
  "a proxy of the class": (Class) => new Proxy(Class, { construct: (Target) => new Target() }),
  "a proxy of each instance": (Class) =>
    new Proxy(Class, { construct: (Target) => new Proxy(new Target(), {}) }),
  "a function with the same prototype": (Class) => functionAround(Class, Class.prototype),
  "a function that takes over the prototype": (Class) =>
    (Class.prototype.constructor = functionAround(Class, Class.prototype)),
  "a function with a derived prototype": (Class) =>
    functionAround(Class, Object.create(Class.prototype)),
  "a decorator that freezes": (Class) => (Object.freeze(Class.prototype), Object.freeze(Class)),
};

function expectDeclared(Tool) {
  expect([Tool, new Tool()].map(getPromptPosition)).toEqual([SYSTEM, SYSTEM]);
  expect(collect([new Tool()]).segments).toMatchObject([{ position: SYSTEM.chat, text: "text" }]);
}

describe.each(Object.entries(WRAPPERS))("%s", (_, wrap) => {
  test("above ours keeps the declaration", () =>
    expectDeclared(wrap(InjectPrompt(SYSTEM)(notes()))));

  test("below ours gets the declaration", () =>
    expectDeclared(InjectPrompt(SYSTEM)(wrap(notes()))));

  test("leaves a subclass free to inherit or redeclare", () => {
    const Parent = InjectPrompt(SYSTEM)(wrap(notes()));
    const Child = InjectPrompt(LAST)(class extends Parent {});
    expect([Child, class extends Parent {}].map(getPromptPosition)).toEqual([LAST, SYSTEM]);
  });
});

test("a proxy between two declarations does not hide the duplicate", () => {
  const Tool = new Proxy(InjectPrompt(LAST)(notes()), {});
  expect(thrownBy(() => InjectPrompt(SYSTEM)(Tool)).code).toBe("duplicate-declaration");
});

describe("a standard decorator that replaces the class with an unrelated one", () => {
  function replaced(Replacement) {
    const replace = () => Replacement;
    @replace
    @InjectPrompt(SYSTEM)
    class Original extends notes() {}
    return Original;
  }

  test("keeps the declaration", () => expectDeclared(replaced(notes())));

  test("leaves alone a replacement that has its own declaration, or no hook", () => {
    const replacements = [InjectPrompt(LAST)(notes()), class extends BaseTool {}];
    expect(replacements.map(replaced).map(getPromptPosition)).toEqual([LAST, null]);
  });
});
