// Does a real model answer from the current context? docs/accuracy.md gives the method.
import { chooseModel } from "../../examples/common/choose-model.js";
import { explain } from "../../examples/common/explain.js";
import { warn } from "../../examples/common/terminal.js";
import { ask, type Outcome } from "./ask.js";
import { conversations } from "./conversations.js";
import { type Options, readOptions, USAGE } from "./options.js";
import { Replies } from "./replies.js";
import { accuracyTable, comparisons, labelOf, warnings } from "./report.js";
import { subjectOf } from "./subject.js";

async function measure(options: Options): Promise<void> {
  const { seed, rounds, setups, maxTokens } = options;
  const model = await chooseModel(options.model);
  const subject = subjectOf(model, new Replies(options.replies), maxTokens);
  const rows = setups.map((setup) => ({ setup, outcomes: [] as Outcome[][] }));

  // One conversation's questions go together, so that the server's prompt cache serves them.
  for (const conversation of conversations(seed, rounds)) {
    for (const { setup, outcomes } of rows) {
      const group: Outcome[] = [];
      for (const question of conversation.questions) {
        group.push(await ask(subject, setup, conversation, question));
      }
      outcomes.push(group);
      const verdicts = group.map(({ verdict }) => verdict).join(" ");
      warn(`${conversation.id}, ${labelOf(setup)}: ${verdicts}`);
    }
  }

  console.log(`\n${subject.modelId}, seed ${seed}, rounds: ${rounds}\n\n${accuracyTable(rows)}\n`);
  for (const line of [...comparisons(rows), ...warnings(rows)]) console.log(line);
}

try {
  const options = readOptions(process.argv.slice(2));
  if (options) await measure(options);
  else console.log(USAGE);
} catch (error) {
  warn(explain(error as Error));
  process.exitCode = 2;
}
