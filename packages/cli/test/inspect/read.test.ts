import { gzipSync } from "node:zlib";
import fc from "fast-check";
import type { CallReceipt } from "inject-prompt";
import { GAP } from "../../src/inspect/requests.js";
import { runCli } from "../run-cli.js";
import { conversation, receipt } from "./receipts.js";
import { runShop } from "./shop-run.js";
import { fileWith, folder, readBack, traceOf, V1, V1_LINES, V1_RECEIPTS } from "./traces.js";

const whole = (receipts: readonly CallReceipt[]) => ({ receipts, warnings: [] });
const read = (content: string | Uint8Array) => readBack(fileWith(content));
const edited = (fields: object, line = V1_LINES[0]!) =>
  JSON.stringify({ ...JSON.parse(line), ...fields });

const TEXT = `${V1_LINES.join("\n")}\n`;

describe("a trace gives back the receipts that were recorded", () => {
  test("in format version 1", async () => {
    expect(V1_RECEIPTS).toHaveLength(8);
    expect(await readBack(V1)).toEqual(whole(V1_RECEIPTS));
  });

  test("by today's agent", async () => {
    const receipts: CallReceipt[] = [];
    await runShop((call) => receipts.push(call));
    expect(await readBack(traceOf(receipts))).toEqual(whole(receipts));
  });

  test("in a long session", async () => {
    const receipts = [...conversation(100)];
    expect(await readBack(traceOf(receipts))).toEqual(whole(receipts));
  });

  test("for any requests, in sessions that interleave", async () => {
    const text = fc.constantFrom("", "a", "b", "user", "\r\n", "\u2028\u0085", "\ud800", "𠮷");
    const block = fc.record({ source: fc.constantFrom("history", "input"), text });
    const role = fc.constantFrom("user", "assistant");
    const request = fc.array(fc.record({ role, blocks: fc.array(block, { maxLength: 3 }) }));
    const call = fc.record({ sessionId: fc.constantFrom("a", "b"), request }).map(receipt);
    const roundTrip = fc.asyncProperty(fc.array(call, { minLength: 1 }), async (receipts) => {
      expect(await readBack(traceOf(receipts))).toEqual(whole(receipts));
    });
    await fc.assert(roundTrip, { seed: 1, numRuns: 60 });
  });

  test("with a line that spans many reads of the file", async () => {
    const blocks = [{ source: "input", text: "字🙂".repeat(200_000) }] as const;
    const receipts = [receipt({ request: [{ role: "user", blocks }] })];
    expect(await readBack(traceOf(receipts))).toEqual(whole(receipts));
  });

  test.each([
    ["a BOM", `\ufeff${TEXT}`],
    ["CRLF", TEXT.replaceAll("\n", "\r\n")],
    ["CR", TEXT.replaceAll("\n", "\r")],
    ["blank lines", `\n${V1_LINES.join("\n \t\n\n")}\n\n`],
    ["no final line break", TEXT.trimEnd()],
    ["a BOM on each of joined files", V1_LINES.map((line) => `\ufeff${line}\n`).join("")],
    ["no line breaks between joined files", V1_LINES.join("")],
    ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ])("with %s", async (_, content) => {
    expect(await read(content)).toEqual(whole(V1_RECEIPTS));
  });

  test("with a field that a later release has added", async () => {
    expect(await read(edited({ cost: 3 }))).toMatchObject(whole([V1_RECEIPTS[0]!]));
  });

  test("for the sessions whose id starts as asked", async () => {
    const desk = V1_RECEIPTS.slice(2, 4);
    expect(await readBack(V1, desk[0]!.sessionId.slice(0, 4))).toEqual(whole(desk));
  });
});

