import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { CHECKOUT } from "../support/scratch.js";
import { pagePaths, readPage } from "./page.js";

function resolves(page: string, link: string) {
  const [path, anchor] = decodeURI(link).split("#");
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(join(CHECKOUT, target))) return false;
  return !anchor || !target.endsWith(".md") || readPage(target).anchors.includes(anchor);
}

test.each(pagePaths())("the relative links and anchors of %s resolve", (page) => {
  const relative = readPage(page).links.filter((link) => !URL.canParse(link));
  expect(relative.filter((link) => !resolves(page, link))).toEqual([]);
});
