import { output } from "../support/run.js";

export const LOADERS = ["import", "require"] as const;

/**
 * Runs a function body in a new Node process, and gives what it returns. `load` is `import` or
 * `require`. As in Jest, `require` cannot load an ES module.
 */
export async function evaluate(
  cwd: string,
  loader: (typeof LOADERS)[number],
  body: string,
): Promise<unknown> {
  const script = `const load = async (name) => ${loader}(name);
    (async () => { ${body} })().then((result) => console.log(JSON.stringify(result)));`;
  const args = ["--no-experimental-require-module", "--eval", script];
  return JSON.parse(await output(process.execPath, args, { cwd }));
}
