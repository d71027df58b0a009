export interface Claim {
  readonly tokens: number;
  readonly priority: number;
  readonly required: boolean;
}

/**
 * The claims to drop so that the rest fit: lowest priority first, and the later of equals.
 * Required ones go last, and dropping one is the caller's cue to fail.
 */
export function overBudget<C extends Claim>(claims: readonly C[], maxTokens: number): C[] {
  const sum = (some: readonly C[]): number => some.reduce((total, { tokens }) => total + tokens, 0);
  let excess = sum(claims) - maxTokens;
  if (excess <= 0) return [];

  // One that could not fit even alone goes first, or it would take all below it down with it.
  const room = maxTokens - sum(claims.filter(({ required }) => required));
  const rank = ({ required, tokens }: C): number => (required ? 2 : tokens > room ? 0 : 1);
  const queue = claims.toReversed().sort((a, b) => rank(a) - rank(b) || a.priority - b.priority);

  const dropped: C[] = [];
  for (const claim of queue) {
    if (excess <= 0) break;
    dropped.push(claim);
    excess -= claim.tokens;
  }
  return dropped;
}
