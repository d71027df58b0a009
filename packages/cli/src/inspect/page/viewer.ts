import { isProblem } from "../outcomes.js";
import { Requests } from "../requests.js";
import type { Call, Trace } from "../trace.js";
import { callNumber } from "../wording.js";
import { CallView } from "./call-view.js";
import { element } from "./dom.js";
import { keyHints } from "./keyboard.js";
import { momentOf } from "./moment.js";
import { Palette } from "./palette.js";
import { Timeline } from "./timeline.js";
import { type Actions, Toolbar } from "./toolbar.js";

/** Browsers refuse to change the address as often as a held key repeats. */
const LINK_DELAY_MS = 150;

const hasProblem = (call: Call): boolean => call.recovery !== null || call.tools.some(isProblem);

/** The page's state, which is a choice of session and of call, and the views that follow it. */
export class Viewer implements Actions {
  readonly #calls: readonly Call[];
  readonly #requests: Requests;
  readonly #palette: Palette;
  readonly #toolbar: Toolbar;
  readonly #callView: CallView;
  #timeline: Timeline;
  #sessionId: string | undefined;
  #shown: readonly Call[];
  #selected: Call;
  #linkTimer: number | undefined;

  constructor(trace: Trace, root: HTMLElement) {
    this.#calls = this.#shown = trace.calls;
    this.#selected = trace.calls[0] as Call;
    this.#requests = new Requests(trace.calls);
    this.#palette = new Palette(trace.calls);
    this.#toolbar = new Toolbar(trace, this);
    this.#callView = new CallView(this.#palette);
    this.#timeline = this.#drawTimeline();
    root.replaceChildren(
      this.#toolbar.node,
      ...trace.warnings.map((warning) => element("p", { class: "notice", role: "alert" }, warning)),
      this.#timeline.node,
      this.#callView.node,
      keyHints(),
    );
    this.#timeline.list.focus();
  }

  step(by: number): void {
    const place = this.#shown.indexOf(this.#selected) + by;
    this.#select(this.#shown[Math.min(Math.max(place, 0), this.#shown.length - 1)]);
  }

  /** It wraps round. */
  seekProblem(direction: 1 | -1): void {
    const problems = this.#shown.filter(hasProblem);
    if (direction < 0) problems.reverse();
    const isAhead = ({ index }: Call): boolean => (index - this.#selected.index) * direction > 0;
    this.#select(problems.find(isAhead) ?? problems[0]);
  }

  goTo(index: number): void {
    const call = this.#calls[index];
    if (call && !this.#shown.includes(call)) this.showSession(call.sessionId);
    this.#select(call);
  }

  showDifference(): void {
    this.#callView.showDifference();
  }

  showSession(sessionId: string | undefined): void {
    this.#sessionId = sessionId;
    this.#shown = this.#calls.filter((call) => (sessionId ?? call.sessionId) === call.sessionId);
    const { node } = this.#timeline;
    this.#timeline = this.#drawTimeline();
    node.replaceWith(this.#timeline.node);
    this.#select(this.#shown.includes(this.#selected) ? this.#selected : this.#shown[0]);
  }

  #drawTimeline(): Timeline {
    return new Timeline(this.#shown, this.#palette, (call) => this.#select(call));
  }

  #select(call = this.#selected): void {
    this.#selected = call;
    this.#toolbar.show(call.index, this.#sessionId, this.#shown.some(hasProblem));
    this.#callView.show(momentOf(call, this.#calls, this.#requests));
    this.#timeline.select(call);
    clearTimeout(this.#linkTimer);
    this.#linkTimer = window.setTimeout(
      () => history.replaceState(null, "", callNumber(call)),
      LINK_DELAY_MS,
    );
  }
}
