// Builds the cases' source. Each case is a module of its own, under this header.
export const HEADER = `
import { jest } from "@jest/globals";
import { type } from "arktype";
import { z } from "zod";
import { BasePrompt, BaseTool, defineTool, InjectPrompt, getPromptPosition, ToolSession } from "inject-prompt";
import type { ChatPosition, DefineToolOptions, HookResult, PromptContext, PromptPosition, ToolContext } from "inject-prompt";
`;

export const CHAT_POSITIONS = [
  "system_msg_prompt",
  "before_input_msg_prompt",
  "after_input_msg_prompt",
  "after_intermediate_msg_prompt",
];
export const DESK_POSITIONS = [
  "system_prompt",
  "instruction_prompt",
  "intermediate_prompt",
  "current_desk_screenshot_prompt",
];

export const NAMED = `readonly name = "tool"; readonly description = "A tool.";`;
export const HOOK = `formatPrompt() { return "text"; }`;
export const POSITION = `{ chat: "system_msg_prompt", desk: "system_prompt" }`;
export const DECORATOR = `@InjectPrompt(${POSITION})`;

/** An undecorated tool with these members. */
export const tool = (members: string) =>
  `export class Tool extends BaseTool { ${NAMED} ${members} }`;

/** A rightly decorated tool with these members. */
export const decorated = (members: string) => `${DECORATOR}\n${tool(members)}`;

/** A tool with a right hook, and these arguments to its decorator. */
export const declared = (args: string) => `@InjectPrompt(${args})\n${tool(HOOK)}`;

/** A tool with this schema, whose `execute` takes this type. */
export const executes = (schema: string, args: string) =>
  tool(`readonly paramsSchema = ${schema}; execute(args: ${args}) { return args; }`);

/** A tool with this `prepare`, whose hook takes this type. */
export const prepares = (prepare: string, prepared: string) =>
  decorated(
    `${prepare} formatPrompt(_: PromptContext, value: ${prepared}) { return \`\${value}\`; }`,
  );
