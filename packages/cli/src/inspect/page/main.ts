// The page's entry point. It runs in a browser, and so must all that it imports.
import type { About, Call, Trace, Usage } from "../trace.js";
import { listenToKeys } from "./keyboard.js";
import { readLink } from "./link.js";
import { Viewer } from "./viewer.js";

const data = <T>(kind: string): T[] =>
  Array.from(document.querySelectorAll(`script.${kind}`), (node) => JSON.parse(node.textContent));

const trace: Trace = {
  ...(data("about")[0] as About),
  calls: data<Call>("call"),
  usage: new Map(data<[number, Usage]>("usage")),
};

document.title = `${trace.name} · inject-prompt`;
const viewer = new Viewer(trace, document.body);
const followLink = (): void => viewer.follow(readLink(location.hash));
addEventListener("hashchange", followLink);
listenToKeys(viewer);
followLink();