describe("a damaged trace gives all that is left, with a warning", () => {
  const CUT = /^Skipped line 2, which .*cut short/;

  test("wherever its last line is cut, even inside a character", async () => {
    const kept = Buffer.from(`${V1_LINES[2]}\n`);
    const last = Buffer.from(V1_LINES[0]!);
    for (const length of [1, 2, 20, 200, last.indexOf("🙂") + 2, last.length - 1]) {
      expect(await read(Buffer.concat([kept, last.subarray(0, length)]))).toEqual({
        receipts: [V1_RECEIPTS[2]],
        warnings: [expect.stringMatching(CUT)],
      });
    }
  });

  test("when another trace was joined to the cut line", async () => {
    expect(await read(`\n${V1_LINES[0]!.slice(0, 300)}${TEXT}`)).toEqual({
      receipts: V1_RECEIPTS,
      warnings: [expect.stringMatching(CUT)],
    });
  });

  test("when it has lost a line that others copy from", async () => {
    const { receipts, warnings } = await read(V1_LINES.slice(1).join("\n"));
    expect(warnings).toEqual([expect.stringMatching(/^Call #1 repeats text from a line that is/)]);
    expect(receipts[0]).toMatchObject({ tools: V1_RECEIPTS[1]!.tools });
    expect(receipts[0]!.request.flatMap(({ blocks }) => blocks)).toContain(GAP);
    expect(receipts[0]!.request.slice(-2)).toEqual(V1_RECEIPTS[1]!.request.slice(-2));
    expect(receipts.slice(-3)).toEqual(V1_RECEIPTS.slice(-3));
  });

  test("when many lines are something else, of which it names five", async () => {
    const { receipts, warnings } = await read("Listening\n".repeat(1_005) + TEXT);
    expect(receipts).toEqual(V1_RECEIPTS);
    expect(warnings.slice(4)).toEqual([
      "Skipped line 5, which is not JSON.",
      "Skipped 1,000 more lines.",
    ]);
  });
});

describe("a file with no call in it gets a message that names the cause", () => {
  const first = JSON.parse(V1_LINES[0]!);

  test.each([
    ["nothing", "\n", /is empty: no model call was recorded\. Record one with onReceipt/],
    ["text", "\nDear Ada,", /is not a trace: line 2 is not JSON\./],
    ["another log", '{"level":"info"}', /is not a trace: line 1 lacks "format"/],
    ["null", "null", /is not a trace: line 1 lacks "format"/],
    ["an array", JSON.stringify([first]), /line 1 is a JSON array/],
    ["indented JSON", JSON.stringify(first, null, 2), /the JSON is indented/],
    ["gzip", gzipSync(TEXT), /line 1 is binary data, perhaps compressed/],
    ["Latin-1", Buffer.from(JSON.stringify({ ...first, request: ["é"] }), "latin1"), /not UTF-8/],
    ["a later version", edited({ version: 3 }), /version 3, .* reads up to 2\. Upgrade/],
    ["a wrong type", edited({ tools: [{ ...first.tools[0], ms: "1" }] }), /at call\.tools\[0]\.ms/],
    ["an unknown outcome", V1_LINES[0]!.replace("injected", "Injected"), /tools\[0]\.outcome/],
    ["a missing field", edited({ sessionId: undefined }), /is damaged at call: .*"sessionId"/],
    ["an impossible time", edited({ time: 1e20 }), /is damaged at call\.time/],
    ["a copy from nowhere", edited({ request: [[0, 1]] }), /copies more than its base line has/],
    ["an endless copy", edited({ base: "lost", request: [[0, 1e12]] }), /over 1,000,000 messages/],
  ])("%s", async (_, content, cause) => {
    const file = fileWith(content);
    const { code, stdout, stderr } = await runCli(["inspect", file]);
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(file);
    expect(stderr).toMatch(cause);
  });

  test.each([
    [["absent.jsonl"], "Cannot read absent.jsonl: there is no such file."],
    [["."], "Cannot read .: it is a folder."],
    [[], "Name one trace"],
    [[V1, V1], "Name one trace"],
    [[V1, "--session", "zz"], 'has no session whose id starts with "zz"'],
    [[V1, "--htm", "x"], "--html"],
  ])("inspect %j", async (args, cause) => {
    const result = await runCli(["inspect", ...args], { cwd: folder });
    expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });
});
