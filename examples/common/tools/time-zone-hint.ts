import {
  BaseTool,
  FStrPromptTemplate,
  InjectPrompt,
  Locale,
  NormalizePrompt,
  type PromptContext,
} from "inject-prompt";

const HINT = new FStrPromptTemplate({
  templates: {
    [Locale.DEFAULT]:
      "The user's time zone is {zone}. The date and time there today, right now: {now}.",
    [Locale.ZH_CN]: "用户的时区是 {zone}。今天的日期和现在的时间：{now}。",
    de: "Die Zeitzone des Nutzers ist {zone}. Datum und Uhrzeit dort, heute und jetzt: {now}.",
  },
});

/** Context only: it has no `execute`, so it is never offered to the model. */
@InjectPrompt({ chat: "before_input_msg_prompt", desk: "system_prompt" })
export class TimeZoneHint extends BaseTool {
  readonly name = "time_zone";
  readonly description = "Tells the model the user's local time, in the user's language.";

  readonly #zone: string;

  /** @param timeZone an IANA name; by default, this computer's */
  constructor(timeZone?: string) {
    super();
    try {
      // Also loads the zone's data, which is too slow for a hook.
      this.#zone = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
    } catch (cause) {
      throw new RangeError(`"${timeZone}" is not a time zone. Use a name such as Europe/Paris.`, {
        cause,
      });
    }
  }

  formatPrompt(ctx: PromptContext): NormalizePrompt {
    const clock = new Intl.DateTimeFormat(ctx.locale === Locale.DEFAULT ? "en" : ctx.locale, {
      timeZone: this.#zone,
      dateStyle: "full",
      timeStyle: "short",
    });
    // ctx.now, not Date.now(): the same context must give the same text.
    const variables = { zone: this.#zone, now: clock.format(ctx.now) };
    return new NormalizePrompt({ template: HINT, variables });
  }
}
