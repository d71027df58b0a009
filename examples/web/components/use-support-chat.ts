import { useChat } from "@ai-sdk/react";
import { DefaultChatTransport, isToolUIPart } from "ai";
import { useEffect, useRef, useState } from "react";
import { type ChatState, type Message, textOf, waitingIn } from "@/lib/messages";
import type { Change } from "@/lib/transcript";

/** `useChat`, with the server as the owner of the messages: each request ends by loading them. */
export function useSupportChat(id: string) {
  const api = `/api/chat/${id}`;
  const latest = useRef<ChatState>(undefined);
  const [saved, setSaved] = useState<ChatState>();
  const [error, setError] = useState<string>();
  const [working, setWorking] = useState(false);

  const chat = useChat<Message>({
    id,
    transport: new DefaultChatTransport({
      api,
      prepareSendMessagesRequest: ({ messages }) => ({
        body: { revision: latest.current?.revision, change: changeIn(messages.at(-1)!) },
      }),
    }),
    onError: ({ message }) => setError(message),
  });

  async function load() {
    try {
      latest.current = await (await request(api)).json();
    } catch (error) {
      setError((earlier) => earlier ?? (error as Error).message);
    }
    setSaved(latest.current && { ...latest.current });
    chat.setMessages(latest.current?.messages ?? []);
  }

  async function act(action: () => unknown) {
    setError(undefined);
    setWorking(true);
    try {
      await action();
    } catch (error) {
      setError((error as Error).message);
    }
    await load();
    setWorking(false);
  }

  useEffect(() => void load(), []);

  // After a reload in mid-reply, the server is still writing it.
  useEffect(() => {
    if (working || !saved?.answering) return;
    const timer = setTimeout(load, 1000);
    return () => clearTimeout(timer);
  }, [working, saved]);

  return {
    messages: chat.messages,
    saved,
    error,
    busy: working || !saved,
    reload: () => act(() => {}),
    /** With `messageId`, it is an edit. It tells whether the server took the text. */
    async send(text: string, messageId?: string) {
      await act(() => chat.sendMessage({ text, messageId }));
      const last = latest.current?.messages.findLast(({ role }) => role === "user");
      return last !== undefined && textOf(last) === text;
    },
    regenerate: (messageId: string) => act(() => chat.regenerate({ messageId })),
    /** Answers every request for approval in the last reply. */
    answer: (approved: boolean) =>
      act(async () => {
        for (const { approval } of waitingIn(chat.messages.at(-1)!)) {
          await chat.addToolApprovalResponse({ id: approval.id, approved });
        }
        await chat.sendMessage();
      }),
    erase: (fact: string) => act(() => request(`/api/memory/${fact}`, "DELETE")),
  };
}

function changeIn(last: Message): Change {
  if (last.role === "user") return { id: last.id, text: textOf(last) };
  const approvals = last.parts
    .filter(isToolUIPart)
    .flatMap((part) => (part.state === "approval-responded" ? [part.approval] : []));
  return { approvals };
}

async function request(url: string, method = "GET"): Promise<Response> {
  const response = await fetch(url, { method });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
