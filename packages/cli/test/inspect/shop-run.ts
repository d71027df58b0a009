import { BaseTool, type CallReceipt, InjectPrompt, type PromptContext } from "inject-prompt";
import { Agent, ChatLLM } from "inject-prompt/agent";
import { scriptedModel } from "inject-prompt/testing";
import { z } from "zod";

const POLICIES = {
  delivery: [
    "Standard delivery takes 3 to 5 working days. Express takes 1.",
    "An address can be changed until the parcel leaves the depot.",
  ],
  returns: [
    "Unworn items can be returned within 30 days of delivery.",
    "Exchanges for another size ship free.",
  ],
  warranty: Array.from({ length: 12 }, (_, n) => `Clause ${n + 1}: seams are covered for 2 years.`),
};

@InjectPrompt({ chat: "system_msg_prompt", desk: null })
class Profile extends BaseTool {
  name = "profile";
  formatPrompt() {
    return "The customer is a member, pays in euros, and prefers short answers.";
  }
}

@InjectPrompt({ chat: "before_input_msg_prompt", desk: null })
class SearchPolicies extends BaseTool {
  name = "search_policies";
  description = "Search the shop's policies.";
  paramsSchema = z.object({ topic: z.enum(["delivery", "returns", "warranty"]) });
  #hits: string[] = [];
  execute({ topic }: { topic: keyof typeof POLICIES }) {
    this.#hits = POLICIES[topic];
    return `${this.#hits.length} passages`;
  }
  formatPrompt() {
    return this.#hits.join("\n");
  }
}

@InjectPrompt({ chat: "after_intermediate_msg_prompt", desk: null })
class Basket extends BaseTool {
  name = "basket";
  description = "Add an item to the basket.";
  paramsSchema = z.object({ item: z.string() });
  #items: string[] = [];
  execute({ item }: { item: string }) {
    this.#items.push(`- ${item}`);
    return "added";
  }
  formatPrompt() {
    return this.#items.length > 0 ? ["In the basket:", ...this.#items].join("\n") : null;
  }
}

@InjectPrompt({ chat: "after_input_msg_prompt", desk: null })
class OrderStatus extends BaseTool {
  name = "order_status";
  prepare({ inputText }: PromptContext) {
    // The depot never answers during this turn.
    return inputText.includes("send back") ? new Promise<string>(() => {}) : "left the depot";
  }
  formatPrompt(_ctx: PromptContext, status: string) {
    return `Order 4821 (trail shoes, size 42) ${status} on Tuesday.`;
  }
}

@InjectPrompt({ chat: "after_input_msg_prompt", desk: null })
class Offers extends BaseTool {
  name = "offers";
  formatPrompt() {
    return "This week: 15% off rain jackets, and three pairs of wool socks for the price of two.";
  }
}

const search = (topic: string) => ({ name: "search_policies", input: { topic } });
const add = (item: string) => ({ name: "basket", input: { item } });

const TURNS = [
  ["When will my shoes arrive?", search("delivery"), "By Friday."],
  ["Can I send back a pair that is too small?", search("returns"), "Yes, within 30 days."],
  ["Then add size 43.", add("trail shoes, size 43"), "Added."],
  ["And wool socks.", add("wool socks, 3 pairs"), "Added."],
  ["What if a seam splits?", search("warranty"), "Seams are covered for 2 years."],
  ["Add a rain jacket.", add("rain jacket, blue, M"), "Added."],
  ["How fast is express?", search("delivery"), "One working day."],
  ["Add a head torch too.", add("head torch"), "Added."],
] as const;

/** A real agent's 16 model calls, in which tools change, time out, are cut and are dropped. */
export async function runShop(onReceipt: (receipt: CallReceipt) => unknown) {
  const model = scriptedModel(TURNS.flatMap(([, call, answer]) => [{ toolCalls: [call] }, answer]));
  const quiet = () => {};
  const agent = new Agent({
    llm: new ChatLLM({ model, system: "You help the customers of an outdoor shop." }),
    tools: () => [
      new Profile(),
      new SearchPolicies(),
      new OrderStatus(),
      new Offers(),
      new Basket(),
    ],
    budget: { maxTokens: 130 },
    policy: { search_policies: { maxTokens: 70 }, offers: { priority: -1 } },
    prepareTimeoutMs: 150,
    logger: { error: quiet, warn: quiet, info: quiet, debug: quiet },
    onReceipt,
  });
  const session = await agent.createSession();
  for (const [input] of TURNS) await session.run(input);
}
