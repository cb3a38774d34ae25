// What a command line reaches, found by reading a commit's files. Nothing is ever run. See docs/scripts.md.
import { LIMITS } from "../base/limits";
import type { Repository } from "./files";
import type { Effect, Reach, Start, Step } from "./types";

export type { Repository } from "./files";
export type { Command, Effect, Gap, Language, Reach, Reached, Start, Step } from "./types";

/**
 * One `Reach` for each start. All the starts of one call share their reads, one round for each level of files.
 * In a command line, `"$@"` stands for any arguments, so `npm run "$@"` reaches every script.
 */
export async function walk(repository: Repository, starts: readonly Start[], { reads = true } = {}): Promise<Reach[]> {
  if (starts.length === 0) return [];
  // Most changes need no walk, so its code loads only here.
  const [{ filesOf }, { Walk }] = await Promise.all([import("./files"), import("./walk")]);
  const files = filesOf(repository);
  const budget = { steps: LIMITS.walkSteps };
  const walks = starts.map((start) => new Walk(files, start, budget));
  const isReady = ({ path }: { path?: string }): boolean =>
    path === undefined || (reads && files.textOf(path) !== undefined);
  for (;;) {
    let isDue = isReady;
    if (!walks.some(({ waiting }) => waiting.some(isReady))) {
      const wanted = reads ? walks.flatMap(({ waiting }) => waiting.flatMap(({ path }) => path ?? [])) : [];
      if (wanted.length > 0) {
        await files.load(wanted);
        isDue = () => true;
      } else if (!walks.map((each) => each.resolveCalls()).includes(true)) return walks.map((each) => each.result());
    }
    for (const each of walks) {
      const due = each.waiting.filter(isDue);
      each.waiting = each.waiting.filter((item) => !isDue(item));
      for (const { resume } of due) await resume();
    }
  }
}

/** From the command line to `step`. */
export const chainOf = (step: Step): Step[] => [...(step.from ? chainOf(step.from) : []), step];

/** The effects of `after` that `before` lacks. Refusing and failing let nothing new happen, so they are left out. */
export function gainedEffects(before: Reach | undefined, after: Reach): Effect[] {
  const keyOf = ({ kind, detail }: Effect): string => `${kind}\0${detail}`;
  const known = new Set(before?.effects.map(keyOf));
  return after.effects.filter((it) => it.kind !== "refuses" && it.kind !== "fails" && !known.has(keyOf(it)));
}
