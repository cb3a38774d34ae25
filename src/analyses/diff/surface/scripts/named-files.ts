// Finds the repository's files that a command line runs or depends on, without running or reading any.
import { posix } from "node:path";
import { joined, parentOf } from "../../../../base/paths";
import { parseScript, type Script } from "../../../../claude/shell/parse";
import {
  CODE_FILE,
  FOLDER_OPTIONS,
  HOOK_FOLDER,
  INTERPRETER,
  MODULE_SUFFIXES,
  PACKAGE_MANAGERS,
  PROSE_FILE,
  SHELL,
  TASK_FILES,
  VIEWER,
} from "../../../../facts/scripts";
import { LONGEST_COMMAND } from "../../../../facts/shell";

export interface Invocation {
  /** A line for a shell, or a program and its arguments. */
  command: string | string[];
  /** Where the session starts. */
  folder: string;
  /** The file that declares it. */
  file: string;
  pluginRoot?: string;
}

export interface Named {
  path: string;
  /** "tasks" is a package.json, "recipes" a Makefile or its like, and an "input" is only read. */
  role: "code" | "code folder" | "input" | "recipes" | "tasks";
  /** The words after a package manager, among them the task's name. */
  words?: string[];
}

const VARIABLE = /^(?:\$\{[^}]*\}|\$(?:env:)?\w+|%\w+%|\$\(.*\)|`.*`)(?=\/|$)/s;
const ELSEWHERE = /^\W*(?:env:)?(?:HOME|USERPROFILE|TMPDIR|XDG_\w+|CLAUDE_PLUGIN_DATA|CLAUDE_CONFIG_DIR)\b/;
/** Somebody's own checkout, as in `/Users/me/app/.claude/hooks/x.sh`. */
const CHECKOUT = /^\/(?:Users|home)\/[^/]+\/.+?(?=\/\.claude\/)/;
const LONGEST_PATH = 1_024;
const MOST_FOLDERS = 4;

const tokensOf = (text: string): string[] => text.replace(/["']/g, "").split(/[\s;&|<>(),=]+/);
const programOf = (word: string): string => posix.basename(word).replace(/\.exe$/, "");

type Namer = (word: string, role: Named["role"], words?: string[]) => Named[];

const wordsOf = ({ commands }: Script): string[][] => commands.map(({ words }) => words.map(({ value }) => value));

/** The commands in the string after `sh -c`. */
function innerCommands([program = "", ...rest]: string[]): string[][] {
  const option = SHELL.test(programOf(program)) ? rest.findIndex((word) => /^-[a-z]*c$/.test(word)) : -1;
  return option < 0 ? [] : wordsOf(parseScript(rest[option + 1]?.slice(0, LONGEST_COMMAND) ?? ""));
}

/** In `cat x | sh` and `eval "$(cat x)"`, what is viewed is run. */
const runsText = ([program = "", ...rest]: string[]): boolean =>
  program === "eval" || (SHELL.test(programOf(program)) && rest.every((word) => word.startsWith("-")));

export function namedFiles(invocation: Invocation): Named[] {
  const { command, folder } = invocation;
  // Parsing can take quadratic time, so a very long line is only split.
  const script = typeof command === "string" && command.length <= LONGEST_COMMAND ? parseScript(command) : undefined;
  const outer = script ? wordsOf(script) : [typeof command === "string" ? tokensOf(command) : command];
  const commands = outer.flatMap((own) => [own, ...innerCommands(own)]);
  const words = commands.flat();
  const moves = words.filter((_word, index) => FOLDER_OPTIONS.includes(words[index - 1] ?? "")).slice(0, MOST_FOLDERS);
  const folders = [folder, ...moves.flatMap((word) => pathsOf(word, [folder], invocation))];
  const named: Namer = (word, role, rest) =>
    role === "input" && PROSE_FILE.test(word)
      ? []
      : pathsOf(word, folders, invocation).map((path) => ({ path, role, words: rest }));

  const isViewer = ([program = "", ...rest]: string[]): boolean =>
    !!script && VIEWER.test(program) && !rest.includes("-exec");
  const redirected = (script?.redirects ?? []).flatMap(({ target, writes }) => (writes ? [] : target.value));
  const viewed = [...commands.filter(isViewer).flatMap((own) => own.slice(1)), ...redirected];
  const viewedAs = commands.some(runsText) ? "code" : "input";
  // Assignments and loops name scripts outside the words of any command.
  const accounted = new Set(
    [...viewed, ...(script?.redirects ?? []).map(({ target }) => target.value)].flatMap(tokensOf),
  );
  const loose = tokensOf([command].flat().join(" ")).filter(
    (token) => !accounted.has(token) && (CODE_FILE.test(token) || /\/[\w-]+$/.test(token)),
  );
  return [
    ...commands.flatMap((own) => (isViewer(own) ? [] : namedByWords(own, named))),
    ...viewed.flatMap((word) => named(word, viewedAs)),
    ...loose.flatMap((token) => named(token, "code")),
  ].flatMap(withoutGlob);
}

function namedByWords(words: string[], named: Namer): Named[] {
  const manager = words.findIndex((word) => PACKAGE_MANAGERS.includes(word));
  const tasks = manager < 0 ? [] : named("package.json", "tasks", words.slice(manager + 1));
  let previous = "";
  const files = words.flatMap((word, index) => {
    if (word.startsWith("-")) return named(word.slice(word.indexOf("=") + 1), "input");
    const isRun = INTERPRETER.test(programOf(previous)) || SHELL.test(programOf(previous)) || previous === "run";
    const isTaskName = previous === "run" && !word.includes("/");
    previous = word;
    const recipes = TASK_FILES.get(word);
    if (recipes) return recipes.flatMap((file) => named(file, "recipes"));
    if (index === 0) return /[/\\]/.test(word) ? named(word, "code") : [];
    if (!isRun || isTaskName) return named(word, CODE_FILE.test(word) ? "code" : "input");
    const module = words[index - 1] === "-m" ? word.replaceAll(".", "/") : word;
    const spellings = [word, ...MODULE_SUFFIXES.map((suffix) => module + suffix)];
    return [...spellings.flatMap((file) => named(file, "code")), ...named(module, "code folder")];
  });
  return [...tasks, ...files];
}

/** `hooks/*.sh` runs whatever is put in that folder. */
function withoutGlob(named: Named): Named[] {
  const star = named.path.indexOf("*");
  if (star < 0) return named.path ? [named] : [];
  const path = parentOf(named.path.slice(0, star));
  return named.role === "code" && HOOK_FOLDER.test(`${path}/`) ? [{ path, role: "code folder" }] : [];
}

/** The paths from the repository's root that a word may stand for. */
function pathsOf(written: string, folders: string[], { folder, file, pluginRoot }: Invocation): string[] {
  if (written === "" || written.length > LONGEST_PATH) return [];
  const word = written.replaceAll("\\", "/").replace(CHECKOUT, "$PWD");
  const [variable = ""] = VARIABLE.exec(word) ?? [];
  if (/^[/~]/.test(word) || ELSEWHERE.test(variable)) return [];
  const starts = !variable
    ? folders
    : variable.includes("CLAUDE_SKILL_DIR")
      ? [parentOf(file)]
      : variable.includes("CLAUDE_PLUGIN_ROOT")
        ? [pluginRoot ?? parentOf(file)]
        : [folder, ""];
  return starts.map((start) => joined(start, `./${word.slice(variable.length)}`));
}
