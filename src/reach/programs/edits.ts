// What an edit to one command's words changes.
import { describeCommand } from "./command";
import { hostsOfUrls, isLocalHost } from "./hosts";
import { isPinned, packagesOf, withoutVersion } from "./packages";
import { programName } from "./table";
import { approvalTargetsOf } from "./targets";

/** The first of these that holds. Only the last two leave the command with no new ability. */
export type CommandEdit =
  | { type: "other code" }
  | { type: "lost pin" | "new host" | "new target" | "outside path" | "lifted limit" | "lost option"; what: string }
  | { type: "new pin" | "same code" };

/** How a path may name the project's folder. */
const PROJECT = /^(\$\{?(CLAUDE_PROJECT_DIR(:-\.)?|PWD|workspaceFolder)\}?\/|\.\/)+/;

/** Absolute, in the home folder or above the project. */
const OUTSIDE = /^([/\\]|~|\$\{?(HOME|USERPROFILE)\b|%USERPROFILE%|[A-Za-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)/;

/** Options that say by their name that they give more power. */
const LIFTS_LIMIT = /^(-A$|--(privileged|cap-add|yolo|no-sandbox|(allow|dangerous|unsafe|insecure)))/;

/** Given a version or a tag, these all run the same package of npm's registry. */
const FETCHER = /^(npx|pnpx|bunx|(pnpm|yarn)\0dlx|bun\0x)(\0(-y|--yes))?(?=\0[^\0-][^\0]*@)/;

export const withOneFetcher = (words: readonly string[]): string[] =>
  words.join("\0").replace(FETCHER, "npx").split("\0");

export function commandEdit(was: readonly string[], now: readonly string[]): CommandEdit {
  const [before, after] = [withOneFetcher(was), withOneFetcher(now)];
  if (codeOf(before) !== codeOf(after)) return { type: "other code" };
  const gained = (list: (words: readonly string[]) => string[], from = before, to = after): string | undefined => {
    const known = new Set(list(from));
    return list(to).find((item) => !known.has(item));
  };
  const risks = [
    ["lost pin", gained(unpinnedIn)],
    ["new host", gained(hostsIn)],
    ["new target", gained(approvalTargetsOf)],
    ["outside path", gained(outsidePathsIn)],
    ["lifted limit", gained((words) => optionsIn(words).filter((option) => LIFTS_LIMIT.test(option)))],
    ["lost option", gained(optionsIn, after, before)],
  ] as const;
  for (const [type, what] of risks) if (what !== undefined) return { type, what };
  const unversioned = (words: readonly string[]): string => words.map(withoutVersion).join("\0");
  const isPinning = gained(unpinnedIn, after, before) !== undefined && unversioned(before) === unversioned(after);
  return { type: isPinning ? "new pin" : "same code" };
}

/** Its programs and what they run, whatever the version of a package or the spelling of a path. */
function codeOf(words: readonly string[]): string {
  const { name, starts, runs, folders } = describeCommand(words);
  const local = (path: string): string => path.replace(PROJECT, "");
  return JSON.stringify([
    name,
    words.slice(0, starts[0]),
    starts.map((start) => programName(words[start] ?? "")),
    runs.map(({ kind, text }) => (kind === "package" ? withoutVersion(text) : local(text))),
    folders.map(local),
  ]);
}

const unpinnedIn = (words: readonly string[]): string[] =>
  packagesOf(words).flatMap((specifier) => (isPinned(specifier) ? [] : [withoutVersion(specifier)]));

const hostsIn = (words: readonly string[]): string[] =>
  [...describeCommand(words).hosts, ...words.flatMap(hostsOfUrls)].filter((host) => !isLocalHost(host));

export const outsidePathsIn = (words: readonly string[]): string[] =>
  words.flatMap((word) => word.split(/[=,]/)).filter((path) => OUTSIDE.test(path) && path !== "/dev/null");

/** Without their values, but `--read-only=false` is another option than `--read-only=true`. */
const optionsIn = (words: readonly string[]): string[] =>
  words.filter((word) => /^--?\w/.test(word)).map((word) => word.replace(/=(?!(false|0|no|off)$).*/is, ""));
