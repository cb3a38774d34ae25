// Whether an edited command only spells or places its scripts in another way.
import { SHELL_QUOTED } from "../../../../base/text";
import type { Declared } from "../../../../config/document";
import type { Reach, Reached } from "../../../../reach";
import { helperRunner } from "./invocations";
import { gainOfLine, type WalkedLine } from "./line-edits";
import { contentOf, pairFiles } from "./pairs";
import type { Scripts, Side } from "./scripts";

export interface Spelling {
  line: string;
  /** The file that declares the command. */
  file: string;
  reach: Reach | undefined;
}

export const PROJECT = /(\$CLAUDE_PROJECT_DIR|\$PWD|\$\(git rev-parse --show-toplevel\))/.source;
const FALLBACK = String.raw`:?-(\.|\$\(pwd\)|\$\{(PWD|CLAUDE_PROJECT_DIR)\}|${PROJECT})`;
/** In any other path, a fallback would change what the command acts on. */
const BEFORE_SCRIPT = String.raw`\w+\b(?=[^}]{0,40}\}+"?/[\w./-]{1,200}\.(sh|py|[cm]?[jt]s)\b)`;
const FOLDER_VARIABLE = new RegExp(String.raw`\$\{(CLAUDE_\w+|${BEFORE_SCRIPT})(${FALLBACK})?\}(?!\w)`, "g");

/** `$DIR/a.sh` for `${DIR}/a.sh`, and for `${DIR:-.}/a.sh`, which falls back to the project. */
export const withBareVariables = (line: string): string => line.replace(FOLDER_VARIABLE, "$$$1");

/** The other helpers supply credentials, so their arguments pick an account. */
const ONLY_DISPLAYS = /^(statusLine|subagentStatusLine|fileSuggestion)$/;
const ANCHOR = new RegExp(`^cd "?${PROJECT}"? && |"${PROJECT}"/|${PROJECT}/|(?<![\\w./])\\./`, "g");
const PLUGIN = /"?\$CLAUDE_(PLUGIN_ROOT|SKILL_DIR)("(?=\/))?/g;
/** The ways to end a line with status 0, whatever came before. */
const IGNORES_STATUS = / *(\|\||;) *(true|:|exit 0|cd \.) *;?\s*$/;
const INTERPRETER = /(?<![\w./-])(\/bin\/bash|(\/usr\/bin\/env )?(bash|python3?|node)) (?=\S*<\d+>)/g;

export const namedBy = (reach: Reach): Reached[] =>
  reach.files.filter(({ step, task, role }) => !step.file && !task && role !== "project");

/** The command without its anchors and needless quotes, and with a number for each file that it names. */
function plainly(line: string, files: (Reached | undefined)[], root: string): string {
  const anchorless = withBareVariables(line)
    .replace(PLUGIN, (text) => `${text.startsWith('"') && !text.endsWith('"') ? '"' : ""}${root}`)
    .replace(ANCHOR, "")
    .replace(SHELL_QUOTED, (quoted) => (/^"[\w./-]+"$/.test(quoted) ? quoted.slice(1, -1) : quoted));
  const numbers = new Map(files.map((file, index) => [file?.path, `<${index}>`]));
  return anchorless
    .replace(/[\w./-]+/g, (word) => numbers.get(word.replace(/^\//, "")) ?? word)
    .replace(INTERPRETER, "")
    .replace(IGNORES_STATUS, " $1 true")
    .trim();
}

/** Whether both run the same files, edited or not, in the same way. */
export function runsSameFiles(was: Spelling, now: Spelling, scripts: Scripts): boolean {
  if (!was.reach || !now.reach) return false;
  const pairs = pairFiles(scripts, namedBy(was.reach), namedBy(now.reach));
  if (pairs.some(({ base, head }) => !base || !head || base.language !== head.language)) return false;
  // A script that was there before has no edit to be judged by. It stands in for another only if all their code is equal.
  const isSwapped = pairs.some(
    ({ base, head }) => head && base?.path !== head.path && scripts.configs.base.snapshot.entries.has(head.path),
  );
  const contentsOn = (side: Side, { files }: Reach): string =>
    files.map((file) => contentOf(scripts, side, file)).join();
  if (isSwapped && contentsOn("base", was.reach) !== contentsOn("head", now.reach)) return false;
  const plainOn = (side: Side, { line, file }: Spelling): string =>
    plainly(
      line,
      pairs.map((pair) => pair[side]),
      scripts.pluginRootOf(side, file) ?? "OWN",
    );
  return plainOn("base", was) === plainOn("head", now);
}

/** Whether an edited helper is only spelled in another way, or runs the same code with other arguments. */
export function editOfHelper(
  was: Declared<unknown>,
  now: Declared<unknown>,
  folder: string,
  scripts: Scripts,
): "spelling" | "arguments" | undefined {
  const lineOn = (side: Side, helper: Declared<unknown>): (Spelling & WalkedLine) | undefined => {
    const runner = helperRunner(helper, folder);
    const reach = scripts.reachOf(side, runner);
    const line = scripts.plainWords(side, folder, String(runner.command).split(" ")).join(" ");
    return reach && { line, folder, file: runner.file, reach };
  };
  const [before, after] = [lineOn("base", was), lineOn("head", now)];
  if (!before || !after) return undefined;
  if (runsSameFiles(before, after, scripts)) return "spelling";
  return ONLY_DISPLAYS.test(String(now.path[0])) && !gainOfLine(before, after, scripts) ? "arguments" : undefined;
}
