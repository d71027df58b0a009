import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const { CHROMIUM, PATH = "" } = process.env;

/** `CHROMIUM`, or the first on `PATH`. Nothing is ever downloaded. */
export const chromiumPath =
  CHROMIUM ||
  PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const NO_CHROMIUM = "Chromium was not found. Put it on PATH, or set CHROMIUM to its path.";

export function launchChromium() {
  if (!chromiumPath) throw new Error(NO_CHROMIUM);
  return chromium.launch({
    executablePath: chromiumPath,
    args: ["--disable-gpu", "--disable-quic"],
  });
}
