import { describeValue } from "../text/describe-value.js";

/** The fallback key, and some common tags. Any BCP 47 tag is a locale. */
export const Locale = Object.freeze({
  DEFAULT: "default",
  EN_US: "en-US",
  ZH_CN: "zh-CN",
  ZH_TW: "zh-TW",
} as const);

/** The canonical tag for a locale however it is typed: `zh_CN`, `ZH-cn`, `zh_CN.UTF-8`. */
export function normalizeLocale(locale: string): string {
  if (locale === Locale.DEFAULT) return locale;
  try {
    const tag = locale
      .trim()
      .replace(/[.@].*/, "")
      .replaceAll("_", "-");
    return /^(default|c|posix|)$/i.test(tag) ? Locale.DEFAULT : new Intl.Locale(tag).baseName;
  } catch (cause) {
    throw new RangeError(
      `${describeValue(locale)} is not a locale. Use a BCP 47 tag such as "en" or "zh-CN".`,
      { cause },
    );
  }
}

/** The best of `available` for a reader of `wanted`. All are canonical tags. */
export function matchLocale(wanted: string, available: readonly string[]): string | undefined {
  if (available.includes(wanted)) return wanted;
  const tags = available.filter((tag) => tag !== Locale.DEFAULT);
  const fallback = tags.length < available.length ? Locale.DEFAULT : undefined;
  if (wanted === Locale.DEFAULT || tags.length === 0) return fallback;

  const { language, script, region } = new Intl.Locale(wanted).maximize();
  const parents = [
    `${language}-${script}-${region}`,
    `${language}-${region}`,
    `${language}-${script}`,
    language,
  ];
  // A reader of one script is never given another region's text in a different script.
  const readable = tags.filter((tag) => {
    const other = new Intl.Locale(tag).maximize();
    return tag === language || (other.language === language && other.script === script);
  });
  return parents.find((tag) => readable.includes(tag)) ?? readable[0] ?? fallback;
}
