import { BaseTool, InjectPrompt } from "inject-prompt";

const SEGMENT_CHARS = 200;

const WORDS =
  "the open file search result user prefers short answers deadline is on Friday branch main has three failing tests".split(
    " ",
  );

/** Prose that differs from seed to seed. */
export function prose(seed: number, chars: number): string {
  const words = [`Note ${seed}:`];
  for (let state = seed + 1; words.length < chars;) {
    state = (state * 48_271) % 2_147_483_647;
    words.push(WORDS[state % WORDS.length] ?? "");
  }
  return Buffer.from(words.join(" ")).toString("utf8", 0, chars);
}

// Each tool gets a class of its own, as real tools have.
function injectingTool(index: number, changes: boolean): BaseTool {
  const texts = [prose(index, SEGMENT_CHARS), prose(index + 1_000, SEGMENT_CHARS)];

  @InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
  class Injecting extends BaseTool {
    readonly name = `injecting_${index}`;
    readonly description = "Injects.";
    formatPrompt({ step }: { step: number }): string | undefined {
      return texts[changes ? step % 2 : 0];
    }
  }
  return new Injecting();
}

function plainTool(index: number): BaseTool {
  class Plain extends BaseTool {
    readonly name = `plain_${index}`;
    readonly description = "Does not inject.";
    execute(): string {
      return "done";
    }
  }
  return new Plain();
}

/** With `changes`, every segment differs between odd and even steps. */
export function makeTools(injecting: number, plain: number, changes = false): BaseTool[] {
  return [
    ...Array.from({ length: injecting }, (_, index) => injectingTool(index, changes)),
    ...Array.from({ length: plain }, (_, index) => plainTool(index)),
  ];
}
