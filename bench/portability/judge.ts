import { Template } from "@huggingface/jinja";
import type { ChatBody, ChatMessage } from "../support/chat-model.js";
import { markersIn } from "./conversation.js";

export type Verdict = "kept" | "refused" | "text lost" | "out of order" | "reasoning lost";

/** Judges a conversation's requests, given the same conversation with nothing injected. */
export type Judge = (requests: readonly ChatBody[]) => Verdict;

/** A judge for one template, or the reason why it fails even the `plain` requests. */
export function judgeFor(source: string, plain: readonly ChatBody[]): Judge | Verdict {
  let template: Template | undefined;
  let verdict: Verdict = "refused";
  // As in llama.cpp, a call's arguments are an object unless the template only takes text.
  for (const parsesArguments of [true, false]) {
    const render = (body: ChatBody): string[] =>
      markersIn((template ??= new Template(source)).render(contextOf(body, parsesArguments)));
    const judge: Judge = (requests) => {
      try {
        const verdicts = requests.map((body, at) =>
          compare(body, render(body), render(plain[at] as ChatBody)),
        );
        return verdicts.find((it) => it !== "kept") ?? "kept";
      } catch {
        return "refused";
      }
    };
    const own = judge(plain);
    if (own === "kept") return judge;
    if (own !== "refused") verdict = own;
  }
  return verdict;
}

const isThought = (marker: string): boolean => marker.startsWith("THOUGHT");

function compare({ messages }: ChatBody, rendered: string[], plain: string[]): Verdict {
  const markersOf = (some: readonly ChatMessage[]): string[] =>
    some.flatMap(({ content }) => markersIn(content ?? ""));
  if (!markersOf(messages).every((marker) => rendered.includes(marker))) return "text lost";

  // A template may move the system prompt down to the latest input, as Mistral's do.
  const input = messages.findLastIndex(({ content }) => content?.includes("MESSAGEinput"));
  const orders = [messages.slice(1), [...messages.slice(0, 1), ...messages.slice(input)]];
  if (!orders.every((some) => isInOrder(markersOf(some), rendered))) return "out of order";

  const thoughts = plain.filter(isThought);
  return thoughts.every((marker) => rendered.includes(marker)) ? "kept" : "reasoning lost";
}

/** Each of `expected` comes once, and in that order. */
function isInOrder(expected: readonly string[], rendered: readonly string[]): boolean {
  return String(rendered.filter((marker) => expected.includes(marker))) === String(expected);
}

function contextOf(
  { messages, tools }: ChatBody,
  parsesArguments: boolean,
): Record<string, unknown> {
  const adapt = ({ content, tool_calls: calls, ...message }: ChatMessage): object => ({
    ...message,
    content: content ?? "",
    // gpt-oss has its own name for reasoning.
    ...(message.reasoning_content && { thinking: message.reasoning_content }),
    ...(calls && {
      tool_calls: calls.map(({ function: { name, arguments: json }, ...call }) => ({
        ...call,
        function: { name, arguments: parsesArguments ? JSON.parse(String(json)) : json },
      })),
    }),
  });
  const tokens = { bos_token: "<s>", eos_token: "</s>" };
  return { messages: messages.map(adapt), tools, add_generation_prompt: true, ...tokens };
}
