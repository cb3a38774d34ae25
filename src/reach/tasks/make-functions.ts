// The functions of make that only work on text.
import { LIMITS } from "../../base/limits";
import { nameOf } from "../../base/paths";
import { CURRENT, folderOf, isKnown, joinedTo } from "../values";

export const wordsIn = (list: string): string[] => list.match(/\S+/g) ?? [];

/** A function's work and its result may both be the product of two lengths. */
function bounded(items: string[], each: string): string[] {
  if (items.length * each.length > LIMITS.fileBytes) throw new RangeError();
  return items;
}

const eachWord = (list: string, change: (word: string) => string | [], given = ""): string =>
  bounded(wordsIn(list), given).flatMap(change).join(" ");

/** What `%` stands for, if `word` fits. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [start = "", end] = pattern.split("%");
  if (end === undefined) return word === start ? "" : undefined;
  const fits = word.startsWith(start) && word.slice(start.length).endsWith(end);
  return fits ? word.slice(start.length, word.length - end.length) : undefined;
}

const fitsAny = (patterns: string, word: string): boolean =>
  wordsIn(patterns).some((pattern) => stemOf(pattern, word) !== undefined);

const absolute = (list: string): string => eachWord(list, (word) => joinedTo(CURRENT, word));

export const FUNCTIONS = {
  subst: (from, to, text) => bounded(text.split(from), to).join(to),
  patsubst: (pattern, to, list) =>
    eachWord(
      list,
      (word) => {
        const stem = stemOf(pattern.trim(), word);
        return stem === undefined ? word : to.replace("%", () => stem);
      },
      pattern + to,
    ),
  filter: (patterns, list) =>
    eachWord(list, (word) => (!isKnown(patterns + word) || fitsAny(patterns, word) ? word : []), patterns),
  "filter-out": (patterns, list) => eachWord(list, (word) => (fitsAny(patterns, word) ? [] : word), patterns),
  addprefix: (prefix, list) => eachWord(list, (word) => prefix + word, prefix),
  addsuffix: (suffix, list) => eachWord(list, (word) => word + suffix, suffix),
  dir: (list) => eachWord(list, (word) => (word.endsWith("/") ? word : `${folderOf(word)}/`)),
  notdir: (list) => eachWord(list, nameOf),
  basename: (list) => eachWord(list, (word) => word.replace(/\.[^./]*$/, "")),
  firstword: (list) => wordsIn(list)[0] ?? "",
  lastword: (list) => wordsIn(list).at(-1) ?? "",
  strip: (text) => wordsIn(text).join(" "),
  sort: (list) => [...new Set(wordsIn(list))].sort().join(" "),
  abspath: absolute,
  realpath: absolute,
  // The walk matches a glob itself.
  wildcard: (globs) => globs,
} satisfies Record<string, (first: string, second: string, third: string) => string>;
