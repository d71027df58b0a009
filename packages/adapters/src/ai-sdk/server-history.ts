import type { WithOptions } from "./sdk-message.js";

const SETTINGS = ["previousResponseId", "previousInteractionId", "conversation"];

/** The provider option, if any, that makes the server keep a request's history. */
export function serverHistoryIn({ providerOptions = {} }: WithOptions): string | undefined {
  return SETTINGS.find((name) => Object.values(providerOptions).some((options) => options?.[name]));
}
