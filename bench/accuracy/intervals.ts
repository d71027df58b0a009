/** For 95% confidence. */
const Z = 1.96;

export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** A share, with Wilson's interval. */
export function share(count: number, total: number): Estimate {
  const value = count / total;
  const centre = (count + Z ** 2 / 2) / (total + Z ** 2);
  const margin = (Z * Math.sqrt(count * (1 - value) + Z ** 2 / 4)) / (total + Z ** 2);
  return { value, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}

/**
 * The mean difference between two setups that were asked the same questions. The interval is Agresti
 * and Min's for pairs. Questions of one conversation can fail together, so it is widened to the
 * cluster-robust interval when that is the wider.
 *
 * @param groups for each conversation and question, 1 or -1 if only one setup was right, or else 0
 */
export function pairedDifference(groups: readonly (readonly number[])[]): Estimate {
  const pairs = groups.flat();
  const value = sum(pairs) / pairs.length;

  const padded = pairs.length + 2;
  const centre = sum(pairs) / padded;
  const independent = ((sum(pairs.map(Math.abs)) + 1) / padded - centre ** 2) / padded;

  const squares = sum(groups.map((group) => (sum(group) - value * group.length) ** 2));
  const clustered = ((squares / pairs.length ** 2) * groups.length) / (groups.length - 1 || 1);

  const margin = Z * Math.sqrt(Math.max(independent, clustered));
  return { value, low: Math.max(-1, centre - margin), high: Math.min(1, centre + margin) };
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
