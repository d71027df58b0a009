import {
  consumeStream,
  convertToModelMessages,
  createUIMessageStream,
  createUIMessageStreamResponse,
  smoothStream,
  stepCountIs,
  streamText,
  type UIMessageStreamWriter,
} from "ai";
import { withToolSession } from "inject-prompt/ai-sdk";
import { z } from "zod";
import { customerId, readCustomer, updateCustomer } from "@/lib/customer";
import { explain, respond } from "@/lib/errors";
import { type ChatState, type Message, toCall } from "@/lib/messages";
import { chooseModel } from "@/lib/model";
import { type ChatId, open } from "@/lib/session";
import { applyChange, changeSchema, readTranscript, saveTranscript } from "@/lib/transcript";

const SYSTEM =
  "You are the support assistant of Fernway, a clothes shop. Answer briefly, in plain text. " +
  "Answer from the numbered help articles, and cite each one that you use, like this: [1].";

const bodySchema = z.object({ revision: z.string(), change: changeSchema });
const onError = (error: unknown) => explain(error).text;

export async function GET(_request: Request, { params }: RouteContext<"/api/chat/[id]">) {
  const id = { customer: await customerId({ create: true }), chat: (await params).id };
  return respond(async () => {
    const transcript = await readTranscript(id);
    const [{ cart }, { facts }] = await Promise.all([open(id), readCustomer(id.customer)]);
    const model = chooseModel().modelId;
    return Response.json({ ...transcript, cart: cart.products, facts, model } satisfies ChatState);
  });
}

export function POST(request: Request, { params }: RouteContext<"/api/chat/[id]">) {
  return respond(async () => {
    const id = { customer: await customerId(), chat: (await params).id };
    const { revision: seen, change } = bodySchema.parse(await request.json().catch(() => null));
    await updateCustomer(id.customer, ({ chats }) => ({ chats: [...new Set(chats).add(id.chat)] }));

    // Saved before the model is called, so a window that is behind is refused before any tool runs.
    let messages = applyChange((await readTranscript(id)).messages, change);
    const revision = await saveTranscript(id, { revision: seen, answering: true, messages });

    const reply = createUIMessageStream<Message>({
      originalMessages: messages,
      execute: ({ writer }) => answer(id, messages, writer),
      onFinish: (finished) => void (messages = finished.messages),
      onError,
    });
    // The last stage of the stream, so that the page hears of a save that failed.
    const save = new TransformStream({
      flush: (stream) =>
        saveTranscript(id, { revision, answering: false, messages }).then(
          () => {},
          (error) => stream.enqueue({ type: "error", errorText: onError(error) }),
        ),
    });
    // With consumeSseStream, the reply is finished and saved even if the browser leaves.
    const stream = reply.pipeThrough(save);
    return createUIMessageStreamResponse({ stream, consumeSseStream: consumeStream });
  });
}

async function answer(id: ChatId, messages: Message[], writer: UIMessageStreamWriter<Message>) {
  writer.write({ type: "start" });
  const { session } = await open(id, (receipt) =>
    writer.write({ type: "data-call", data: toCall(receipt) }),
  );
  const result = streamText({
    ...withToolSession(session, { model: chooseModel() }),
    system: SYSTEM,
    messages: await convertToModelMessages(messages),
    stopWhen: stepCountIs(8),
    experimental_transform: smoothStream({ delayInMs: 25 }),
    onError() {}, // The next line reports it.
  });
  writer.merge(result.toUIMessageStream({ sendStart: false, onError }));
}
