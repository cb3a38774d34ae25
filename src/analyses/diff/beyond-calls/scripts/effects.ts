import { excerpt } from "../../../../base/excerpt";
import { counted, listed, ours, type Prose, say } from "../../../../base/prose";
import type { Effect } from "../../../../reach";
import { outsidePathsIn } from "../../../../reach/programs";

const named = (details: string[]): Prose =>
  listed(
    details.map((detail) => excerpt(detail)),
    4,
  );

/** Most serious first. A computed command is never quoted, since its variables are filled in. */
const PHRASES: Partial<Record<Effect["kind"], (details: string[]) => Prose>> = {
  target: (names) => say`skips approval for ${listed(names.map(ours))}`,
  configures: (paths) => say`writes ${named(paths)}`,
  approves: () => say`can approve calls`,
  host: (hosts) => say`names the ${ours(hosts.length > 1 ? "hosts" : "host")} ${named(hosts)}`,
  network: (programs) =>
    programs.includes("") ? say`uses the network` : say`uses the network through ${named(programs)}`,
  arguments: () => say`runs its arguments`,
  evaluates: (commands) => say`runs ${counted(commands.length, "command")} that cannot be read here`,
  program: (names) =>
    outsidePathsIn(names).length === names.length
      ? say`starts ${named(names)} from outside the repository, whose code cannot be checked`
      : say`starts ${named(names)}`,
  package: (names) => say`loads ${named(names)}`,
};

/** Such as "uses the network and starts `deploy`". */
export function effectsInWords(effects: readonly Effect[]): Prose {
  const phrases = Object.entries(PHRASES).flatMap(([kind, phrase]) => {
    const details = new Set(effects.flatMap((effect) => (effect.kind === kind ? effect.detail : [])));
    return details.size > 0 ? [phrase([...details])] : [];
  });
  return listed(phrases, Object.keys(PHRASES).length);
}
