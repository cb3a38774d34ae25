import { textOf } from "../../../../base/json";
import { LIMITS } from "../../../../base/limits";
import type { Declared } from "../../../../config/document";
import type { List } from "../../../../facts/keys/vocabulary";

const prefixes = (parts: string[], joint: string): string[] =>
  parts.slice(0, LIMITS.nesting).map((_part, index) => parts.slice(0, index + 1).join(joint));

/** An entry's plain spelling, then each broader entry that surely covers it. */
const COVERS: Record<NonNullable<List["entries"]>, (entry: string) => string[]> = {
  path(entry) {
    const path = entry.replace(/\/(\*\*)?$/, "").replace(/^\.\//, "");
    return path.includes("..") ? [path] : [path, ...prefixes(path.split("/"), "/")];
  },
  domain(entry) {
    const labels = entry.toLowerCase().split(".");
    const parents = prefixes(labels.slice(1).reverse(), ".").map((parent) => parent.split(".").reverse().join("."));
    return [labels.join("."), ...parents.map((parent) => `*.${parent}`)];
  },
  command(entry) {
    const command = entry.replace(/:\*$/, " *");
    return [command, ...prefixes(command.split(" "), " ").map((prefix) => `${prefix} *`)];
  },
};

/** The entries that none of `others` covers. */
export function uncovered<T extends Declared<unknown>>(entries: T[], others: T[], type: List["entries"]): T[] {
  const coversOf = ({ value }: T): string[] => (type ? COVERS[type](textOf(value)) : [textOf(value)]);
  const present = new Set(others.map((other) => coversOf(other)[0]));
  return entries.filter((entry) => !coversOf(entry).some((cover) => present.has(cover)));
}
