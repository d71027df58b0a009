import { cookies } from "next/headers";
import { BadRequest } from "./errors";
import { store } from "./store";

export interface Fact {
  id: string;
  text: string;
  /** Set while its copies are removed. The model no longer gets it, but a failed erase can be repeated. */
  erasing?: boolean;
}

/** What outlives a chat. No edit undoes it. */
interface Customer {
  revision: string;
  facts: Fact[];
  refunded: string[];
  chats: string[];
}

/** A random cookie stands in for your login. */
export async function customerId({ create = false } = {}): Promise<string> {
  const jar = await cookies();
  if (create && !jar.has("customer")) {
    const options = { httpOnly: true, sameSite: "lax", maxAge: 365 * 24 * 3600 } as const;
    jar.set("customer", crypto.randomUUID(), options);
  }
  const id = jar.get("customer")?.value;
  if (!id) throw new BadRequest("This chat needs its cookie. Allow cookies, and reload the page.");
  return id;
}

export async function readCustomer(id: string): Promise<Customer> {
  const saved = (await store.get(`customer:${id}`)) as Customer | undefined;
  return saved ?? { revision: "", facts: [], refunded: [], chats: [] };
}

/** If another request writes first, `change` runs again on what that one wrote. */
export async function updateCustomer(
  id: string,
  change: (customer: Customer) => Partial<Customer>,
): Promise<Customer> {
  for (;;) {
    const old = await readCustomer(id);
    const next = { ...old, ...change(old), revision: crypto.randomUUID() };
    if (await store.compareAndSet(`customer:${id}`, next, old.revision)) return next;
  }
}
