import { createHash } from "node:crypto";
import type { Trace } from "../trace.js";
import { PAGE_SCRIPT } from "./page-script.js";
import { STYLE } from "./style.js";

export const PAGE_START = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="inject-prompt">`;

/** The page in pieces, since a large trace's would not fit in one string. */
export function renderPage({ calls, ...about }: Trace): string[] {
  const policy = `default-src 'none'; script-src ${hashOf(PAGE_SCRIPT)}; style-src ${hashOf(STYLE)}`;
  return [
    `${PAGE_START}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>inject-prompt trace</title>
<style>${STYLE}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
`,
    ...[about, ...calls].map(dataElement),
    `<script>${PAGE_SCRIPT}</script>\n</html>\n`,
  ];
}

/** With no `<` in it, no text can end the element. */
function dataElement(value: unknown): string {
  const json = JSON.stringify(value).replaceAll("<", "\\u003c");
  return `<script type="application/json">${json}</script>\n`;
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
