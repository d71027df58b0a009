/// <reference lib="dom" />
import { safeText } from "../../terminal/safe-text.js";

export type Child = Node | string | false | null | undefined;

type Tag = keyof HTMLElementTagNameMap;

/**
 * The one way that text enters the page: as a text node, with control characters spelt out.
 *
 * @param attributes a string is the class
 */
export function element<T extends Tag>(
  tag: T,
  attributes: string | Readonly<Record<string, string>>,
  children: Child | readonly Child[] = [],
): HTMLElementTagNameMap[T] {
  const node = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) node.setAttribute(name, value);
  for (const child of [children].flat()) {
    if (child) node.append(typeof child === "string" ? safeText(child) : child);
  }
  return node;
}

export function button(label: string, onClick: () => void, className = ""): HTMLButtonElement {
  const node = element("button", className, label);
  node.addEventListener("click", onClick);
  return node;
}

/** A table whose first column names its rows. */
export function table(headings: readonly string[], rows: readonly HTMLElement[]): HTMLElement {
  const cells = headings.map((heading) => element("th", { scope: "col" }, heading));
  return element("table", "", [
    element("thead", "", element("tr", "", cells)),
    element("tbody", "", rows),
  ]);
}

export function tableRow(name: Child, cells: readonly Child[]): HTMLElement {
  const data = cells.map((cell) => element("td", "", cell));
  return element("tr", "", [element("th", { scope: "row" }, name), ...data]);
}

export function section(name: string, title: string, children: readonly Child[]): HTMLElement {
  const attributes = { "aria-label": name, "data-key": name };
  return element("section", attributes, [element("h2", "", title), ...children]);
}
