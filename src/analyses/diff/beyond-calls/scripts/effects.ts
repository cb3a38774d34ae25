import { posix } from "node:path";
import { groupBy } from "../../../../base/collections";
import { excerpt } from "../../../../base/excerpt";
import { listed, ours, type Prose, say } from "../../../../base/prose";
import { assignedName } from "../../../../base/text";
import { CODE_FILE } from "../../../../facts/scripts";
import type { Effect } from "../../../../reach";
import { outsidePathsIn } from "../../../../reach/programs";

const named = (details: string[]): Prose =>
  listed(
    details.map((detail) => excerpt(detail)),
    4,
  );

type Topic = Effect["kind"] | "address" | "instructions" | "absent module" | "absent script";

/** Most serious first. A computed command is never quoted, since its variables are filled in. */
const PHRASES: Partial<Record<Topic, (details: string[]) => Prose>> = {
  target: (names) => say`skips approval for ${listed(names.map(ours))}`,
  configures: (paths) => say`writes ${named(paths)}`,
  removes: (paths) => say`deletes or disables ${named(paths)}`,
  alters: (paths) => say`changes ${named(paths)}, which a guard runs or reads`,
  discards: (commands) => say`throws away files or edits with ${named(commands)}`,
  exports: (assignments) =>
    assignments.includes("")
      ? say`writes ${"$CLAUDE_ENV_FILE"}, which runs before Claude's commands`
      : say`sets ${named([...new Set(assignments.map(assignedName))])} for the commands that Claude runs`,
  approves: () => say`can approve calls`,
  host: (hosts) => say`names the ${ours(hosts.length > 1 ? "hosts" : "host")} ${named(hosts)}`,
  address: (variables) => say`takes an address from ${named(variables)}`,
  network: (programs) =>
    programs.includes("") ? say`uses the network` : say`uses the network through ${named(programs)}`,
  arguments: () => say`runs its arguments`,
  evaluates: () => say`may run a command that cannot be read here`,
  instructions: (programs) => say`gives ${named(programs)} instructions that are not checked`,
  program: (names) =>
    outsidePathsIn(names).length === names.length
      ? say`starts ${named(names)} from outside the repository, whose code cannot be checked`
      : say`starts ${named(names)}`,
  "absent script": (paths) => say`may start a script that is not committed (${named(paths)})`,
  package: (names) => say`loads ${named(names)}`,
  "absent module": (paths) => say`may load a module that is not committed (${named(paths)})`,
};

function topicOf({ kind, detail, isUnnamed, givenTo, step, isUnconditional }: Effect): [topic: Topic, detail: string] {
  if (isUnnamed) return [kind === "host" ? "address" : "evaluates", detail];
  if (kind === "evaluates" && givenTo) return ["instructions", givenTo];
  // A launcher tries several places, and starts only the first script that it finds.
  const isCandidate = !!step.file && !isUnconditional && CODE_FILE.test(detail);
  if (kind === "program" && (isCandidate || /^\.\/(?!\.\.)/.test(detail)))
    return ["absent script", posix.normalize(detail)];
  return kind === "package" && detail.startsWith(".") ? ["absent module", posix.normalize(detail)] : [kind, detail];
}

/** Such as "uses the network and starts `deploy`". */
export function effectsInWords(effects: readonly Effect[]): Prose {
  // `npx tool` both fetches and starts it, which is said once.
  const started = new Set(effects.flatMap(({ kind, detail }) => (kind === "program" ? detail : [])));
  const told = effects.filter(({ kind, detail }) => kind !== "package" || !started.has(detail));
  const byTopic = groupBy(told.map(topicOf), ([topic]): string => topic);
  const phrases = Object.entries(PHRASES).flatMap(([topic, phrase]) => {
    const details = new Set(byTopic.get(topic)?.map(([, detail]) => detail));
    return details.size > 0 ? [phrase([...details])] : [];
  });
  return listed(phrases, Object.keys(PHRASES).length);
}
