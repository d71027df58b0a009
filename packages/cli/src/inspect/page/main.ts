// The page's entry point. It runs in a browser, and so must all that it imports.
import type { Trace } from "../trace.js";
import { listenToKeys } from "./keyboard.js";
import { Viewer } from "./viewer.js";

const data = document.querySelectorAll('script[type="application/json"]');
const [about, ...calls] = Array.from(data, ({ textContent }) => JSON.parse(textContent ?? ""));
const trace: Trace = { ...about, calls };

document.title = `${trace.name} · inject-prompt`;
const viewer = new Viewer(trace, document.body);
const followLink = (): void => viewer.goTo(Number(location.hash.slice(1)) - 1);
addEventListener("hashchange", followLink);
listenToKeys(viewer);
followLink();
