import { type DynamicToolUIPart, getToolName, isToolUIPart, type ToolUIPart } from "ai";
import { callsOf, type Message, textOf } from "@/lib/messages";
import { ARTICLES, ORDERS } from "@/lib/shop";

export function Reply({ message }: { message: Message }) {
  // The receipt says which articles were really sent, in order. Any other number stays plain text.
  const sent =
    callsOf(message)
      .flat()
      .findLast(({ tool }) => tool === "help")?.items ?? [];
  const sources = sent
    .map((id, index) => ({ mark: `[${index + 1}]`, ...ARTICLES.find((one) => one.id === id) }))
    .filter(({ mark }) => textOf(message).includes(mark));

  const cite = (piece: string, key: number) => {
    const source = sources.find(({ mark }) => mark === piece);
    if (!source) return piece;
    return (
      <a key={key} href={`#${message.id}-${source.id}`} title={source.title}>
        {piece}
      </a>
    );
  };

  return (
    <>
      {message.parts.map((part, key) => {
        if (part.type === "text") return <p key={key}>{part.text.split(/(\[\d+\])/).map(cite)}</p>;
        return isToolUIPart(part) && <ToolCall key={key} part={part} />;
      })}
      {sources.map(({ mark, id, title, text }) => (
        <details key={id} className="source">
          <summary>{`${mark} ${title}`}</summary>
          <blockquote id={`${message.id}-${id}`}>{text}</blockquote>
        </details>
      ))}
    </>
  );
}

function ToolCall({ part }: { part: ToolUIPart | DynamicToolUIPart }) {
  return (
    <div className={`tool ${part.state}`}>
      <code>{getToolName(part)}</code> {describe(part)}
    </div>
  );
}

function describe(part: ToolUIPart | DynamicToolUIPart): string {
  if (part.state === "output-available") return String(part.output);
  if (part.state === "output-error") return part.errorText;
  if (part.state === "output-denied") return "Denied.";
  const order = ORDERS.find(({ id }) => id === (part.input as { order?: string })?.order);
  return order ? `$${order.amount} for order ${order.id}, ${order.item}` : "…";
}
