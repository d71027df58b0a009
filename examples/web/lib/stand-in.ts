// No language model: it follows a few commands, and quotes what the tools injected into its
// request. Delete this file once you have a real model.
import { type ModelReply, type ModelRequest, scriptedModel } from "inject-prompt/testing";
import { ORDERS, PRICES } from "./shop";

/** One request's model. A turn takes it two calls at most. */
export const standIn = () => scriptedModel([reply, reply], { modelId: "offline stand-in" });

const FENCED = /^<(context-\w+) [^]*<\/\1>\s*$/;

function reply({ prompt }: ModelRequest): string | ModelReply {
  const texts = prompt.flatMap(({ role, content }) =>
    typeof content === "string"
      ? [{ role, text: content }]
      : content.flatMap((part) => (part.type === "text" ? [{ role, text: part.text }] : [])),
  );
  const isInjected = ({ role, text }: (typeof texts)[number]) =>
    role === "system" || FENCED.test(text.trim());
  const input = texts.findLast((one) => one.role === "user" && !isInjected(one))?.text ?? "";
  const lines = texts.filter(isInjected).flatMap(({ text }) => text.split("\n"));
  const quote = (start: string) => lines.filter((line) => line.startsWith(start)).join("\n");
  const article = quote("[1] ").replace(/^\[1\] .*?: (.*)/, "$1 [1]");

  const last = prompt.findLast(({ role }) => role === "tool" || role === "assistant");
  const hasResult = last?.role === "tool" && !prompt.slice(prompt.indexOf(last)).some(isInput);
  const toolCalls = commandsIn(input);
  if (toolCalls.length > 0 && !hasResult) return { toolCalls };

  const tool = toolCalls[0]?.name;
  if (tool === "refund") return `${quote("Order ")}\n\n${article}`.trim();
  if (tool === "cart" || /\bcart\b/i.test(input)) return quote("Cart: ");
  if (tool === "remember" || /\b(about me|remember)\b/i.test(input)) {
    return quote("Remembered: ") || "I know nothing about you.";
  }
  if (/\borders?\b/i.test(input) && !article) return quote("Order ");
  return article || HINT;
}

function isInput({ role, content }: ModelRequest["prompt"][number]) {
  return role === "user" && content.some((p) => p.type === "text" && !FENCED.test(p.text.trim()));
}

function commandsIn(input: string) {
  const [, fact] = /^\s*(?:please )?remember(?: that)?:? (\S[^]*)/i.exec(input) ?? [];
  if (fact) return [{ name: "remember", input: { fact } }];
  const words = input.toLowerCase();
  if (words.includes("refund")) {
    const orders = ORDERS.filter(({ id, item }) => words.includes(id) || words.includes(item));
    return orders.map(({ id }) => ({ name: "refund", input: { order: id } }));
  }
  const [action] = /\b(add|remove)\b/.exec(words) ?? [];
  const products = Object.keys(PRICES).filter((name) => RegExp(`\\b${name}\\b`).test(words));
  return action ? products.map((product) => ({ name: "cart", input: { action, product } })) : [];
}

const HINT =
  `I am a stand-in, and know only a few commands. Ask about shipping or returns, or say ` +
  `"remember …", "refund order 1042", or "add" with one of: ${Object.keys(PRICES).join(", ")}.`;
