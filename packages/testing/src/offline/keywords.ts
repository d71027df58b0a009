const FILLER = new Set(
  `a about an and any are as at be by can could d did do does explain for from get go happen happens
   has have help how i if in is it its know like me mean my need of on or our please s should so tell
   that the their them then there these this to use want was we what when where which who why will
   with work works would you your
   什么 怎么 怎样 如何 哪些 哪个 哪里 多少 多久 几点 几号 几 可以 请问 请 我 你 的 了 是 在 有 吗 呢 和`.split(
    /\s+/,
  ),
);

const STEM_LENGTH = 6;

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** The words that carry meaning, cut down so that `caches`, `cached` and `caching` are one. */
export function keywords(text: string): Set<string> {
  const runs = text
    .normalize("NFKC")
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]{1,200}/gu);
  const words = (runs ?? []).flatMap(splitRun).filter((word) => !FILLER.has(word));
  return new Set(words.map(stem));
}

/** Some scripts, such as Chinese, put no spaces between words. */
function splitRun(run: string): string[] {
  return /^\w+$/.test(run) ? [run] : Array.from(segmenter.segment(run), ({ segment }) => segment);
}

function stem(word: string): string {
  return word
    .replace(/(?<=...)(ings?|ies|ied|ed|es|(?<!s)s|e|y)$/, "")
    .replace(/(?<=..)([a-z])\1$/, "$1")
    .slice(0, STEM_LENGTH);
}
