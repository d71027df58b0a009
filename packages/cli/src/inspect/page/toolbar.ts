import { groupBy } from "../summarize.js";
import type { Trace } from "../trace.js";
import { amount, shortId } from "../wording.js";
import { button, element } from "./dom.js";

export interface Actions {
  step(by: number): void;
  seekProblem(direction: 1 | -1): void;
  goTo(index: number): void;
  showDifference(): void;
  /** `undefined` for all sessions. */
  showSession(sessionId: string | undefined): void;
}

export class Toolbar {
  readonly node: HTMLElement;
  readonly #number: HTMLInputElement;
  readonly #nextProblem: HTMLButtonElement;
  readonly #sessions: HTMLSelectElement;
  readonly #sessionIds: readonly (string | undefined)[];

  constructor({ name, calls }: Trace, actions: Actions) {
    const sessions = groupBy(calls, ({ sessionId }) => sessionId);
    this.#sessionIds = [undefined, ...sessions.keys()];
    const choices = [...sessions].map(
      ([id, own]) => `${shortId(id)} (${amount(own.length, "call")})`,
    );
    this.#sessions = element(
      "select",
      { "aria-label": "Session" },
      ["All sessions", ...choices].map((choice) => element("option", "", choice)),
    );
    this.#sessions.addEventListener("change", () =>
      actions.showSession(this.#sessionIds[this.#sessions.selectedIndex]),
    );

    const range = { type: "number", min: "1", max: String(calls.length) };
    this.#number = element("input", { ...range, "aria-label": "Call" });
    this.#number.addEventListener("change", () => actions.goTo(this.#number.valueAsNumber - 1));

    this.#nextProblem = button("Next problem", () => actions.seekProblem(1));

    this.node = element("header", "row", [
      element("h1", "", name),
      element(
        "span",
        "muted",
        `${amount(calls.length, "call")} in ${amount(sessions.size, "session")}`,
      ),
      element("nav", "row push", [
        sessions.size > 1 && this.#sessions,
        element("span", "stepper", [
          button("Previous", () => actions.step(-1)),
          this.#number,
          button("Next", () => actions.step(1)),
        ]),
        this.#nextProblem,
        button("Light or dark", switchTheme),
      ]),
    ]);
  }

  show(index: number, sessionId: string | undefined, hasProblems: boolean): void {
    this.#nextProblem.disabled = !hasProblems;
    this.#number.valueAsNumber = index + 1;
    this.#sessions.selectedIndex = this.#sessionIds.indexOf(sessionId);
  }
}

export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
}
