/** How a tool was written: as a class, or as the object that `defineTool` takes. */
export type ToolForm = "class" | "defineTool";

const POSITION = '{ chat: "system_msg_prompt", desk: "system_prompt" }';

const FOR_CLASS = {
  malformed: `must call InjectPrompt with one object that has both keys, as in @InjectPrompt(${POSITION}).`,
  "not-a-tool":
    "is decorated with @InjectPrompt, but is no BaseTool. " +
    "Make it extend BaseTool, or remove the decorator.",
  "duplicate-declaration":
    "has more than one @InjectPrompt. Keep one: it declares both families. " +
    "To move an inherited hook, decorate a subclass.",
  "missing-hook":
    "is declared with @InjectPrompt, but has no formatPrompt method. " +
    "Add formatPrompt(ctx) { … } (a class field does not count), or remove the decorator.",
  "field-hook":
    "has formatPrompt as a class field or accessor, where a method is needed. " +
    "Write formatPrompt(ctx) { … }.",
  "missing-declaration":
    "has formatPrompt, but does not declare where its text goes. " +
    `Add a decorator such as @InjectPrompt(${POSITION}), or remove the method.`,
  "no-position":
    "declares chat: null and desk: null, so it could never inject. " +
    "Name a position, or remove the decorator and formatPrompt instead.",
  "async-hook":
    "has an async or generator formatPrompt, but the hook must return its text at once. " +
    "Do the waiting in prepare or execute, and only read the result here.",
};

/** What is wrong and how to repair it, to follow the tool's name. */
export const REASONS: Record<ToolForm, typeof FOR_CLASS> = {
  class: FOR_CLASS,
  defineTool: {
    ...FOR_CLASS,
    malformed: `must give position as one object that has both keys, as in position: ${POSITION}.`,
    "missing-hook":
      "has a position, but no formatPrompt function. " +
      "Add formatPrompt(ctx) { … }, or remove position.",
    "field-hook":
      "has formatPrompt as an accessor, where a function is needed. Write formatPrompt(ctx) { … }.",
    "missing-declaration":
      "has formatPrompt, but does not declare where its text goes. " +
      `Add a position such as position: ${POSITION}, or remove formatPrompt.`,
    "no-position":
      "declares chat: null and desk: null, so it could never inject. " +
      "Name a position, or remove position and formatPrompt instead.",
  },
};

/** What stands for the class's name in messages about a tool from `defineTool`. */
export function definedToolName(name: unknown): string {
  return `defineTool(${typeof name === "string" ? JSON.stringify(name) : "…"})`;
}
