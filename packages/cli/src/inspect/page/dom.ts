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

/** A button that gives way to content, which is built only then, and takes the focus. */
export function revealer(
  label: string,
  build: () => HTMLElement,
  hides?: HTMLElement,
): HTMLElement {
  const reveal = (): void => {
    const content = build();
    hides?.remove();
    node.replaceWith(content);
    content.tabIndex = -1;
    content.focus({ preventScroll: true });
  };
  const node = button(label, reveal, "more");
  return node;
}
