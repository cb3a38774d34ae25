// What a command line reaches, found by reading a commit's files. Nothing is ever run. See docs/scripts.md.
import type { Repository } from "./files";
import type { Reach, Start, Step } from "./types";

export { gainedEffects, isOpen } from "./effects";
export type { Repository } from "./files";
export type { Command, Effect, Gap, Language, Reach, Reached, Start, Step } from "./types";

/**
 * One `Reach` for each start. All the starts of one call share their reads, one round for each level of files.
 * In a command line, `"$@"` stands for any arguments, so `npm run "$@"` reaches every script.
 * Commits that agree in all that the starts lead to get the same objects, which must not be altered.
 */
export async function walk(repository: Repository, starts: readonly Start[], { reads = true } = {}): Promise<Reach[]> {
  if (starts.length === 0) return [];
  // Most changes need no walk, so its code loads only here.
  return (await import("./rounds")).reachesOf(repository, starts, reads);
}

/** From the command line to `step`. */
export const chainOf = (step: Step): Step[] => [...(step.from ? chainOf(step.from) : []), step];
