import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { runCli } from "../run-cli.js";
import { chromiumPath, launchChromium } from "./chromium.js";
import { newPath } from "./traces.js";

let browser: Browser | undefined;
let errors: string[] = [];
const pages = new Map<string, string>();

/** A suite that fails on any error in a page. With no Chromium it is skipped, except in CI. */
export function describeInChromium(name: string, body: () => void): void {
  const isRequired = process.env.REQUIRE_CHROMIUM === "1";
  (chromiumPath || isRequired ? describe : describe.skip)(name, () => {
    beforeAll(async () => {
      browser ??= await launchChromium();
    });
    beforeEach(() => {
      errors = [];
    });
    afterEach(async () => {
      await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
      expect(errors).toEqual([]);
    });
    body();
  });
}

afterAll(() => browser?.close());

/** The address of the page that `inspect --html` writes for a trace. */
export async function pageOf(trace: string): Promise<string> {
  if (!pages.has(trace)) {
    const html = newPath("html");
    const { code, stderr } = await runCli(["inspect", trace, "--html", html]);
    if (code !== 0) throw new Error(stderr);
    pages.set(trace, pathToFileURL(html).href);
  }
  return pages.get(trace)!;
}

export async function newTab(options: BrowserContextOptions = {}): Promise<Page> {
  const page = await browser!.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.on("pageerror", ({ message }) => errors.push(message));
  return page;
}

export async function open(
  trace: string,
  call: number | string = 1,
  options?: BrowserContextOptions,
) {
  const page = await newTab(options);
  page.on("console", (message) => errors.push(message.text()));
  await page.goto(`${await pageOf(trace)}#${call}`);
  return page;
}

export const pane = (page: Page, name: string) => page.getByLabel(name, { exact: true });

export const selectedCall = async (page: Page) =>
  Number((await pane(page, "Request").locator("h2").innerText()).replace("Request #", ""));

/** Whether a click at its centre would reach it. */
export const isInView = (locator: Locator) =>
  locator.evaluate((node) => {
    const { x, y, width, height } = node.getClientRects()[0]!;
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

/** The call that is selected after each key. */
export async function press(page: Page, ...keys: string[]): Promise<number[]> {
  const calls = [];
  for (const key of keys) {
    await page.keyboard.press(key);
    calls.push(await selectedCall(page));
  }
  return calls;
}
