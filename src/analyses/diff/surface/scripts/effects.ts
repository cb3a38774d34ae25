import { distinctBy } from "../../../../base/collections";
import { excerpt } from "../../../../base/excerpt";
import { listed, ours, type Prose, say } from "../../../../base/prose";
import type { Effect } from "../../../../reach";

/** Most serious first. */
const PHRASES: Partial<Record<Effect["kind"], (detail: string) => Prose>> = {
  target: (name) => say`skips approval for ${ours(name)}`,
  approves: () => say`can approve calls`,
  arguments: () => say`runs its arguments`,
  evaluates: (text) => say`runs text or a program that is not known here (${excerpt(text)})`,
  host: (host) => say`names the host ${excerpt(host)}`,
  network: (program) => (program ? say`uses the network through ${program}` : say`uses the network`),
  program: (name) => say`starts ${excerpt(name)}`,
  package: (name) => say`loads ${excerpt(name)}`,
};

/** Such as "uses the network and starts `deploy`". */
export function effectsInWords(effects: readonly Effect[]): Prose {
  const distinct = distinctBy(effects, ({ kind, detail }) => kind + detail);
  const phrases = Object.entries(PHRASES).flatMap(([kind, phrase]) =>
    distinct.filter((effect) => effect.kind === kind).map(({ detail }) => phrase(detail)),
  );
  return listed(phrases, 4);
}
