import { customerId, updateCustomer } from "@/lib/customer";
import { respond } from "@/lib/errors";
import { callsOf } from "@/lib/messages";
import { type ChatId, open } from "@/lib/session";
import { readTranscript, saveTranscript } from "@/lib/transcript";

/** Erases one fact: first from what the tool reads, then from every chat that has a copy. */
export function DELETE(_request: Request, { params }: RouteContext<"/api/memory/[id]">) {
  return respond(async () => {
    const [customer, { id }] = await Promise.all([customerId(), params]);
    const { chats } = await updateCustomer(customer, ({ facts }) => ({
      facts: facts.map((fact) => (fact.id === id ? { ...fact, erasing: true } : fact)),
    }));
    await Promise.all(chats.map((chat) => eraseCopies({ customer, chat }, id)));
    await updateCustomer(customer, ({ facts }) => ({
      facts: facts.filter((fact) => fact.id !== id),
    }));
    return new Response(null, { status: 204 });
  });
}

async function eraseCopies(id: ChatId, fact: string) {
  // The side panel's copies are the app's own. A reply under way may hold more, and this write
  // keeps it from being saved.
  const transcript = await readTranscript(id);
  const rows = transcript.messages.flatMap(callsOf).flat();
  const copies = rows.filter(({ items }) => items?.includes(fact));
  for (const row of copies) row.text = "(erased)";
  if (copies.length > 0 || transcript.answering) {
    await saveTranscript(id, { ...transcript, answering: false });
  }

  const { session } = await open(id);
  await session.forget("remember");
}
