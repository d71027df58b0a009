import { button, type Child, element } from "./dom.js";

export interface Fold {
  /** Names the same fold in other calls. */
  readonly key: string;
  /** What opening it shows, as in "all 10,001 characters". */
  readonly label: string;
  readonly whole: () => Child | readonly Child[];
  readonly preview?: () => Child;
  /** For a fold that the reader has not touched. */
  readonly startsOpen?: boolean;
}

/** Content that opens and folds again. It stays as the reader left it, from call to call. */
export class Folds {
  readonly #isOpen = new Map<string, boolean>();

  view({ key, label, whole, preview = () => null, startsOpen = false }: Fold): HTMLElement {
    let isOpen = this.#isOpen.get(key) ?? startsOpen;
    const content = element("div", "");
    const draw = (): void => {
      content.replaceChildren(element("div", "", isOpen ? whole() : preview()));
      toggle.textContent = `${isOpen ? "Fold" : "Show"} ${label}`;
      toggle.ariaExpanded = String(isOpen);
    };
    const onClick = (): void => {
      this.#isOpen.set(key, (isOpen = !isOpen));
      draw();
      toggle.scrollIntoView({ block: "nearest" });
    };
    const toggle = button("", onClick, "more");
    toggle.dataset.control = key;
    draw();
    return element("div", "", [content, toggle]);
  }

  /** Forgets what the reader folded, so that it cannot hide what a search has found. */
  forgetFolded(): void {
    for (const [key, isOpen] of this.#isOpen) if (!isOpen) this.#isOpen.delete(key);
  }
}
