"use client";

import { useState } from "react";
import { textOf, waitingIn } from "@/lib/messages";
import { Reply } from "./reply";
import { CartPanel, InjectedPanel, MemoryPanel } from "./panels";
import { useSupportChat } from "./use-support-chat";

const SUGGESTIONS = [
  "How long does shipping take?",
  "Add a hat",
  "Remember that I wear size 42",
  "Refund order 1042",
];

export function Chat({ id }: { id: string }) {
  const { messages, saved, error, busy, ...chat } = useSupportChat(id);
  const [draft, setDraft] = useState<{ text: string; edits?: string }>({ text: "" });
  const last = messages.at(-1);

  async function send(text: string, edits?: string) {
    if (busy || !text.trim()) return;
    setDraft({ text: "" });
    const isTaken = await chat.send(text.trim(), edits);
    if (!isTaken) setDraft((typed) => ({ text: `${text}\n${typed.text}`.trim(), edits }));
  }

  return (
    <div className="page">
      <header>
        <h1>Fernway support</h1>
        <span className="note">{saved && `Model: ${saved.model}`}</span>
        <a href="/">New chat</a>
      </header>

      <aside className="customer">
        <CartPanel products={saved?.cart ?? []} />
        <MemoryPanel facts={saved?.facts ?? []} busy={busy} onErase={chat.erase} />
      </aside>

      <main aria-busy={busy}>
        <div className="scroller">
          <div role="log">
            {messages.length === 0 && <p className="welcome">How can we help?</p>}
            {messages.map((message) => (
              <article key={message.id} className={message.role}>
                {message.role === "user" ? <p>{textOf(message)}</p> : <Reply message={message} />}
                <button
                  className="quiet"
                  disabled={busy}
                  onClick={() =>
                    message.role === "user"
                      ? setDraft({ text: textOf(message), edits: message.id })
                      : chat.regenerate(message.id)
                  }
                >
                  {message.role === "user" ? "Edit" : "Regenerate"}
                </button>
              </article>
            ))}
            {!busy && saved?.answering && <p className="note">The reply is not finished yet…</p>}
          </div>
        </div>

        {!busy && last && waitingIn(last).length > 0 && (
          <div className="banner">
            <span>This refund needs your approval.</span>
            <button onClick={() => chat.answer(false)}>Deny</button>
            <button className="primary" onClick={() => chat.answer(true)}>
              Approve
            </button>
          </div>
        )}
        {error && (
          <div className="banner error" role="alert">
            <span>{error}</span>
            <button onClick={chat.reload}>Refresh</button>
          </div>
        )}

        <div className="suggestions">
          {draft.edits ? (
            <>
              <span className="note">Editing. This replaces the message and all after it.</span>
              <button onClick={() => setDraft({ text: "" })}>Cancel</button>
            </>
          ) : (
            SUGGESTIONS.map((text) => (
              <button key={text} disabled={busy || draft.text !== ""} onClick={() => send(text)}>
                {text}
              </button>
            ))
          )}
        </div>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            void send(draft.text, draft.edits);
          }}
        >
          <textarea
            key={draft.edits}
            autoFocus
            rows={1}
            aria-label="Message"
            placeholder="Write a message"
            value={draft.text}
            onChange={({ target }) => setDraft({ ...draft, text: target.value })}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
          />
          <button className="primary" disabled={busy}>
            Send
          </button>
        </form>
      </main>

      <InjectedPanel messages={messages} />
    </div>
  );
}
