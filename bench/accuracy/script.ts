const TOPICS = [
  "a late delivery",
  "a refund",
  "a lost password",
  "an invoice",
  "a broken laptop",
  "a holiday request",
  "a new contract",
];

const RULES = [
  "stay polite, and make no promise on behalf of the company",
  "ask for the reference number if the request has none",
  "leave the final decision to the manager who is responsible",
  "keep the details private, unless the user agrees to share them",
  "say so plainly when the information is missing",
  "offer to write a short summary for the support team",
];

const MANAGERS = {
  Grace: "Leeds",
  Tom: "Lyon",
  Kate: "Perth",
  Mike: "Austin",
  Rose: "Bristol",
  Bill: "Ottawa",
};

/** The turns before the question. Their replies are scripted, and show the form of an answer. */
export const SMALL_TALK = Object.entries(MANAGERS).map(([name, city]) => ({
  input: `Where does ${name} live?`,
  reply: `${name} lives in ${city}.`,
}));

/**
 * As long as an ordinary application's, and no help with any question. Incremental delivery keeps
 * its updates small beside the request, so behind a short prompt it would seldom send any.
 */
export const SYSTEM = [
  "You are an office assistant. These are the house rules.",
  ...TOPICS.map((topic) => RULES.map((rule) => `For ${topic}, ${rule}.`).join(" ")),
  "Answer each question in one short sentence, from the current context.",
  SMALL_TALK.map(({ reply }) => reply).join("\n"),
].join("\n\n");
