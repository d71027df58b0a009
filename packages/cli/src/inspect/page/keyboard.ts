import { element } from "./dom.js";
import { type Actions, switchTheme } from "./toolbar.js";

const PAGE_OF_CALLS = 20;

const HINTS = [
  [["←", "→"], "call"],
  [["Home", "End", "PgUp", "PgDn"], "on the timeline"],
  [["/"], "search"],
  [["n", "p"], "next or previous problem"],
  [["d"], "first difference"],
  [["t"], "light or dark"],
  [["Tab"], "move between panes"],
] as const;

type Bindings = Readonly<Record<string, () => void>>;

export function listenToKeys(actions: Actions): void {
  const anywhere: Bindings = {
    ArrowLeft: () => actions.step(-1),
    ArrowRight: () => actions.step(1),
    n: () => actions.seekProblem(1),
    p: () => actions.seekProblem(-1),
    d: () => actions.showDifference(),
    t: switchTheme,
    "/": () => actions.startSearch(),
  };
  // Elsewhere these keys scroll.
  const onTimeline: Bindings = {
    ...anywhere,
    Home: () => actions.step(-Infinity),
    End: () => actions.step(Infinity),
    PageUp: () => actions.step(-PAGE_OF_CALLS),
    PageDown: () => actions.step(PAGE_OF_CALLS),
  };
  const inField: Bindings = { Escape: () => actions.leaveField() };
  document.addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    // Many keyboards need Shift for a slash.
    const isShifted = event.shiftKey && event.key !== "/";
    if (event.altKey || event.ctrlKey || event.metaKey || isShifted || event.isComposing) return;
    const outsideFields = target.matches('[role="listbox"]') ? onTimeline : anywhere;
    const action = (target.matches("input, select") ? inField : outsideFields)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

export function keyHints(): HTMLElement {
  const hints = HINTS.map(([keys, meaning]) =>
    element("span", "", [...keys.flatMap((key) => [element("kbd", "", key), " "]), meaning]),
  );
  return element("footer", "row small muted", hints);
}
