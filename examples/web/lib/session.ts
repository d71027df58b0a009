import { type CallReceipt, openSession } from "inject-prompt";
import { store } from "./store";
import { Cart, Help, Memory, Refund } from "./tools";

/** One customer's chat. Its keys hold both ids, so a chat's address opens nothing for others. */
export interface ChatId {
  customer: string;
  chat: string;
}

/** Each request makes new tools, and the session gives them their saved state. */
export async function open({ customer, chat }: ChatId, onReceipt?: (call: CallReceipt) => void) {
  const cart = new Cart();
  const tools = [new Help(), new Memory(customer), cart, new Refund(customer)];
  const session = await openSession(store, `session:${customer}:${chat}`, { tools, onReceipt });
  return { session, cart };
}
