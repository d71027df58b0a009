import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const { CHROMIUM, PATH = "" } = process.env;

/** The first on `PATH` that has one of these names. Nothing is ever downloaded. */
export const findProgram = (...names: string[]) =>
  PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const chromiumPath = CHROMIUM || findProgram("chromium", "chromium-browser");

/** Chromium looks up its maker's hosts as it starts. Here no name resolves. */
const OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

export function launchChromium() {
  if (!chromiumPath) {
    throw new Error("Chromium was not found. Put it on PATH, or set CHROMIUM to its path.");
  }
  const args = ["--disable-gpu", "--disable-quic", OFFLINE];
  return chromium.launch({ executablePath: chromiumPath, args });
}
