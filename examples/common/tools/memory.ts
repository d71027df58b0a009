import { BaseTool, InjectPrompt, ListPrompt } from "inject-prompt";
import { z } from "zod";

/** Long-term memory. It seldom changes, so it goes in the system message. */
@InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
export class Memory extends BaseTool {
  readonly name = "remember";
  readonly description = "Keep a fact about the user in view for the rest of the conversation.";
  readonly paramsSchema = z.object({ fact: z.string().trim().min(1) });

  #facts: Set<string>;

  constructor(facts: readonly string[] = []) {
    super();
    this.#facts = new Set(facts);
  }

  execute({ fact }: { fact: string }): string {
    this.#facts.add(fact);
    return "Remembered.";
  }

  formatPrompt(): ListPrompt | null {
    if (this.#facts.size === 0) return null;
    const facts = Array.from(this.#facts, (text, at) => ({ id: `${at + 1}`, text: `- ${text}` }));
    return new ListPrompt({ items: [{ id: "heading", text: "## Remembered facts" }, ...facts] });
  }

  saveState(): string[] {
    return [...this.#facts];
  }

  restoreState(state: unknown): void {
    this.#facts = new Set(z.array(z.string()).parse(state));
  }
}
