import { BaseTool, InjectPrompt, ListPrompt, type PromptContext } from "inject-prompt";
import { z } from "zod";
import { type Fact, readCustomer, updateCustomer } from "./customer";
import { type Article, ORDERS, PRICES, type Product, searchHelp, totalOf } from "./shop";

/** Retrieval. It searches once for each turn, so [1] is the same article after an approval. */
@InjectPrompt({ chat: "after_input_msg_prompt", desk: null })
export class Help extends BaseTool {
  readonly name = "help";
  readonly description = "Help articles that match the question.";
  /** Customers wrote some of them, so they never get the system role. */
  readonly untrusted = true;

  prepare(ctx: PromptContext) {
    return searchHelp(ctx.inputText);
  }

  formatPrompt(_ctx: PromptContext, articles: Article[]) {
    const items = articles.map(({ id, title, text }, index) => ({
      id,
      text: `[${index + 1}] ${title}: ${text}`,
    }));
    return new ListPrompt({ items });
  }
}

/** A memory in the database, which all of a customer's chats share. */
@InjectPrompt({ chat: "before_input_msg_prompt", desk: null })
export class Memory extends BaseTool {
  readonly name = "remember";
  readonly description = "Remember a fact about the customer, for this chat and later ones.";
  readonly paramsSchema = z.object({ fact: z.string().trim().min(1) });
  readonly untrusted = true;
  /** So that the call after `execute` has the new fact. */
  readonly prepareEvery = "call";

  constructor(private readonly customer: string) {
    super();
  }

  async execute({ fact }: { fact: string }) {
    await updateCustomer(this.customer, ({ facts }) => ({
      facts: facts.some(({ text, erasing }) => text === fact && !erasing)
        ? facts
        : [...facts, { id: crypto.randomUUID(), text: fact }],
    }));
    return "Saved to your memory.";
  }

  async prepare() {
    return (await readCustomer(this.customer)).facts.filter(({ erasing }) => !erasing);
  }

  formatPrompt(_ctx: PromptContext, facts: Fact[]) {
    const items = facts.map(({ id, text }) => ({ id, text: `Remembered: ${text}` }));
    return new ListPrompt({ items, keep: "last" });
  }
}

const cartChange = z.object({
  action: z.enum(["add", "remove"]),
  product: z.enum(Object.keys(PRICES) as Product[]),
});

/** State in the session. It goes back when a message is edited, or a reply regenerated. */
@InjectPrompt({ chat: "after_intermediate_msg_prompt", desk: null })
export class Cart extends BaseTool {
  readonly name = "cart";
  readonly description = "Add one product to the cart, or remove one.";
  readonly paramsSchema = cartChange;
  readonly rewinds = true;
  products: Product[] = [];

  execute({ action, product }: z.infer<typeof cartChange>) {
    const index = this.products.indexOf(product);
    if (action === "add") this.products.push(product);
    else if (index >= 0) this.products.splice(index, 1);
    else return `The cart has no ${product}.`;
    return `${action === "add" ? "Added" : "Removed"} ${product}.`;
  }

  formatPrompt() {
    return `Cart: ${this.products.join(", ") || "empty"}. Total: $${totalOf(this.products)}.`;
  }

  saveState() {
    return this.products;
  }

  restoreState(products: Product[]) {
    this.products = products;
  }
}

/** Money that has moved does not rewind, so the database refuses a second refund. */
@InjectPrompt({ chat: "system_msg_prompt", desk: null })
export class Refund extends BaseTool {
  readonly name = "refund";
  readonly description = "Refund an order. The customer is asked to confirm before it runs.";
  readonly paramsSchema = z.object({ order: z.enum(ORDERS.map(({ id }) => id)) });
  readonly needsApproval = true;
  readonly prepareEvery = "call";

  constructor(private readonly customer: string) {
    super();
  }

  async execute({ order }: { order: string }) {
    await updateCustomer(this.customer, ({ refunded }) => {
      if (refunded.includes(order)) throw new Error(`Order ${order} is already refunded.`);
      return { refunded: [...refunded, order] };
    });
    return `Refunded order ${order}.`;
  }

  async prepare() {
    return (await readCustomer(this.customer)).refunded;
  }

  formatPrompt(_ctx: PromptContext, refunded: string[]) {
    return ORDERS.map(({ id, item, amount }) => {
      return `Order ${id}: ${item}, $${amount}, ${refunded.includes(id) ? "refunded" : "delivered"}.`;
    }).join("\n");
  }
}
