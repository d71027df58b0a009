// Remakes docs/images/inspect.png from a real run: npx tsx scripts/screenshot.ts
// It needs Chromium and pngquant, and looks best with the fonts Inter and JetBrains Mono.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { recordTrace } from "inject-prompt";
import { launchChromium } from "../packages/cli/test/inspect/chromium.js";
import { runShop } from "../packages/cli/test/inspect/shop-run.js";
import { runCli } from "../packages/cli/test/run-cli.js";

const CALL = 4;
const SEARCH = "size";

const cwd = mkdtempSync(join(tmpdir(), "inject-prompt-"));
const browser = await launchChromium();
try {
  await runShop(recordTrace(join(cwd, "trace.jsonl")));
  const { code, stderr } = await runCli(["inspect", "trace.jsonl", "--html", "trace.html"], {
    cwd,
  });
  if (code !== 0) throw new Error(stderr);

  const viewport = { width: 1360, height: 1160 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.25 });
  await page.goto(`${pathToFileURL(join(cwd, "trace.html"))}#${CALL}&search=${SEARCH}`);
  await page.getByRole("listbox").blur();
  const input = await page.screenshot();
  writeFileSync("docs/images/inspect.png", execFileSync("pngquant", ["--nofs", "-"], { input }));
} finally {
  await browser.close();
  rmSync(cwd, { recursive: true });
}
