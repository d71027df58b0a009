import {
  declared,
  decorated,
  DECORATOR,
  executes,
  HOOK,
  NAMED,
  POSITION,
  prepares,
  tool,
} from "./source.js";

const INTENT = "is closed to tools: a tool can never change the user's intent";
const HISTORY = "is closed to tools: a tool can never change history";
const SPELLING = "write @InjectPrompt({ chat, desk })";
const SYNCHRONOUS = "formatPrompt must return at once";
const RETURNS = "formatPrompt must return a string, a BasePrompt, null or undefined";
const QUERY = "z.object({ query: z.string() })";

/** Wrong code, and what `tsc` must say about it. */
export const REJECTED: Record<string, [code: string, says: string]> = {
  "the user's input": [
    declared(`{ chat: "reformat_input_prompt", desk: null }`),
    `'reformat_input_prompt' ${INTENT}`,
  ],
  "the task": [declared(`{ chat: null, desk: "purpose_prompt" }`), `'purpose_prompt' ${INTENT}`],
  "the prefix": [
    declared(`{ chat: "system_msg_prompt", desk: "prefix_prompt" }`),
    `'prefix_prompt' ${INTENT}`,
  ],
  "the original screenshot": [
    declared(`{ chat: null, desk: "original_desk_screenshot_prompt" }`),
    HISTORY,
  ],
  "an unknown chat position": [
    declared(`{ chat: "system", desk: null }`),
    "'system' is not a chat position",
  ],
  "an unknown desk position": [declared(`{ chat: null, desk: "" }`), "'' is not a desk position"],
  "a desk position for chat": [
    declared(`{ chat: "system_prompt", desk: null }`),
    "'system_prompt' is a desk position, not a chat position",
  ],
  "a chat position for desk": [
    declared(`{ chat: null, desk: "system_msg_prompt" }`),
    "'system_msg_prompt' is a chat position, not a desk position",
  ],
  "a position that is no string": [
    declared(`{ chat: false, desk: "system_prompt" }`),
    "chat must be a position or null",
  ],
  "an undefined position": [
    declared(`{ chat: "system_msg_prompt", desk: undefined }`),
    "desk must be a position or null",
  ],
  "a missing chat key": [declared(`{ desk: "system_prompt" }`), "Property 'chat' is missing"],
  "a missing desk key": [declared(`{ chat: "system_msg_prompt" }`), "Property 'desk' is missing"],
  "an empty declaration": [declared("{}"), SPELLING],
  "a third key": [
    declared(`{ chat: null, desk: "system_prompt", priority: 1 }`),
    "'priority' does not exist",
  ],
  "two nulls": [declared("{ chat: null, desk: null }"), "both null; remove the decorator instead"],
  "two nulls in a constant": [
    `const silent = { chat: null, desk: null };\n${declared("silent")}`,
    "both null",
  ],
  "a forbidden position in a constant": [
    `const at = { chat: null, desk: "purpose_prompt" } as const;\n${declared("at")}`,
    INTENT,
  ],
  "a forbidden position in one branch": [
    declared(`{ chat: null, desk: Date.now() ? "system_prompt" : "purpose_prompt" }`),
    INTENT,
  ],
  "a position widened to string": [`const at = ${POSITION};\n${declared("at")}`, "add 'as const'"],
  "two strings in place of an object": [declared(`"system_msg_prompt", "system_prompt"`), SPELLING],
  "one string in place of an object": [declared(`"system_msg_prompt"`), SPELLING],
  "an array in place of an object": [declared(`["system_msg_prompt", "system_prompt"]`), SPELLING],
  "a second argument": [declared(`${POSITION}, "system_prompt"`), SPELLING],
  "no argument": [declared(""), "but got 0"],
  "a bare decorator": [`@InjectPrompt\n${tool(HOOK)}`, SPELLING],

  "a class that is no tool": [
    `${DECORATOR} export class Plain { ${NAMED} ${HOOK} }`,
    "must extend BaseTool",
  ],
  "a plain call on a class that is no tool": [
    `InjectPrompt(${POSITION})(Date);`,
    "must extend BaseTool",
  ],
  "a plain call on an instance": [
    `${tool(HOOK)} InjectPrompt(${POSITION})(new Tool());`,
    "takes a class",
  ],
  "the decorator on a method": [tool(`${DECORATOR} ${HOOK}`), "signature of method decorator"],
  "a missing hook": [decorated("execute() {}"), "needs a formatPrompt method"],
  "a static hook": [decorated(`static ${HOOK}`), "needs a formatPrompt method"],
  "a misspelt hook": [decorated(`formatprompt() { return ""; }`), "needs a formatPrompt method"],
  "an async hook": [decorated(`async ${HOOK}`), SYNCHRONOUS],
  "a hook that returns a promise": [
    decorated(`formatPrompt() { return Promise.resolve(""); }`),
    SYNCHRONOUS,
  ],
  "a generator hook": [decorated(`*formatPrompt() { yield ""; }`), SYNCHRONOUS],
  "an async generator hook": [decorated(`async *formatPrompt() { yield ""; }`), SYNCHRONOUS],
  "an async hook in an undecorated subclass": [
    `${decorated(HOOK)} export class Child extends Tool { async ${HOOK} }`,
    "'Promise<string>' is not assignable",
  ],
  "a hook that returns a number": [decorated("formatPrompt() { return 1; }"), RETURNS],
  "a hook that returns an array": [decorated(`formatPrompt() { return ["a"]; }`), RETURNS],
  "a hook that may return false": [
    decorated(`formatPrompt() { return Date.now() > 0 && "text"; }`),
    RETURNS,
  ],
  "a hook that changes its context": [
    decorated(`formatPrompt(ctx: PromptContext) { ctx.conversation.push(ctx.input); }`),
    "'push' does not exist on type 'readonly",
  ],
  "an overridden toPrompt": [
    tool("toPrompt() { return null; }"),
    "toPrompt is final; write formatPrompt",
  ],
  "an overridden toPrompt that calls super": [
    tool("toPrompt(ctx: PromptContext) { return super.toPrompt(ctx); }"),
    "toPrompt is final",
  ],
  "an overridden invoke": [
    tool(`async invoke() { return "done"; }`),
    "invoke is final; write execute",
  ],
  "an invoke field": [tool("invoke = async (args?: unknown) => args;"), "invoke is final"],

  "an argument of the wrong type for zod": [
    executes(QUERY, "{ query: number }"),
    "'string' is not assignable to type 'number'",
  ],
  "an argument that zod does not give": [
    executes(QUERY, "{ query: string; limit: number }"),
    "'limit' is missing",
  ],
  "an argument narrower than zod's": [
    executes(QUERY, `{ query: "a" }`),
    `'string' is not assignable to type '"a"'`,
  ],
  "a required argument that zod makes optional": [
    executes("z.object({ n: z.number().optional() })", "{ n: number }"),
    "'n'",
  ],
  "zod's input in place of its output": [
    executes("z.object({ n: z.string().transform(Number) })", "{ n: string }"),
    "'number' is not assignable to type 'string'",
  ],
  "an argument of the wrong type for ArkType": [
    executes(`type({ query: "string" })`, "{ query: number }"),
    "'string' is not assignable to type 'number'",
  ],
  "an argument that ArkType does not give": [
    executes(`type({ query: "string" })`, "{ query: string; limit: number }"),
    "'limit' is missing",
  ],
  "a schema that is no object": [tool(`readonly paramsSchema = "query";`), "ParamsSchema"],
  "a prepared value of the wrong type": [
    prepares("async prepare() { return 1; }", "string"),
    "'number' is not assignable to type 'string'",
  ],
  "a prepared value that may be missing": [
    prepares(`async prepare() { return ["a"].at(1); }`, "string"),
    "'undefined' is not assignable to type 'string'",
  ],
  "a prepared value with no prepare": [prepares("", "string"), "not assignable to type 'string'"],
};
