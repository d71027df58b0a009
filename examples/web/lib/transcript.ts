import { isToolUIPart } from "ai";
import { SessionConflictError } from "inject-prompt";
import { z } from "zod";
import { BadRequest } from "./errors";
import { type ChatState, type Message, waitingIn } from "./messages";
import type { ChatId } from "./session";
import { store } from "./store";

/** A session holds no messages, so the app stores them beside it. */
type Transcript = Pick<ChatState, "revision" | "answering" | "messages">;

const keyOf = ({ customer, chat }: ChatId) => `messages:${customer}:${chat}`;

export async function readTranscript(id: ChatId): Promise<Transcript> {
  const saved = (await store.get(keyOf(id))) as Transcript | undefined;
  return saved ?? { revision: "", answering: false, messages: [] };
}

/** Stores it only over the `revision` that it names, and gives the new revision. */
export async function saveTranscript(id: ChatId, transcript: Transcript): Promise<string> {
  const next = { ...transcript, revision: crypto.randomUUID() };
  if (await store.compareAndSet(keyOf(id), next, transcript.revision)) return next.revision;
  throw new SessionConflictError(id.chat);
}

/** All that a browser may send. It cannot write a reply, a tool call or a result. */
export const changeSchema = z.union([
  z.object({ id: z.string().min(1), text: z.string().trim().min(1).max(100_000) }),
  z.object({ approvals: z.array(z.object({ id: z.string(), approved: z.boolean() })) }),
]);
export type Change = z.infer<typeof changeSchema>;

export function applyChange(messages: Message[], change: Change): Message[] {
  if ("approvals" in change) return answerApprovals(messages, change.approvals);
  // A known id is an edit, or a request for another reply. What came after it is dropped.
  const index = messages.findIndex(({ id }) => id === change.id);
  const earlier = index < 0 ? messages : messages.slice(0, index);
  const parts = [{ type: "text" as const, text: change.text }];
  return [...earlier.map(closeOpenCalls), { id: change.id, role: "user", parts }];
}

function answerApprovals(messages: Message[], answers: { id: string; approved: boolean }[]) {
  const last = messages.at(-1);
  if (!last || waitingIn(last).length === 0) {
    throw new BadRequest("Nothing is waiting for approval. It may be answered in another window.");
  }
  const parts = last.parts.map((part) => {
    if (!isToolUIPart(part) || part.state !== "approval-requested") return part;
    const approved = answers.some(({ id, approved }) => id === part.approval.id && approved);
    return { ...part, state: "approval-responded", approval: { ...part.approval, approved } };
  });
  return messages.with(-1, { ...last, parts } as Message);
}

/** A model's API refuses a call with no result, as when the user ignores a request for approval. */
function closeOpenCalls(message: Message): Message {
  const parts = message.parts.map((part) => {
    if (!isToolUIPart(part) || part.state.startsWith("output-")) return part;
    const errorText = "The chat went on before this call had a result.";
    return { ...part, state: "output-error", errorText, approval: undefined };
  });
  return { ...message, parts } as Message;
}
