import { isToolUIPart, type UIMessage } from "ai";
import type { CallReceipt, ReceiptRow } from "inject-prompt";
import type { Fact } from "./customer";
import type { Product } from "./shop";

/** What each tool put into one model call. */
export type Call = (ReceiptRow & { text: string })[];

/** A reply holds its calls, so the side panel follows an edit and survives a reload. */
export type Message = UIMessage<never, { call: Call }>;

/** All that the page shows. */
export interface ChatState {
  revision: string;
  answering: boolean;
  messages: Message[];
  cart: Product[];
  facts: Fact[];
  model: string;
}

export function toCall({ tools, request }: CallReceipt): Call {
  const blocks = request.flatMap((message) => message.blocks);
  return tools.map((row) => {
    // Under append delivery the request has the tool's earlier segments too. The last is current.
    const block = blocks.findLast(({ source, tool }) => source === "tool" && tool === row.tool);
    return { ...row, text: row.chars > 0 ? (block?.text ?? "") : "" };
  });
}

export const callsOf = ({ parts }: Message): Call[] =>
  parts.flatMap((part) => (part.type === "data-call" ? [part.data] : []));

export const textOf = ({ parts }: Message): string =>
  parts.map((part) => (part.type === "text" ? part.text : "")).join("");

/** The tool calls that wait for the user's approval. */
export const waitingIn = ({ parts }: Message) =>
  parts.filter(isToolUIPart).filter((part) => part.state === "approval-requested");
