import { stemmer } from "stemmer";
import stopword from "stopword";

const QUESTION_WORDS = ["does", "when", "why", "explain", "please", "什么", "如何", "怎么"];
const STOP_WORDS = new Set([...stopword.eng, ...stopword.zho, ...QUESTION_WORDS]);

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** The stems of a text's words, without those that every text has. */
export function termsOf(text: string): string[] {
  const runs = text.normalize("NFKC").match(/[\p{L}\p{M}\p{N}]{1,200}/gu) ?? [];
  const words = runs.flatMap(splitRun).map((word) => word.toLowerCase());
  return words.filter((word) => !STOP_WORDS.has(word)).map((word) => stemmer(word));
}

/** What a text is indexed under: `maxRetries` is found by its parts too. */
export function indexTermsOf(text: string): string[] {
  const names = text.match(/[A-Za-z]+/g)?.filter((word) => /[a-z][A-Z]/.test(word)) ?? [];
  const parts = names.flatMap((name) => name.split(/(?<=[a-z])(?=[A-Z])/));
  return termsOf([text, ...parts].join(" "));
}

/** Some scripts, such as Chinese, put no spaces between words. */
function splitRun(run: string): string[] {
  return /^\w+$/.test(run) ? [run] : Array.from(segmenter.segment(run), ({ segment }) => segment);
}
