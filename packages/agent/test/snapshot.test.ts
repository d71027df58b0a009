import { readdirSync, readFileSync } from "node:fs";
import { SnapshotError } from "inject-prompt";
import { firstTurn, notesAgent } from "./saved-conversation.js";
import { lines } from "./support.js";

const FIXTURES = new URL("fixtures/", import.meta.url);

async function nextTurn(snapshot) {
  const { agent, model, receipts } = notesAgent(["Tea."]);
  const session = await agent.resume(snapshot);
  await session.run("What do I like?");
  return { session, sent: model.requests[0].prompt, receipt: receipts[0] };
}

/** As a database that keeps no key order gives it back. */
const reordered = (value) =>
  JSON.parse(JSON.stringify(value), (_key, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).reverse()) : item,
  );

test("a resumed session repeats what was sent, and keeps its id and usage", async () => {
  const first = await firstTurn();
  const snapshot = first.session.save();
  expect(JSON.parse(JSON.stringify(snapshot))).toEqual(snapshot);

  const { session, sent, receipt } = await nextTurn(reordered(snapshot));
  expect(sent.slice(0, first.sent.length)).toEqual(first.sent);
  expect(receipt).toMatchObject({ sessionId: first.session.id, call: 3, recovery: null });
  expect(session.usage.inputTokens).toBeGreaterThan(first.session.usage.inputTokens);
  expect(JSON.stringify(session.history)).not.toContain("Notes:");
});

test("there is a fixture for each format version", async () => {
  const { version } = (await firstTurn()).session.save();
  const names = Array.from({ length: version }, (_, index) => `session-v${index + 1}.json`);
  expect(readdirSync(FIXTURES)).toEqual(names);
});

test.each(readdirSync(FIXTURES))("%s opens whole", async (name) => {
  const { sent, receipt } = await nextTurn(
    JSON.parse(readFileSync(new URL(name, FIXTURES), "utf8")),
  );
  expect(receipt.recovery).toBeNull();
  expect(lines(sent)).toEqual([
    "system: Keep notes.",
    "system: [notes: Notes: none]",
    "user: I like this. | (file)",
    "assistant: Worth a note. | (notes)",
    "tool: (no output)",
    "system: [notes: Notes: 茶]",
    "assistant: Noted.",
    "user: What do I like?",
  ]);
});

test.each([
  [() => undefined, /but it is undefined/],
  [(saved) => JSON.stringify(saved), /JSON.parse/],
  [(saved) => saved.toolSession, /has the format "inject-prompt\/tool-session"/],
  [(saved) => ({ ...saved, version: 99 }), /version 99.*Upgrade/],
  [(saved) => ({ ...saved, version: "1" }), /corrupt at snapshot.version/],
  [(saved) => ({ ...saved, history: [{ role: "user" }] }), /corrupt at snapshot.history\[0\]/],
  [(saved) => ({ ...saved, toolSession: { ...saved.toolSession, version: 99 } }), /Upgrade/],
  [
    (saved) => ({ ...saved, toolSession: { ...saved.toolSession, record: {} } }),
    /corrupt at snapshot.record/,
  ],
])("bad snapshot %# is refused with its cause", async (spoil, message) => {
  const error = await nextTurn(spoil((await firstTurn()).session.save())).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SnapshotError);
  expect(error.message).toMatch(message);
});
