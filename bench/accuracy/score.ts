import type { Question } from "./conversations.js";

/** `stale` names an answer that was once right. `wrong` is any other failure. */
export type Verdict = "right" | "stale" | "wrong";

/** A reply is right if the answer is the only candidate that it adds to the question's own words. */
export function score(reply: string, question: Question, candidates: readonly string[]): Verdict {
  const said = wordsIn(withoutThinking(reply));
  const asked = wordsIn(question.text);
  const named = candidates.filter((word) => {
    return said.has(word.toLowerCase()) && !asked.has(word.toLowerCase());
  });
  if (named.some((word) => question.stale.includes(word))) return "stale";
  return named.length === 1 && named[0] === question.answer ? "right" : "wrong";
}

const wordsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** Some servers leave a model's thinking in its text, and the cap on output may cut it short. */
const withoutThinking = (text: string): string => text.replace(/<think>[^]*?(<\/think>|$)/g, "");
