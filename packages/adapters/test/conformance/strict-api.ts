import { callable } from "../../../core/test/support.js";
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
