const TOPICS = [
  "a late delivery",
  "a refund",
  "a lost password",
  "an invoice",
  "a meeting room",
  "holiday leave",
  "a broken laptop",
  "travel expenses",
  "a new contract",
  "a complaint",
  "office supplies",
];

const RULES = [
  "stay polite, and make no promise on behalf of the company",
  "ask for the reference number if the request has none",
  "leave the final decision to the manager who is responsible",
  "keep the details private, unless the user agrees to share them",
  "say so plainly when the information is missing",
  "offer to write a short summary for the support team",
];

/**
 * As long as an ordinary application's, and no help with any question. Incremental delivery keeps
 * its updates small beside the request, so behind a short prompt it would seldom send any.
 */
export const SYSTEM = [
  "You are an office assistant. These are the house rules.",
  ...TOPICS.map((topic) => RULES.map((rule) => `For ${topic}, ${rule}.`).join(" ")),
  "Answer each question with one word or number.",
].join("\n\n");

/** The turns before the question. Their replies are scripted, and show the form of an answer. */
export const SMALL_TALK = [
  { input: "What is the opposite of hot?", reply: "Cold" },
  { input: "How many days are in a week?", reply: "7" },
  { input: "What colour is grass?", reply: "Green" },
  { input: "Which month follows June?", reply: "July" },
  { input: "How many legs has a cat?", reply: "4" },
  { input: "What do bees make?", reply: "Honey" },
] as const;
