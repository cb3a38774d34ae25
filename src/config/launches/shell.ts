// The commands of a shell script that may start Claude Code, as the walk's reader sees them.
import { distinctBy, groupBy } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { PROGRAM, SAVED_COMMAND, STEERING_VARIABLE } from "../../facts/launches/command-line";
import { COMMAND_MENTION, DISTINCTIVE_FLAG } from "../../facts/launches/mentions";
import type { Repository } from "../../reach";
import type { Action, RunCommand } from "../../reach/actions";
import { filesOf } from "../../reach/files";
import { describeCommand } from "../../reach/programs";
import { readShell } from "../../reach/shell/read";
import { ARGUMENTS, inRepository, ROOT, shown, UNKNOWN } from "../../reach/values";
import type { Word } from "./command-line";
import { conditionsIn, dependenciesOf } from "./dependencies";
import type { Invocation } from "./invocation";
import { locatorIn, type SourceFile } from "./lines";
import { FROM_ROOT } from "./modules";
import { type Entries, unread } from "./value";
import { refuseTooMany } from "./written";

/** Shell code within a file. */
export interface Script {
  source: SourceFile;
  code: string;
  /** The line of the file on which the code starts. */
  line: number;
  owner?: string;
  /** What its environment is known to hold. */
  env?: Entries;
}

/** Command lines within command lines, as in `ssh host "bash -c 'claude …'"`. */
const DEEPEST = 3;

function actionsOf({ source, env }: Script, code: string): Action[] {
  const variables = Object.fromEntries([...(env ?? [])].map(([name, { data }]) => [name, [String(data)]]));
  return readShell(code, { self: inRepository(source.file), folders: [ROOT], args: [ARGUMENTS], variables });
}

/** The repository's files that the script sources. They may hold its flags. */
async function sourcedBy(actions: Action[], { source }: Script, repository: Repository): Promise<SourceFile[]> {
  const paths = actions
    .flatMap((it) =>
      it.type === "command" && /^(\.|source)$/.test(it.words[0] ?? "")
        ? filesOf(repository).find(it.words.slice(1, 2), it.context, FROM_ROOT)
        : [],
    )
    .flatMap(({ path }) => (path === source.file ? [] : path));
  const texts = await repository.snapshot.read([...new Set(paths)].slice(0, LIMITS.importedFiles));
  return [...texts].map(([file, text]) => ({ file, lines: text.split("\n") }));
}

export async function invocationsInShell(script: Script, repository: Repository, depth = 0): Promise<Invocation[]> {
  const given = [...(script.env?.values() ?? [])].map(({ data }) => data);
  if (depth > DEEPEST || !COMMAND_MENTION.test([script.code, ...given].join("\n"))) return [];
  const own = actionsOf(script, script.code);
  const sourced = await sourcedBy(own, script, repository);
  const before = sourced.flatMap(({ lines }) => lines);
  const code = [...before, script.code].join("\n");
  const actions = (sourced.length > 0 ? actionsOf(script, code) : own)
    .filter(({ line }) => line > before.length)
    .map((action) => ({ ...action, line: script.line + action.line - before.length - 1 }));

  const mayLaunch = (word: string): boolean => PROGRAM.test(word) || DISTINCTIVE_FLAG.test(word);
  const groups = groupBy(
    actions.filter((action) => action.type === "command"),
    ({ line, text }) => `${line} ${text}`,
  );
  const commands = [...groups.values()].filter((same) => same.some(({ words }) => words.some(mayLaunch)));
  refuseTooMany(commands.length);
  const invocations = commands.map((same): Invocation => {
    const [{ line, text }] = same;
    const locate = locatorIn([script.source, ...sourced], line, text, script.env);
    const wordOf = (value: string): Word => {
      const written = shown(value);
      const isWhole = value.replace(UNKNOWN, "") === "" && value !== "";
      const marked = (mark: string): string => shown(value.replace(UNKNOWN, mark)).replace(/^\.\/(?=.*\.json$)/, "");
      return {
        text: marked(unread("")),
        locate,
        exactly: (flag) => marked(unread(dependenciesOf(written, flag, code, repository.snapshot))),
        isPassedIn: isWhole && (/^\$\{?[\w@*]+(\[[@*]\])?\}?$/.test(written) || /^\$\([A-Z_]+\)$/.test(written)),
        isSpread: isWhole && /[@*]/.test(written),
      };
    };
    return {
      variants: withinLimits(same.map(({ words }) => words)).map((words) => words.map(wordOf)),
      line,
      owner: script.owner,
      env: new Map([...(script.env ?? []), ...exportedIn(script, text)]),
      conditions: () => unread(conditionsIn(code)),
    };
  });

  const inner = actions.flatMap((action) =>
    codeIn(action).map((nested) => ({ ...script, code: nested, line: action.line })),
  );
  const distinct = [...groupBy(inner, ({ code: nested, line }) => `${line} ${nested}`).values()];
  const nested = await Promise.all(distinct.map(([each]) => invocationsInShell(each, repository, depth + 1)));
  return [...invocations, ...nested.flat()].sort((a, b) => a.line - b.line);
}

