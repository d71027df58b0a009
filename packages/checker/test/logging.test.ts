import { describe, expect, test } from "@jest/globals";
import { FS } from "./hooks.js";
import { check, toolWith, verdicts } from "./project.js";

const LOGGER = `import { appendFileSync } from "node:fs";
export class Logger {
  lines = 0;
  write(level, text) { this.lines++; appendFileSync("app.log", Date.now() + level + text); }
  debug(text) { this.write("debug", text); }
  child() { return new Logger(); }
}
export const logger = new Logger();
export const debugLogger = logger;
export const out = logger;
export const getLogger = () => new Logger();
export function logEvent(text) { logger.write("info", text); }
export function writeLog(text) { logger.write("info", text); }
export function warn(text) { process.stderr.write(text); }`;

const logging = (body: string, members = "") => ({
  "log.ts": LOGGER,
  "t.ts": toolWith(
    body,
    members,
    `${FS} import { Logger, logger, debugLogger, out, getLogger, logEvent, warn, writeLog } from "./log.js";`,
  ),
});

describe("the project's own logger, which writes to a file,", () => {
  test.each([
    ['logger.debug("asked");'],
    ['debugLogger?.debug("asked");'],
    ['out.debug("asked");'],
    ['getLogger().child({}).debug("asked");'],
    ['logEvent("asked");'],
    ['writeLog("asked");'],
    ['logger.write("info", "asked");'],
    ['ctx.step > 1 && warn("asked");'],
    ['this.#log.debug("asked");', "#log = new Logger();"],
    ['this.sink.debug("asked");', "sink = new Logger();"],
    ["this.note();", 'note() { logger.debug("asked"); }'],
  ])("is allowed in: %s", (body, members = "") => {
    expect(verdicts(logging(body, members))).toEqual([]);
  });

  test.each([
    ['logger.debug(read("a"));', "T hook-io"],
    ['logEvent(read("a"));', "T hook-io"],
    ['logger.debug(() => read("a"));', "T hook-io"],
    ["logger.debug(`${this.calls++}`);", "T hook-impure"],
  ])("hides no effect of its arguments: %s", (body, verdict) => {
    expect(verdicts(logging(body))).toEqual([verdict]);
  });
});

test.each([
  ['function load() { logger.debug("loading"); return read("a"); }', "return load();"],
  ['function load() { console.log(Date.now); logEvent("a"); read("a"); }', "load();"],
  ["function logEvent2() { fetch(url); }", "logEvent2();"],
  ['const git = { log: () => read("HEAD") };', "return git.log();"],
  ['const readLog = () => read("app.log");', "return readLog();"],
  ['let text; function loadChangeLog() { text = read("CHANGES"); }', "loadChangeLog();"],
  [
    'const cache = { refreshAuditLog() { fs.promises.readFile("a"); } };',
    "cache.refreshAuditLog();",
  ],
  ['const changeLog = { info: () => read("CHANGES") };', "return changeLog.info();"],
  ['const auditLog = { all: () => read("audit") };', "return auditLog.all();"],
])("logging hides no IO at the same call: %s", (helper, body) => {
  const head = `${FS} import { logger, logEvent } from "./log.js"; ${helper}`;
  expect(verdicts({ "log.ts": LOGGER, "t.ts": toolWith(body, "", head) })).toEqual(["T hook-io"]);
});

test.each(['console.warn("a");', 'logEvent("a");'])(
  "helpers that share helpers may each call %s",
  (log) => {
    const helpers = Array.from(
      { length: 20 },
      (_, n) => `function f${n}(x) { ${log} f${n + 1}(x); f${n + 1}(x); }`,
    );
    const head = `import { logEvent } from "./log.js"; ${helpers.join("\n")} function f20() {}`;
    expect(verdicts({ "log.ts": LOGGER, "t.ts": toolWith("f0(1);", "", head) })).toEqual([]);
  },
);

test("a warning hides no error at the same call", () => {
  const head = `${FS} function load() { Date.now(); db.query("a"); return read("a"); }`;
  expect(check(toolWith("return load();", "", head)).diagnostics).toMatchObject([
    { code: "hook-impure", severity: "warning" },
    { code: "hook-io", severity: "error", message: expect.stringContaining("file system") },
  ]);
});

test("what is only guessed from a name is a warning", () => {
  const text = toolWith(`this.db.query("select 1");`, "constructor(db) { super(); this.db = db; }");
  expect(check(text).diagnostics).toMatchObject([
    { code: "hook-io", severity: "warning", message: expect.stringContaining("names alone") },
  ]);
});
