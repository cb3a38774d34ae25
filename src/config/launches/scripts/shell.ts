// The commands of a shell script that may start Claude Code, as the walk's reader sees them.
import { distinctBy, groupBy } from "../../../base/collections";
import { LIMITS } from "../../../base/limits";
import { PROGRAM, STEERING_VARIABLE } from "../../../facts/launches/command-line";
import { COMMAND_MENTION, DISTINCTIVE_FLAG, SDK_IMPORT } from "../../../facts/launches/mentions";
import type { Action } from "../../../reach/actions";
import { readShell } from "../../../reach/shell/read";
import { ARGUMENTS, inRepository, ROOT, shown, UNKNOWN } from "../../../reach/values";
import { locatorIn, type SourceFile } from "../lines";
import type { Lookups } from "../lookups";
import type { Invocation } from "../options/command";
import type { Word } from "../options/command-line";
import { unread } from "../placeholders";
import type { Entries } from "../value";
import { refuseTooMany } from "../written-launch";
import { dependenciesOf, modeConditionsIn } from "./dependencies";
import { codeIn } from "./inner-code";
import { promptFilesOf } from "./prompt-files";

/** Code within a file. */
export interface Script {
  source: SourceFile;
  code: string;
  /** Absent for a shell. */
  language?: "javascript" | "python";
  /** The line of the file on which the code starts. */
  line: number;
  owner?: string;
  /** What its environment is known to hold. */
  env?: Entries;
}

function actionsOf({ source, env }: Script, code: string): Action[] {
  const variables = Object.fromEntries([...(env ?? [])].map(([name, { data }]) => [name, [String(data)]]));
  return readShell(code, { self: inRepository(source.file), folders: [ROOT], args: [ARGUMENTS], variables });
}

/** The repository's files that the script sources. They may hold its flags. */
async function sourcedBy(actions: Action[], { source }: Script, lookups: Lookups): Promise<SourceFile[]> {
  const paths = actions
    .filter((action) => action.type === "command")
    .flatMap(({ words: [name = "", path = ""], context }) =>
      name === "." || name === "source" ? lookups.find([path], context) : [],
    )
    .filter((path) => path !== source.file);
  const texts = await lookups.read([...new Set(paths)].slice(0, LIMITS.importedFiles));
  return [...texts].map(([file, text]) => ({ file, lines: text.split("\n") }));
}

/** Its commands that may start Claude Code, and the code that it hands to another shell or interpreter. */
export async function readShellScript(
  script: Script,
  lookups: Lookups,
): Promise<{ invocations: Invocation[]; scripts: Script[] }> {
  const given = [...(script.env?.values() ?? [])].map(({ data }) => data);
  if (!COMMAND_MENTION.test([script.code, ...given].join("\n")) && !SDK_IMPORT.test(script.code))
    return { invocations: [], scripts: [] };
  const own = actionsOf(script, script.code);
  const sourced = await sourcedBy(own, script, lookups);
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
  const promptFiles = await promptFilesOf(commands.flat(), actions, lookups);
  const invocations = commands.map((same): Invocation => {
    const [{ line, text }] = same;
    const locate = locatorIn([script.source, ...sourced], line, text, script.env);
    const wordOf = (value: string): Word => {
      const written = shown(value);
      const isWhole = value.replace(UNKNOWN, "") === "" && value !== "";
      const filled = (placeholder: string): string =>
        shown(value.replace(UNKNOWN, placeholder)).replace(/^\.\/(?=.*\.json$)/, "");
      return {
        text: filled(unread("")),
        locate,
        fileText: promptFiles.get(value),
        exactly: (flag) => filled(unread(dependenciesOf(written, flag, code, lookups))),
        isPassedIn: isWhole && (/^\$\{?[\w@*]+(\[[@*]\])?\}?$/.test(written) || /^\$\([A-Z_]+\)$/.test(written)),
        isSpread: isWhole && /[@*]/.test(written),
      };
    };
    return {
      variants: withinLimits(same.map(({ words }) => words)).map((words) => words.map(wordOf)),
      line,
      owner: script.owner,
      input: inputAt(
        script.code
          .split("\n")
          .slice(line - script.line)
          .join("\n"),
      ),
      inputFileText: same
        .map(({ input }) => (input && "file" in input ? promptFiles.get(input.file) : undefined))
        .find(Boolean),
      env: new Map([...(script.env ?? []), ...exportedIn(script, text)]),
      conditions: () => unread(modeConditionsIn(code)),
    };
  });

  const inner = actions.flatMap((action) =>
    codeIn(action).map(({ code: text, language }): Script => {
      // A here-document starts on the line after its command.
      const line = action.line + Number(action.type === "command" && action.text.includes("<<"));
      return { ...script, code: language ? shown(text) : text, language, line };
    }),
  );
  return { invocations, scripts: distinctBy(inner, ({ code: text, line }) => `${line} ${text}`) };
}

/** What `echo`, a here-string or a here-document gives the command with which `code` starts, if that may be a slash command. */
function inputAt(code: string): string | undefined {
  const joined = code.slice(0, 2_000).replaceAll("\\\n", " ");
  return /^.*?(?:\b(?:echo|printf) +(?=.*\|)["']?|<<< *["']?|<<-? *["']?\w.*\n\s*)(\/[\w:.-]+)(?![\w:./-])/.exec(
    joined,
  )?.[1];
}

/** Past its limit, the reader adds one variant of `…` that stands for all the others. It shows no flag, so it is dropped. */
function withinLimits(variants: string[][]): string[][] {
  const listed = variants.filter((words) => !words.some((word) => shown(word) === "…"));
  return listed.length > 0 ? listed : variants;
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
