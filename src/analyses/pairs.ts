import { groupBy } from "../base/collections";
import type { Definition } from "../config/types";

/** An added definition has no `base`, and a removed one no `head`. */
export interface Pair<T> {
  base?: T;
  head?: T;
}

/** What shows that two definitions are the same one, best evidence first. */
const EVIDENCE: ((definition: Definition) => string)[] = [
  ({ name, path }) => `${path}\0${name}`,
  ({ name }) => name,
  // The command `team/tidy.md` is named `team:tidy`, and as a skill it becomes `team-tidy`.
  ({ name, plugin = "" }) => `${plugin}\0${name.replace(/[/:]/g, "-")}`,
  ({ path }) => path,
  ({ description }) => description.trim(),
  ({ body }) => body.trim(),
  // The name of a plugin's agent holds the subfolders that it lies in.
  (it) => (it.plugin && !("allowedTools" in it) ? `${it.plugin}\0${it.name.split(":").at(-1)}` : ""),
];

const onlyPeopleStart = (definition: Definition): boolean =>
  "modelMayInvoke" in definition && definition.modelMayInvoke === false;

/** Whether Claude may start `head`, which replaces a file that only a person could start. */
export const isEasierToStart = (base: Definition, head: Definition): boolean =>
  base.path !== head.path && onlyPeopleStart(base) && !onlyPeopleStart(head);

/** A definition that moves keeps its grants, unless Claude may now start it where only a person could. */
export function pairUp<T extends Definition>(base: readonly T[], head: readonly T[]): Pair<T>[] {
  return withRenames(pairBy<T>(base, head, EVIDENCE, ({ folder }) => folder)).flatMap((pair) => {
    const { base: was, head: now } = pair;
    return was && now && isEasierToStart(was, now) ? [{ base: was }, { head: now }] : pair;
  });
}

/** Fewer equal lines than this may be chance. */
const FEWEST_SHARED_LINES = 5;

const linesOf = ({ folder, plugin = "", body }: Definition): string[] => [
  ...new Set(body.split("\n").flatMap((line) => (/\p{L}/u.test(line) ? `${folder}\0${plugin}\0${line.trim()}` : []))),
];

/** A rename often edits the text too. As in git, a skill that goes and one that arrives are one if half their lines are. */
function withRenames<T extends Definition>(pairs: Pair<T>[]): Pair<T>[] {
  const gone = pairs.flatMap(({ base, head }) => (base && !head && "allowedTools" in base ? base : []));
  if (gone.length === 0) return pairs;
  const lines = new Map(gone.map((skill) => [skill, linesOf(skill)]));
  const owners = groupBy(
    [...lines].flatMap(([skill, own]) => own.map((line) => ({ skill, line }))),
    ({ line }) => line,
  );
  const renamed = new Set<T | undefined>();
  const joined = pairs.map((pair) => {
    const own = !pair.base && pair.head ? linesOf(pair.head) : [];
    // The rarest line that it shares picks the candidate, which keeps this linear.
    const [rarest] = own
      .map((line) => owners.get(line))
      .filter((it) => !!it)
      .sort((a, b) => a.length - b.length);
    const base = rarest?.[0].skill;
    const former = new Set(base && !renamed.has(base) ? lines.get(base) : []);
    const shared = own.filter((line) => former.has(line)).length;
    if (shared < Math.max(FEWEST_SHARED_LINES, own.length / 2, former.size / 2)) return pair;
    renamed.add(base);
    return { base, head: pair.head };
  });
  return joined.filter(({ base, head }) => head || !renamed.has(base));
}

/** Pairs the items of one group that share a piece of evidence. An empty string is no evidence. */
export function pairBy<T>(
  base: readonly T[],
  head: readonly T[],
  evidence: readonly ((item: T) => string)[],
  groupOf: (item: T) => string,
): Pair<T>[] {
  const pairs: Pair<T>[] = [];
  const gone = new Set(base);
  const added = new Set(head);
  for (const evidenceOf of evidence) {
    const keyOf = (item: T): string => `${groupOf(item)}\0${evidenceOf(item)}`;
    const candidates = groupBy(gone, keyOf);
    for (const after of added) {
      const before = evidenceOf(after) === "" ? undefined : candidates.get(keyOf(after))?.pop();
      if (!before) continue;
      pairs.push({ base: before, head: after });
      gone.delete(before);
      added.delete(after);
    }
  }
  return [...pairs, ...[...gone].map((before) => ({ base: before })), ...[...added].map((after) => ({ head: after }))];
}
