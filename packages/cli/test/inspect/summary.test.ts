import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runCli } from "../run-cli.js";
import { receipt, row, segment } from "./receipts.js";
import { fileWith, folder, newPath, traceOf, V1, V1_LINES } from "./traces.js";

const summaryOf = async (...receipts: ReturnType<typeof receipt>[]) =>
  (await runCli(["inspect", traceOf(receipts)])).stdout;

describe("the summary", () => {
  test("says what each tool cost, what was left out and what changed", async () => {
    const result = await runCli(["inspect", V1]);
    // This figure follows the planner. cost.test.ts checks it against real runs.
    const stdout = result.stdout.replace(/saved about \d+ \(\d+%\)/, "saved some");
    expect({ ...result, stdout }).toEqual({
      code: 0,
      stderr: "",
      stdout: `v1.jsonl: 8 calls in 3 sessions, 136 tokens from tools

Tool     Position                                                Tokens  Max  Cost  Max hook  Max prepare  Outcomes
manual   before_input_msg_prompt                                     60   10   223    1.0 ms            -  6 truncated, 2 silent
profile  system_msg_prompt                                           48    8    68    0.6 ms            -  6 injected, 2 silent
notes    after_input_msg_prompt, current_desk_screenshot_prompt      28    4   295    0.9 ms            -  8 injected
broken   system_msg_prompt                                            0    0     0    0.2 ms            -  6 failed, 2 silent
weather  before_input_msg_prompt                                      0    0     0    0.0 ms        51 ms  6 timed-out, 2 silent
trivia   after_intermediate_msg_prompt                                0    0     0    0.1 ms            -  6 dropped, 2 silent
quiet    system_msg_prompt                                            0    0     0    0.0 ms            -  6 empty, 2 silent
off      system_msg_prompt                                            0    0     0    0.0 ms            -  8 inactive

Counted by    Calls  Input  Cache read  Cache write   Cost
our estimate      8  1,194         374          820  1,062
Cost is in ordinary input tokens, with a cache read at 0.1 and a write at 1.25.
In 6 calls, incremental delivery would have saved some.

Left out or cut
  broken failed (6 calls, first #1): The index is closed.
  weather timed-out (6 calls, first #1): prepare did not finish within 20 ms (prepareTimeoutMs).
  manual truncated (6 calls, first #1): It has 15 tokens, and its maxTokens is 10.
  trivia dropped (6 calls, first #1): Its 18 tokens did not fit the shared budget of 30.

First to change the request, so that a prompt cache misses
  notes changed its text (1 call, #2)
  notes moved; its text changed too (1 call, #4)
  manual moved; its text is the same (1 call, #5)
  the history was edited (1 call, #8)

Recoveries
  history-changed (1 call, #8): Earlier messages were edited or removed, so delivery started afresh.

Warnings
  notes (2 calls, first #3): countTokens failed, so tokens were estimated: No vocabulary.

Session                               Calls  Began
b5d12f25-f769-4e9c-b62b-8425d34d3623      3  2026-12-25 06:00:08 UTC
df8f2bdd-b795-46d3-bc06-8bd9d30f3c58      2  2026-12-25 06:00:09 UTC
8363df70-8961-4f65-bded-9dad5aca8fe7      3  2026-12-25 06:00:09 UTC
`,
    });
  });

  test("shows escape codes, line breaks and reordering marks as text", async () => {
    const odd = "\x1b[2J\x9b\x07\r\n\u202e</script>";
    const call = receipt({
      sessionId: odd,
      recovery: odd as never,
      tools: [row(odd, { position: odd as never, outcome: "failed", error: odd, warning: odd })],
      firstDifference: { message: 0, block: 0, tool: odd },
    });
    const stdout = await summaryOf(call, receipt());
    expect(stdout).toContain(String.raw`(1 call, #1): \u001b[2J\u009b\u0007\r\n\u202e</script>`);
    expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test("quotes no prompt text", async () => {
    const request = [{ role: "system", blocks: [segment("notes", "A secret.")] }] as const;
    const stdout = await summaryOf(receipt({ tools: [row("notes")], request }));
    expect(stdout).toContain("1 injected");
    expect(stdout).not.toContain("secret");
  });

  test("cuts a long error between characters", async () => {
    const error = `x${"🙂".repeat(5_000)}`;
    const stdout = await summaryOf(receipt({ tools: [row("a", { outcome: "failed", error })] }));
    expect(stdout).toContain(`: x${"🙂".repeat(99)}…\n`);
  });

  test("lists the latest ten sessions", async () => {
    const stdout = await summaryOf(
      ...[..."abcdefghijkl"].map((id) => receipt({ sessionId: `id-${id}` })),
    );
    expect(stdout.match(/(?<=^id-)./gm)?.join("")).toBe("cdefghijkl");
    expect(stdout).toContain("and 2 earlier sessions");
    expect(stdout).toContain("No tool in these calls has a declaration.");
  });

  test("has bold headings only in a terminal", async () => {
    const { stdout } = await runCli(["inspect", V1], { isTTY: true });
    expect(stdout).toContain("\x1b[1mLeft out or cut\x1b[22m");
  });

  test("is printed for a cut trace, with the warning on stderr", async () => {
    const file = fileWith(V1_LINES.join("\n").slice(0, -10));
    expect(await runCli(["inspect", file])).toEqual({
      code: 0,
      stdout: expect.stringContaining("7 calls in 3 sessions"),
      stderr: expect.stringContaining(`${file}: Skipped line 8, which is cut short`),
    });
  });
});

describe("--html", () => {
  const write = (page: string, trace = V1, ...args: string[]) =>
    runCli(["inspect", trace, "--html", page, ...args], { cwd: folder });

  test("makes the page and its folder, and says that it holds prompt text", async () => {
    const { code, stdout } = await write("out/trace.html");
    expect(code).toBe(0);
    expect(stdout).toMatch(/\nWrote out\/trace.html. Like the trace, it holds prompt text.\n$/);
    const { mode } = statSync(join(folder, "out/trace.html"));
    expect(mode & 0o777).toBe(process.platform === "win32" ? 0o666 : 0o600);
  });

  test("replaces an earlier page, and with --session holds no other session's text", async () => {
    const page = newPath("html");
    await write(page);
    expect(readFileSync(page, "utf8")).toContain("小明");
    await write(page, V1, "--session", JSON.parse(V1_LINES[2]!).sessionId);
    expect(readFileSync(page, "utf8")).toContain("You edit notes.");
    expect(readFileSync(page, "utf8")).not.toContain("小明");
  });

  test("overwrites no other file, the trace included", async () => {
    const trace = fileWith(V1_LINES[0]!);
    for (const file of [trace, fileWith(V1_LINES[2]!), fileWith("<!doctype html>\n<p>Mine")]) {
      const before = readFileSync(file, "utf8");
      const { code, stderr } = await write(file, trace);
      expect([code, stderr]).toEqual([2, expect.stringContaining("Give --html another file.")]);
      expect(readFileSync(file, "utf8")).toBe(before);
    }
  });

  test("refuses a folder", async () => {
    const { code, stderr } = await write(".");
    expect([code, stderr]).toEqual([2, expect.stringContaining("it is a folder. Name a file.")]);
  });
});
