/** Where the reader is in a pane, so that drawing it again moves neither the focus nor the text. */
export class Place {
  /** The `data-key` of the part that is at the top of the view. None if the pane's start is. */
  readonly key: string | undefined;
  readonly #pane: HTMLElement;
  readonly #top: number;
  /** The `data-control` of the control that has the focus. */
  readonly #control: string | undefined;

  constructor(pane: HTMLElement) {
    this.#pane = pane;
    const { top, bottom } = pane.getBoundingClientRect();
    const edge = Math.max(top, 0);
    const isScrolled = pane.scrollTop > 0 || (top < 0 && bottom > 0);
    const part = isScrolled
      ? this.#all("[data-key]").find((node) => node.getBoundingClientRect().bottom > edge)
      : undefined;
    this.key = part?.dataset.key;
    this.#top = part?.getBoundingClientRect().top ?? 0;
    const focused = document.activeElement as HTMLElement;
    this.#control = pane.contains(focused) ? focused.dataset.control : undefined;
  }

  restore(): void {
    const pane = this.#pane;
    if (this.#control !== undefined) {
      const same = this.#all("button").find(({ dataset }) => dataset.control === this.#control);
      (same ?? pane).focus({ preventScroll: true });
    }
    const part = this.#all("[data-key]").find(({ dataset }) => dataset.key === this.key);
    // In a narrow window, the page scrolls and its panes do not.
    const scroller = getComputedStyle(pane).overflowY === "auto" ? pane : window;
    if (part) scroller.scrollBy(0, part.getBoundingClientRect().top - this.#top);
  }

  #all(selector: string): HTMLElement[] {
    return Array.from(this.#pane.querySelectorAll<HTMLElement>(selector));
  }
}
