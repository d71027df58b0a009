// Indexes over a file's calls and assignments. A bundle has 100,000 of each, and is asked often.
import type { ts } from "../compiler.cjs";
import { memo } from "../memo.js";
import { lastName } from "./nodes.js";
import { derived, type Source } from "./source.js";

const indexAssignments = ({ assignments }: Source) => byName(assignments, ({ left }) => left);
const indexCalls = ({ calls }: Source) => byName(calls, ({ expression }) => expression);

/** The assignments to a variable or a property of this name. */
export function assignmentsTo(source: Source, name: string): readonly ts.BinaryExpression[] {
  return derived(source, indexAssignments).get(name) ?? [];
}

/** The calls of a function or a method of this name. */
export function callsTo(source: Source, name: string): readonly ts.CallExpression[] {
  return derived(source, indexCalls).get(name) ?? [];
}

export function callsWithin({ calls }: Source, scope: ts.Node): ts.CallExpression[] {
  const inRange = calls.slice(countEndingBy(calls, scope.pos), countEndingBy(calls, scope.end));
  return inRange.filter(({ pos }) => pos >= scope.pos);
}

/** A binary search: a source's lists are in the order in which their nodes end. */
function countEndingBy(nodes: readonly ts.Node[], offset: number): number {
  let [low, high] = [0, nodes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((nodes[middle] as ts.Node).end <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function byName<N>(nodes: readonly N[], named: (node: N) => ts.Node): Map<string, N[]> {
  const index = new Map<string, N[]>();
  for (const node of nodes) {
    const name = lastName(named(node));
    if (name !== undefined) memo(index, name, () => []).push(node);
  }
  return index;
}