/** The reader sums up the variants past its limit in one that says nothing. */
function withinLimits(variants: string[][]): string[][] {
  const listed = variants.filter((words) => !words.some((word) => shown(word) === "…"));
  return listed.length > 0 ? listed : variants;
}

/** Text that a command hands to a shell, now or later. */
function codeIn(action: Action): string[] {
  if (action.type === "inline") return [action.code];
  if (action.type === "command") return codeGivenTo(action);
  if (action.type !== "string") return [];
  if (action.text.startsWith("alias ")) return [action.value.replace(/^[\w-]+=/, "")];
  const isSaved =
    SAVED_COMMAND.test(action.value) && (!/^(echo|printf) /.test(action.text) || />|\btee\b/.test(action.text));
  return isSaved ? [action.value] : [];
}

/** The shell code in a command that another language runs: the whole of it, or the word after `sh -c`. */
export function scriptsIn({ variants, line, owner }: Invocation, source: SourceFile): Script[] {
  const scripts = variants.flatMap((words) => {
    if (!words.some(({ text }) => /\s/.test(text) && COMMAND_MENTION.test(text))) return [];
    const texts = words.map(({ text }) => text);
    return (/\s/.test(texts[0] ?? "") ? texts.slice(0, 1) : codeGivenTo({ words: texts })).map((code) => {
      const word = words.find(({ text }) => text === code);
      return { source, code: word?.exactly?.(undefined) ?? code, line: word?.locate("").line ?? line, owner };
    });
  });
  return distinctBy(scripts, ({ code }) => code);
}

function codeGivenTo({ words, input }: Pick<RunCommand, "words" | "input">): string[] {
  const { runs, starts, name, isRemote } = describeCommand(words);
  const isShell = (language: string | undefined): boolean => language === "shell" || language === "powershell";
  const piped = input && "text" in input ? [input.text] : [];
  const innermost = words[starts.at(-1) ?? 0] ?? "";
  return [
    ...runs.flatMap(({ kind, text, language }) =>
      !isShell(language) ? [] : kind === "code" ? text : kind === "input" ? piped : [],
    ),
    ...(isRemote && /\s/.test(innermost) ? [innermost] : []),
    ...(name === "ssh" ? piped : []),
  ];
}

/** The variables that steer Claude Code, where the script exports them or sets them for this command. */
function exportedIn({ code, source, line }: Script, command: string): Entries {
  const env: Entries = new Map();
  for (const [at, text] of code.split("\n").entries()) {
    if (!/^\s*export\s/.test(text) && !(text.trim() && command.includes(text.trim())) && !text.includes(command))
      continue;
    for (const [, name = "", written = ""] of text.matchAll(/\b(\w+)=("[^"]*"|'[^']*'|\S*)/g)) {
      const value = written.replace(/^(["'])(.*)\1$/, "$2");
      const data = value.includes("$") ? unread(value) : value;
      if (STEERING_VARIABLE.test(name) && !value.includes(name))
        env.set(name, { data, file: source.file, line: line + at });
    }
  }
  return env;
}
