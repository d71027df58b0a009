import { BaseTool, InjectPrompt, MultimodalPrompt } from "inject-prompt";
import { Agent, ChatLLM } from "inject-prompt/agent";
import { blocksOf, bytesOf } from "./server/transcript.js";
import { connect } from "./targets.js";

export const SYSTEM = "system_msg_prompt";
export const BEFORE = "before_input_msg_prompt";
export const AFTER = "after_input_msg_prompt";
export const LAST = "after_intermediate_msg_prompt";
export const POSITIONS = [SYSTEM, BEFORE, AFTER, LAST];

export const NOTICE = "The context that this replaces no longer applies.";

export const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

export const withImage = (text) =>
  new MultimodalPrompt({ parts: [text, { type: "image", image: PNG }] });

/** A context-only tool. Its segment is its `value`, or what that gives for the context. */
export function note(name, position, value) {
  @InjectPrompt({ chat: position, desk: null })
  class Note extends BaseTool {
    name = name;
    description = "A note.";
    value = value;

    formatPrompt(ctx) {
      return typeof this.value === "function" ? this.value(ctx) : this.value;
    }
  }
  return new Note();
}

/** A tool for the model to call. */
export class Lookup extends BaseTool {
  name = "lookup";
  description = "Looks something up.";
  runs = 0;

  constructor(private readonly answer = () => "Found.") {
    super();
  }

  execute(_, toolCtx) {
    this.runs++;
    return this.answer(toolCtx);
  }
}

export const LOOK_UP = { calls: ["lookup"] };

/** On a busy machine, any hook can earn the warning for being slow. */
export const LOGGER = { warn: () => {}, error: console.error };

/** An agent's session with a real provider package, in front of a strict server. */
export async function open(target, tools, { history, snapshot, activeTools, ...llm } = {}) {
  const { server, model } = connect(target);
  const receipts = [];
  const agent = new Agent({
    llm: new ChatLLM({ model, system: "Be brief.", ...llm }),
    tools: () => tools,
    activeTools,
    logger: LOGGER,
    onReceipt: (receipt) => receipts.push(receipt),
  });
  const session = snapshot
    ? await agent.resume(JSON.parse(JSON.stringify(snapshot)))
    : await agent.createSession(undefined, { history });
  return { server, session, receipts };
}

/** Runs a turn as a stream, and gives its last event. */
export async function streamed(session, input, options?) {
  let last;
  for await (const event of session.stream(input, options)) last = event;
  return last;
}

export const count = (text, part) => text.split(part).length - 1;

/** A request as `role: text` lines, with fences as `<tool>…</tool>` and no thinking. */
export function outline(request) {
  const fence = /<(context-\w+)(?: tool="(\w+)")?[^>]*>\n([^]*?)\n<\/\1>/g;
  const show = ({ type, text, name }) =>
    ({ call: `[call ${name}]`, image: "[image]", result: `[result] ${text}` })[type] ?? text;
  return request.messages.map(({ role, blocks }) => {
    const shown = blocks.filter(({ type }) => type !== "thinking").map(show);
    const text = shown.join("\n").replace(fence, (_, __, tool = "app", body) => {
      return `<${tool}>${body}</${tool}>`;
    });
    return `${role}: ${text.replace(/\n+/g, " ")}`;
  });
}

/** `later` begins with every byte of `earlier`, and goes on with a reply. */
export function expectExtends(later, earlier) {
  const prefix = `${bytesOf(blocksOf(earlier))}\n[assistant `;
  expect(bytesOf(blocksOf(later)).slice(0, prefix.length)).toBe(prefix);
}
