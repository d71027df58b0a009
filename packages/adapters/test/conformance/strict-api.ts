import { callable } from "../../../core/test/support.js";
import { LAST, note } from "../../../../test/providers/harness.js";
import { textOf } from "../../../../test/providers/server/transcript.js";
import type { StrictServer } from "../../../../test/providers/server/strict-server.js";
import { everyPosition, sessionOf } from "./host.js";

/**
 * Runs two turns that use tools against a server that refuses what its provider would, and checks
 * that each request has the current segments once.
 *
 * @param connect gives a function that runs one turn for the session
 */
export async function converseStrictly(server: StrictServer, connect) {
  const { session, receipts } = sessionOf([...everyPosition(), callable("ping", () => "pong")]);
  server.script = [
    { calls: ["ping", "ping"] },
    { calls: ["ping"] },
    "One.",
    { calls: ["ping"] },
    "Two.",
  ];
  const turn = connect(session);

  expect([await turn("Q1"), await turn("Q2")]).toEqual(["One.", "Two."]);
  expect(server.refusals).toEqual([]);
  expect(receipts.map(({ recovery }) => recovery)).toEqual(Array(5).fill(null));
  server.requests.forEach((request, call) => {
    const { step, delivery } = receipts[call];
    const sent = textOf(request).match(/(FIRST|BEFORE|AFTER|LAST) \d/g);
    const current = ["FIRST", "BEFORE", "AFTER", "LAST"].map((name) => `${name} ${step}`);
    if (delivery === "append") expect(sent.slice(-4).sort()).toEqual(current.sort());
    else expect(sent).toEqual(current);
  });
  return receipts;
}

/** Runs turns under append delivery until the server refuses one for its size, and one more. */
export async function outgrowWindow(server: StrictServer, connect) {
  const page = ({ inputText }) => `${inputText}${" word".repeat(1_000)}`;
  const { session, receipts } = sessionOf([note("page", LAST, page)]);
  server.maxBody = 20_000;
  const turn = connect(session);

  for (const input of ["Q1", "Q2", "Q3", "Q4", "Q5"]) expect(await turn(input)).toBe("Done.");
  expect([server.requests.length, server.refusals.length]).toEqual([5, 1]);
  expect(receipts.flatMap(({ recovery }) => recovery ?? [])).toEqual(["too-large"]);
  expect(textOf(server.last).match(/Q\d(?= word)/g)).toEqual(["Q4", "Q5"]);
  return receipts;
}
