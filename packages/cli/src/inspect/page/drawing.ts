import type { Folds } from "./folds.js";
import type { Palette } from "./palette.js";

/** What the views of one call draw with. */
export interface Drawing {
  readonly palette: Palette;
  readonly folds: Folds;
  /** What the reader is searching for. */
  readonly pattern: RegExp | null;
}
