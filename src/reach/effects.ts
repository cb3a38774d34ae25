import type { Effect, Reach } from "./types";

/** The effects of `after` that `before` lacks. Refusing and failing let nothing new happen, so they are left out. */
export function gainedEffects(before: Reach | undefined, after: Reach): Effect[] {
  const keyOf = ({ kind, detail }: Effect): string => `${kind}\0${detail}`;
  const known = new Set(before?.effects.map(keyOf));
  return after.effects.filter((it) => it.kind !== "refuses" && it.kind !== "fails" && !known.has(keyOf(it)));
}

export const runsUnreadCode = ({ kind }: Pick<Effect, "kind">): boolean =>
  /^(program|package|evaluates|arguments)$/.test(kind);

/** Whether it leads to code that the walk could not see. */
export const isOpen = ({ gaps, missing, effects }: Reach): boolean =>
  gaps.length + missing.length > 0 || effects.some(runsUnreadCode);
