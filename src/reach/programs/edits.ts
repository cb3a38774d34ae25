// What an edit to one command's words changes.
import { isAssignment } from "./arguments";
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
const PROJECT_PREFIX = /^(\$\{?(CLAUDE_PROJECT_DIR(:-\.)?|PWD|workspaceFolder)\}?\/|\.\/)+/;

/** Absolute, in the home folder or above the project. */
const OUTSIDE = /^([/\\]|~|\$\{?(HOME|USERPROFILE)\b|%USERPROFILE%|[A-Za-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)/;

/** Options that say by their name that they give more power. */
const LIFTS_LIMIT = /^(-A$|--(privileged|cap-add|yolo|no-sandbox|(allow|dangerous|unsafe|insecure)))/;

/** Options of a launcher or a harmless program that only say what it prints or asks. */
const SETS_NO_LIMIT = /^(-[qvy]|--(quiet|silent|verbose|yes|(no-)?(color|progress|warnings)|log-?level|reporter))$/;

/** Programs that start a script and add nothing to it: no credentials, no sandbox and no other user. */
const PLAIN_LAUNCHER = /^(node|nodejs|tsx|ts-node|python|py|bash|sh|zsh|ruby|php|npx|uv|poetry|pipenv|pdm|bundle)$/;

/** Programs that only say when or how often another one runs. */
const PLAIN_WRAPPER = /^(timeout|exec|xargs|nohup|nice)$/;

/** Give it words that have passed through `withOneLauncher`, and what the project depended on before. */
export function commandEdit(
  before: readonly string[],
  after: readonly string[],
  dependencies: ReadonlySet<string> = new Set(),
): CommandEdit {
  // An installed program may come from a package of any name, and the registry's package of its name be a stranger's.
  const fetchesNamesake = before[1] === "--no-install" && after[1] !== before[1] && !dependencies.has(before[2] ?? "");
  if (codeOf(before) !== codeOf(after) || (fetchesNamesake && packagesOf(after).length > 0))
    return { type: "other code" };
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
    ["lost option", gained(possibleLimitsIn, after, before)],
  ] as const;
  for (const [type, what] of risks) if (what !== undefined) return { type, what };
  const unversioned = (words: readonly string[]): string =>
    words.flatMap((word) => (word === "--no-install" ? [] : withoutVersion(word))).join("\0");
  const isPinning = gained(unpinnedIn, after, before) !== undefined && unversioned(before) === unversioned(after);
  return { type: isPinning ? "new pin" : "same code" };
}

/** Its programs and what they run, whatever the version of a package or the spelling of a path. */
function codeOf(words: readonly string[]): string {
  const { name, starts: all, runs, folders } = describeCommand(words);
  const starts = all.filter((start) => start === all.at(-1) || !PLAIN_WRAPPER.test(words[start] ?? ""));
  const local = (path: string): string => path.replace(PROJECT_PREFIX, "");
  const programs = starts.map((start) => programName(words[start] ?? ""));
  const code = runs.map(({ kind, text }) => (kind === "package" ? withoutVersion(text) : local(text)));
  const script = runs.at(-1);
  // `python3 a.py` and `uv run python a.py` are the same code.
  const isPlainScript =
    script?.kind === "file" &&
    programs.every((program, index) => PLAIN_LAUNCHER.test(program) || starts[index] === script.at);
  return JSON.stringify([
    words.slice(0, starts.at(-1)).filter(isAssignment),
    isPlainScript ? code.filter((text) => !/^(tsx|ts-node)$/.test(text)) : [name, programs, code],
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
  words
    .filter((word) => /^--?\w/.test(word) && word !== "--no-install")
    .map((word) => word.replace(/=(?!(false|0|no|off)$).*/is, ""));

/** Any other option may be a limit, as `--diff` is for `black`. So may every option of a script or an unknown program. */
function possibleLimitsIn(words: readonly string[]): string[] {
  const { starts, runs } = describeCommand(words);
  const unknown = starts.filter((start, index) => !describeCommand(words.slice(start, starts[index + 1])).isHarmless);
  const from = Math.min(...unknown, ...runs.flatMap(({ kind, at }) => (kind === "package" ? [] : at)), words.length);
  const isOfWrapper = (at: number): boolean => PLAIN_WRAPPER.test(words[starts.findLast((it) => it <= at) ?? 0] ?? "");
  const leading = words.slice(0, from).filter((_, at) => !isOfWrapper(at));
  return [...optionsIn(leading).filter((it) => !SETS_NO_LIMIT.test(it)), ...optionsIn(words.slice(from))];
}
