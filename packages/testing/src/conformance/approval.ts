import type { ToolContext } from "../../../core/src/index.js";
import { matches, same } from "./expect.js";
import { callable, callingWith, each, type Group, sessionOf, spy, textSchema } from "./fixtures.js";
import type { ConformanceHost, ConformanceSetup } from "./host.js";

const isProd = ({ env }: Readonly<Record<string, unknown>>): boolean => env === "at prod";

/** Starts a turn that calls `deploy`. Its schema's transform would show if it ran twice. */
async function deploying(host: ConformanceHost, input: object, askIf?: ConformanceSetup["askIf"]) {
  const execute = spy((args: object, { additionalInfo }: ToolContext) => ({
    ...args,
    ...additionalInfo,
  }));
  const paramsSchema = textSchema("env", (env = "prod") => `at ${env.toLowerCase()}`);
  const needsApproval = askIf ? undefined : isProd;
  const newSession = () =>
    sessionOf([callable("deploy", execute, { paramsSchema, needsApproval })]).session;
  const options = { additionalInfo: () => ({ tenant: "acme" }) };
  const session = newSession();
  const replies = [callingWith("deploy", input), "Done."];
  const chat = host.open({ session, replies, options, askIf });
  const answer = await chat.turn("Go");
  const resume = (approved: boolean, more: object = {}) =>
    chat.resume?.(approved, {
      session: newSession().restore(session.save()),
      options: { ...options, ...more },
    });
  return { answer, execute, resume, result: () => chat.requests.at(-1)?.lines.at(-1) };
}

function asksOnlyForProd(askIf?: ConformanceSetup["askIf"]): Group {
  const rule = askIf ? "the host's own policy" : "needsApproval";
  return {
    ...each(
      `${rule} sees parsed arguments, and another server runs the approved call in its context`,
      [{}, { env: "PROD" }],
      async (host, input) => {
        const { answer, execute, resume, result } = await deploying(host, input, askIf);
        same([answer, execute.calls.length], [null, 0]);

        same(await resume(true), "Done.");
        same(execute.calls.length, 1);
        same(result(), 'tool: {"env":"at prod","tenant":"acme"}');
      },
    ),

    async [`a call that ${rule} lets pass runs at once`](host) {
      const { answer, result } = await deploying(host, { env: "Test" }, askIf);
      same([answer, result()], ["Done.", 'tool: {"env":"at test","tenant":"acme"}']);
    },
  };
}

/** A tool's `needsApproval` becomes the host's own pause. */
export const APPROVAL: Group = {
  ...asksOnlyForProd(),

  async "a call that is denied does not run"(host) {
    const { execute, resume, result } = await deploying(host, {});

    same([await resume(false), execute.calls.length], ["Done.", 0]);
    matches(result(), /^tool: /);
  },

  async "a call that is denied does not run, though its rule has stopped asking"(host) {
    const execute = spy(() => "Ran.");
    const sessionThat = (asks: boolean) =>
      sessionOf([callable("deploy", execute, { needsApproval: () => asks })]).session;
    const session = sessionThat(true);
    const chat = host.open({ session, replies: [callingWith("deploy", {}), "Done."] });
    await chat.turn("Go");

    const answer = await chat.resume?.(false, {
      session: sessionThat(false).restore(session.save()),
    });
    same([answer, execute.calls.length], ["Done.", 0]);
  },

  async "an approved call does not run if its tool has been turned off since"(host) {
    const { execute, resume } = await deploying(host, {});

    same([await resume(true, { activeTools: [] }), execute.calls.length], ["Done.", 0]);
  },
};

export const APPROVAL_POLICY: Group = asksOnlyForProd(isProd);
