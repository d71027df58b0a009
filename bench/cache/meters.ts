import type { ChatBody } from "../support/chat-model.js";
import type { Post } from "./llama-server.js";

/** How much of a request the cache served, and how much it did not. */
export interface Use {
  readonly read: number;
  readonly written: number;
}

/** A cache that holds the latest request, and its unit of size. */
export interface Meter {
  /** The first request finds the cache empty. */
  send(requests: readonly ChatBody[]): Promise<Use[]>;
  size(text: string): Promise<number>;
}

const textOf = ({ messages }: ChatBody): string =>
  messages
    .map(({ role, content, tool_calls: calls = [] }) => {
      const asked = calls.map((call) => `${call.function.name}${call.function.arguments}`);
      return `<${role}>${content ?? ""}${asked.join("")}`;
    })
    .join("");

/** An exact-prefix cache, in characters. */
export const CHARACTERS: Meter = {
  send: async (requests) =>
    requests.map(textOf).map((text, call, all) => {
      const before = all[call - 1] ?? "";
      let read = 0;
      while (read < text.length && text[read] === before[read]) read++;
      return { read, written: text.length - read };
    }),
  size: async (text) => text.length,
};

/** The server's own counters, in tokens. */
export function serverMeter(post: Post): Meter {
  type Completion = { timings: { prompt_n: number; cache_n: number } };
  const sizes = new Map<string, number>();
  return {
    async send(requests) {
      const uses: Use[] = [];
      for (const body of requests) {
        const request = { ...body, max_tokens: 1, cache_prompt: uses.length > 0 };
        const { timings } = await post<Completion>("/v1/chat/completions", request);
        uses.push({ read: timings.cache_n, written: timings.prompt_n });
      }
      return uses;
    },
    async size(content) {
      const size =
        sizes.get(content) ??
        (await post<{ tokens: number[] }>("/tokenize", { content })).tokens.length;
      sizes.set(content, size);
      return size;
    },
  };
}
