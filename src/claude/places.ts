// Nobody knows where the repository or the home folder will be on disk. Both get absolute paths made of
// private-use characters, which no rule can name and only a wildcard can cross.
import { posix } from "node:path";

const folders = (marks: string): string => [...marks].map((mark) => `/${mark.repeat(4)}`).join("");

const ABOVE_PROJECT = folders("\uE000");
export const PROJECT = folders("\uE000\uE001\uE002\uE003");
export const HOME = folders("\uE004\uE005");
export const PLACE_MARK = /[\uE000-\uE005]/;

export interface Places {
  cwd: string;
  home: string;
}

export const placesOf = (cwd: string): Places => ({ cwd: posix.resolve(PROJECT, cwd), home: HOME });

/** The absolute form of a path that is relative to `from`, starts with `~`, or is absolute already. */
export function absolutePath(path: string, from: string): string {
  return posix.resolve(from, path.replace(/^~(?=\/|$)/, HOME));
}

export const isWithin = (folder: string, path: string): boolean =>
  folder === "/" || path === folder || path.startsWith(`${folder}/`);

/** A path as a person would write it from the folder `from`. */
export function readablePath(path: string, from = PROJECT): string {
  if (isWithin(ABOVE_PROJECT, path)) return posix.relative(from, path) || ".";
  return isWithin(HOME, path) ? `~${path.slice(HOME.length)}` : path;
}
