import { groupBy } from "../base/collections";
import type { Definition } from "../config/types";

/** An added definition has no `base`, and a removed one no `head`. */
export interface Pair<T> {
  base?: T;
  head?: T;
}

/** Without the name of its plugin. The command `team/tidy.md` is named `team:tidy`, and as a skill it becomes `team-tidy`. */
export const plainNameOf = ({ name, plugin }: Definition): string =>
  name.slice(plugin ? plugin.length + 1 : 0).replace(/[/:]/g, "-");

/** What shows that two definitions are the same one, best evidence first. */
const evidenceWith = (pluginOf: (definition: Definition) => string): ((definition: Definition) => string)[] => [
  ({ name, path }) => `${path}\0${name}`,
  ({ name }) => name,
  (it) => `${pluginOf(it)}\0${plainNameOf(it)}`,
  ({ path }) => path,
  ({ description }) => description.trim(),
  ({ body }) => body.trim(),
  // The name of a plugin's agent holds the subfolders that it lies in.
  (it) => (it.plugin && !("allowedTools" in it) ? `${pluginOf(it)}\0${it.name.split(":").at(-1)}` : ""),
];

const onlyPeopleStart = (definition: Definition): boolean =>
  "modelMayInvoke" in definition && definition.modelMayInvoke === false;

/** Whether Claude may start `head`, which replaces a file that only a person could start. */
export const isEasierToStart = (base: Definition, head: Definition): boolean =>
  base.path !== head.path && onlyPeopleStart(base) && !onlyPeopleStart(head);

/**
 * A definition that moves keeps its grants, unless Claude may now start it where only a person could.
 * With `isOnePlugin`, both sides are the same plugin, whatever its name.
 */
export function pairUp<T extends Definition>(base: readonly T[], head: readonly T[], isOnePlugin = false): Pair<T>[] {
  const pluginOf = ({ plugin = "" }: Definition): string => (isOnePlugin ? "" : plugin);
  const skillLines = (it: T): string[] =>
    "allowedTools" in it ? linesIn(it.body).map((line) => `${it.folder}\0${pluginOf(it)}\0${line}`) : [];
  const pairs = pairBy<T>(base, head, evidenceWith(pluginOf), ({ folder }) => folder);
  return withRenames(pairs, skillLines).flatMap((pair) => {
    const { base: was, head: now } = pair;
    return was && now && isEasierToStart(was, now) ? [{ base: was }, { head: now }] : pair;
  });
}

/** Fewer equal lines than this may be chance. */
export const FEWEST_SHARED_LINES = 5;

/** The lines that hold a word. */
export const linesIn = (text: string): string[] => [
  ...new Set(text.split("\n").flatMap((line) => (/\p{L}/u.test(line) ? line.trim() : []))),
];

/** A rename often edits the text too. As in git, what goes and what arrives are one if half their lines are. */
export function withRenames<T>(pairs: Pair<T>[], linesOf: (item: T) => string[]): Pair<T>[] {
  const gone = pairs.flatMap(({ base, head }) => (base && !head ? [base] : []));
  if (gone.length === 0) return pairs;
  const lines = new Map(gone.map((item) => [item, linesOf(item)]));
  const owners = groupBy(
    [...lines].flatMap(([item, own]) => own.map((line) => ({ item, line }))),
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
    const base = rarest?.[0].item;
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
