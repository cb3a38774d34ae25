import { once } from "../base/collections";
import { LIMITS } from "../base/limits";
import { type Prose, say } from "../base/prose";

const minimatch = once((): typeof import("minimatch") => require("minimatch"));

const OPTIONS = { dot: true, noext: true, nonegate: true, nocomment: true, platform: "linux" } as const;

export function whyTooCostly(glob: string): Prose | undefined {
  const { globExpansions, globStars } = LIMITS;
  const patterns = /[{]/.test(glob) ? minimatch().braceExpand(glob, { braceExpandMax: globExpansions + 1 }) : [glob];
  if (patterns.length > globExpansions) return say`the braces in ${glob} make more than ${globExpansions} patterns`;
  const segments = patterns.flatMap((pattern) => pattern.split("/"));
  const isStarry = segments.some((segment) => segment.split(/\*+/).length - 1 > globStars);
  return isStarry ? say`${glob} has more than ${globStars} stars between two slashes` : undefined;
}

/** `a/` and `a/**` both name the folder `a`. */
export const folderOf = (glob: string): string => glob.replace(/\/(\*\*)?$/, "");

/** A glob that matches a folder matches everything in it. */
export function matcherOf(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs.flatMap((glob) => [glob, `${folderOf(glob)}/**`]);
  const matchers = once(() => [...new Set(patterns)].map((pattern) => new (minimatch().Minimatch)(pattern, OPTIONS)));
  return (path) => matchers().some((matcher) => matcher.match(path));
}

/** Those of `globs` that may match something which `others` do not. */
export function globsBeyond(globs: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  const changed = globs.filter((glob) => !known.has(glob));
  if (changed.length === 0 || known.has("**")) return [];
  const matches = matcherOf(others);
  const literalStart = (glob: string): string => {
    const wildcard = glob.search(/[*?[{]/);
    return wildcard < 0 ? glob : glob.slice(0, glob.lastIndexOf("/", wildcard) + 1);
  };
  const folders = new Set(others.filter((glob) => glob.endsWith("/**")).map((glob) => `${folderOf(glob)}/`));
  const isInFolder = (start: string): boolean => [...folders].some((folder) => start.startsWith(folder));
  return changed.filter((glob) => {
    const start = literalStart(glob);
    return glob.includes("..") || !(start === glob ? matches(glob) : isInFolder(start));
  });
}
