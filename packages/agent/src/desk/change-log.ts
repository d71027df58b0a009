import { type Block, type Changes, findChanges } from "../../../core/src/internal.js";

export type Change = Changes["blocks"][number];

/** What a run's first prompt held before the live view, and each change to it since. */
export class ChangeLog {
  #first: readonly Block[] | undefined;
  #current: Changes["current"] = [];
  readonly #changes = new Map<number, readonly Change[]>();

  /** Notes the blocks of the step that follows so many messages, and returns the first step's. */
  record(blocks: readonly Block[], messages: number): readonly Block[] {
    const changes = findChanges(this.#current, blocks);
    this.#current = changes.current;
    if (this.#first) this.#changes.set(messages, [...this.after(messages), ...changes.blocks]);
    return (this.#first ??= blocks);
  }

  /** The changes that were found after so many messages. */
  after(messages: number): readonly Change[] {
    return this.#changes.get(messages) ?? [];
  }
}
