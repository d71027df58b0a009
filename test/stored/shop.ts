// The tools of a small shop, and a script for the model, for every host's tests.
import { defineTool } from "inject-prompt";

export const POSITION = { chat: "system_msg_prompt", desk: "system_prompt" } as const;

/** A list of items that the model adds to, and sees before every call. */
export function list(name, members = {}) {
  let items = [];
  return defineTool({
    name,
    description: `Adds to the ${name}.`,
    paramsSchema: { type: "object", properties: { item: { type: "string" } } },
    position: POSITION,
    execute: ({ item }) => `${items.push(item)} in all`,
    formatPrompt: () => `${name}: ${items.join(", ")}.`,
    saveState: () => items,
    restoreState: (saved) => void (items = saved),
    ...members,
  });
}

export const cart = () => list("cart", { rewinds: true });

export const call = (name, input = {}) => ({ name, input });

/** The replies of a turn that adds an item to the cart, and to a tool that does not rewind. */
export const adding = (item) => [call("cart", { item }), call("seen", { item }), "Done."];

/** A store that keeps text, as a database does. Set `isDown` to make it fail. */
export function database() {
  const rows = new Map();
  const store = {
    rows,
    isDown: false,
    async get(id) {
      if (store.isDown) throw new Error("connect ECONNREFUSED");
      return JSON.parse(rows.get(id)?.text ?? "null");
    },
    async compareAndSet(id, snapshot, expected) {
      if (store.isDown) throw new Error("connect ECONNREFUSED");
      if ((rows.get(id)?.revision ?? "") !== expected) return false;
      rows.set(id, { revision: snapshot.revision, text: JSON.stringify(snapshot) });
      return true;
    },
  };
  return store;
}

/** A model's replies: text, a tool call, or a function that gives one. It records each request. */
export class Script {
  readonly requests: string[] = [];
  replies = [];
  #calls = 0;

  async next(request) {
    this.requests.push(JSON.stringify(request));
    const next = this.replies.shift();
    const reply = typeof next === "function" ? await next() : next;
    if (reply === undefined) throw new Error("The script has no more replies.");
    return typeof reply === "string" ? reply : { ...reply, id: `call-${++this.#calls}` };
  }
}

export const SUMMARY = "Summary: the user is shopping.";

/**
 * What a host does to the messages from step 3 on: drop old tool calls, summarise all but the
 * latest call and its result, or summarise those too.
 */
export type Compaction = "prunes" | "summarises" | "summarises everything";

/** One conversation on a stateless server. Each method is a request, with new tools and a new session. */
export interface Chat {
  /** `edit` is the number of the user message to replace, from 0. What follows it is dropped. */
  say(text: string, options?: { edit?: number; compaction?: Compaction; signal? }): Promise<void>;
  approve(): Promise<void>;
  /** Opens the session outside a run. */
  open(): Promise<{ tools; forget }>;
}

export type Host = (setup: { store; script: Script; tools; stream; options; delivery }) => Chat;

export const ID = "chat-1";

/** The messages before the user message with this number. */
export function before(messages, edit, isUser = ({ role }) => role === "user") {
  if (edit === undefined) return messages;
  return messages.slice(0, messages.indexOf(messages.filter(isUser)[edit]));
}

/** The AI SDK and the Agents SDK both have one message for a call, and one for its result. */
export function summarised(messages, compaction: Compaction) {
  return [
    { role: "user", content: SUMMARY },
    ...(compaction === "summarises" ? messages.slice(-2) : []),
  ];
}
