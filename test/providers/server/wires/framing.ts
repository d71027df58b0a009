import { EventStreamCodec } from "@smithy/eventstream-codec";

export const serverSentEvent = (data) => `data: ${JSON.stringify(data)}\n\n`;

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

export function awsEvent(type, data) {
  const header = (value) => ({ type: "string", value });
  return codec.encode({
    headers: { ":message-type": header("event"), ":event-type": header(type) },
    body: Buffer.from(JSON.stringify(data)),
  });
}
