import { SnapshotError } from "inject-prompt";
import {
  count,
  expectExtends,
  LAST,
  LOOK_UP,
  Lookup,
  note,
  open,
  SYSTEM,
  withImage,
} from "./harness.js";
import { blocksOf, textOf } from "./server/transcript.js";
import { BINDING } from "./targets.js";

const tools = () => [new Lookup(), note("n", SYSTEM, ({ inputText }) => `About ${inputText}.`)];
const thoughts = (request) => blocksOf(request).filter(({ type }) => type === "thinking");

describe.each(BINDING)("on %s", (target) => {
  /** The snapshots after each of two turns. */
  async function saved() {
    const { server, session } = await open(target, tools());
    server.script = [LOOK_UP];
    await session.run("One");
    const early = session.save();
    await session.run("Two");
    return [session.save(), early];
  }

  const edited = (snapshot, change) => ({
    snapshot: { ...snapshot, history: change(snapshot.history) },
  });

  test.each([
    ["history-changed", "a trimmed history", (s) => edited(s, (all) => all.slice(4))],
    [
      "history-changed",
      "an edited message",
      (s) => edited(s, (all) => all.with(0, { role: "user", content: "Uno" })),
    ],
    ["history-changed", "a new system prompt", (snapshot) => ({ snapshot, system: "Be kind." })],
    ["record-missing", "a history alone", ({ history }) => ({ history })],
    [
      "record-missing",
      "a record that is a turn behind",
      (s, { toolSession }) => ({ snapshot: { ...s, toolSession } }),
    ],
    [
      "placement-changed",
      "another placement",
      (snapshot) => ({ snapshot, placement: { afterToolResults: "in-result" } }),
    ],
    ["stale-limit", "too much stale text", (snapshot) => ({ snapshot, maxStaleChars: 200 })],
  ])("the receipt says %s for %s, and the session starts afresh", async (reason, _, options) => {
    const { server, session, receipts } = await open(target, tools(), options(...(await saved())));
    server.script = [LOOK_UP];
    await session.run("Three");
    const [recovered, next] = server.requests;
    expect(receipts.map(({ recovery }) => recovery)).toEqual([reason, null]);
    expect(textOf(recovered).match(/About \w+/g)).toEqual(["About Three"]);
    expect(thoughts(recovered)).toEqual([]);
    expectExtends(next, recovered);
    expect(thoughts(next)).toHaveLength(1);
  });

  test("a change of tools costs the thinking and nothing else", async () => {
    const [snapshot] = await saved();
    const more = [...tools(), Object.assign(new Lookup(), { name: "other" })];
    const { server, session, receipts } = await open(target, more, { snapshot });
    server.script = [LOOK_UP];
    await session.run("Three");
    expect(receipts.map(({ recovery }) => recovery)).toEqual(["tools-changed", null]);
    expect(server.requests.map((request) => thoughts(request).length)).toEqual([0, 1]);
    expect(count(textOf(server.last), "About")).toBe(3);
  });

  test("regenerating the last reply needs no recovery", async () => {
    const options = edited((await saved())[0], (all) => all.slice(0, -2));
    const { server, session, receipts } = await open(target, tools(), options);
    await session.run("Two, again");
    expect(receipts[0].recovery).toBeNull();
    expect(thoughts(server.last)).toHaveLength(2);
  });

  test("a fresh start that fails costs nothing, if the next call can go on", async () => {
    const [snapshot] = await saved();
    const placement = { afterToolResults: "in-result" };
    const other = await open(target, tools(), { snapshot, placement });
    other.server.script = [{ status: 400 }];
    await expect(other.session.run("Three")).rejects.toThrow("400");
    const { server, session, receipts } = await open(target, tools(), {
      snapshot: other.session.save(),
    });
    await session.run("Four");
    expect([other.receipts[0].recovery, receipts[0].recovery]).toEqual(["placement-changed", null]);
    expect(textOf(server.last).match(/About \w+/g)).toEqual([
      "About One",
      "About Two",
      "About Four",
    ]);
    expect(thoughts(server.last)).toHaveLength(3);
  });

  test("a failed call that was repeated under ephemeral delivery is not built on", async () => {
    const failed = await open(target, tools());
    failed.server.script = [{ status: 400 }];
    await expect(failed.session.run("One")).rejects.toThrow("400");
    const other = await open(target, tools(), {
      snapshot: failed.session.save(),
      delivery: "ephemeral",
    });
    await other.session.run("One");
    const { session, receipts } = await open(target, tools(), { snapshot: other.session.save() });
    await session.run("Two");
    expect(receipts[0].recovery).toBe("record-missing");
  });
});

test("a new image that only a sent message could hold is an unplaceable change", async () => {
  const screen = note("screen", LAST, ({ step }) => withImage(`Screen ${step}`));
  const { server, session, receipts } = await open("Gemini", [new Lookup(), screen], {
    delivery: "append",
  });
  server.script = [LOOK_UP];
  await session.run("Hello");
  expect(receipts.map(({ recovery }) => recovery)).toEqual([null, "unplaceable-change"]);
  expect(textOf(server.last).match(/Screen \d/g)).toEqual(["Screen 1"]);
});

test.each([
  [undefined, 100_000, 9_000],
  [2_000, 2_000, 10],
])("with maxStaleChars %s, stale text and the record stay under %i", async (max, limit, size) => {
  const name = "a_tool_with_a_name_as_long_as_any_that_a_provider_would_accept";
  const tool = note(name, SYSTEM, ({ inputText }) => inputText.padEnd(size, "x"));
  const { server, session, receipts } = await open("Claude Opus 5.5", [tool], {
    maxStaleChars: max,
  });
  let most = 0;
  for (let turn = 0; turn < 26; turn++) {
    await session.run(`Turn ${turn}`);
    const copies = textOf(server.last).match(/<context-[^]*?<\/context-\w+>/g);
    most = Math.max(most, copies.slice(0, -1).join("").length);
    expect(copies.at(-1)).toContain(`Turn ${turn}`);
    const { record } = session.save().toolSession;
    if (!receipts.at(-1).recovery) expect(record.edits).toHaveLength(copies.length);
  }
  expect(most).toBeLessThanOrEqual(limit);
  expect(most).toBeGreaterThan(limit * 0.8);
  expect(receipts.filter(({ recovery }) => recovery === "stale-limit")).toHaveLength(2);
});

test.each([
  ["lost edits", (record) => record.edits.pop()],
  ["a first edit that is no number", (record) => (record.checkpoints[0].firstEdit = "1")],
  ["an unknown action", (record) => (record.edits[0].action = "swap")],
  ["a block with no parts", (record) => delete record.edits[0].block.parts],
])("a saved record with %s is refused", async (_, damage) => {
  const { session } = await open("Claude Opus 5.5", tools());
  await session.run("One");
  const snapshot = session.save();
  damage(snapshot.toolSession.record);
  await expect(open("Claude Opus 5.5", tools(), { snapshot })).rejects.toThrow(SnapshotError);
});
