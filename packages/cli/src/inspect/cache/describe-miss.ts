import type { Miss } from "./miss.js";

const MAX_NAMES = 3;

const TEXTS = {
  same: "its text is the same",
  shuffled: "its lines are in another order",
  changed: "its text changed too",
};

/** The cause of a cache miss as a phrase, which names tools and quotes no prompt text. */
export function describeMiss(miss: Miss): string {
  const { kind, tool, text = "changed" } = miss;
  const subject = tool ?? applicationPrompt(miss);
  switch (kind) {
    case "added":
      return tool ? `${tool} added its text` : `${subject} appeared`;
    case "removed":
      return tool ? `${tool} no longer sent its text` : `${subject} was removed`;
    case "changed":
      if (text === "shuffled") return `${subject} was reordered; its lines are the same`;
      return tool ? `${tool} changed its text` : `${subject} changed`;
    case "moved":
      return `${subject} moved; ${TEXTS[text]}`;
    case "reordered":
      return `${subject} was reordered among the segments; ${TEXTS[text]}`;
    case "history":
      return "the history was edited";
    case "input":
      return "the user's input was replaced";
    case "definitions":
      return `the tool definitions changed${detailsOf(miss)}`;
    case "restart":
      return "delivery started afresh";
    case "unknown":
      return `${tool ?? "the application, the history or a definition"} changed the request`;
  }
}

const applicationPrompt = ({ position }: Miss): string =>
  `the application's ${position ?? "system prompt"}`;

function detailsOf({ definitions }: Miss): string {
  if (!definitions) return "";
  const details = Object.entries(definitions).flatMap(([verb, names]) => {
    const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
    return names.length > 0 ? `${names.slice(0, MAX_NAMES).join(", ")}${more} ${verb}` : [];
  });
  return `: ${details.join("; ") || "they are in another order"}`;
}
