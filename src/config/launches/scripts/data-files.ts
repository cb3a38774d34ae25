// The shell code in the YAML or JSON of CI systems, task runners and containers.
import { arrayOf, isRecord, stringOf } from "../../../base/json";
import { shellQuoted } from "../../../base/text";
import { PROGRAM, PROGRAM_KEY } from "../../../facts/launches/command-line";
import { COMMAND_KEY, COMMANDS_KEY, RULES_KEY } from "../../../facts/launches/files";
import { COMMAND_MENTION } from "../../../facts/launches/mentions";
import { withoutComments } from "../../../reach/tasks/json";
import { type KeyPath, refuseOversized } from "../../document";
import { parseYaml } from "../../yaml";
import { firstLineOf, type SourceFile, wordFinder } from "../lines";
import { unread } from "../placeholders";
import type { Entries } from "../value";
import type { Script } from "./shell";
import { evidentCommandsIn } from "./text";

const VARIABLE_KEYS = ["variables", "vars", "env", "environment"];
/** A container's command may be spread over these. */
const COMMAND_PARTS = ["entry", "entrypoint", "command", "args"];
/** Under these, every key is a task. */
const TASKS_KEY = /^(scripts|tasks|\w+Command)$/;
/** `{{ name }}` in its several spellings, and Azure's `$(name)`. */
const PLACEHOLDER = /\$?\{\{\s*\.?([^{}]{0,200}?)\s*\}\}|\$\((\w+)\)/g;

/** Variables as a map, as a list of `NAME=value`, or as a list of `{ name, value }`. */
function variablesIn(value: unknown): string[][] {
  if (isRecord(value)) return Object.entries(value).map(([name, it]) => [name, stringOf(isRecord(it) ? it.value : it)]);
  return arrayOf(value).map((it) => (isRecord(it) ? [it.name, it.value].map(stringOf) : stringOf(it).split(/=(.*)/s)));
}

/** A list is either the words of one command, or the lines of one script. */
function codeOf(value: unknown): string | undefined {
  if (!Array.isArray(value)) return typeof value === "string" ? value : undefined;
  if (!value.every((item) => typeof item === "string")) return undefined;
  return value.some((item) => item.startsWith("-")) ? value.map(shellQuoted).join(" ") : value.join("\n");
}

/** The keys over which one command is spread. Beside `args` alone, another key may name the program. */
function commandPartsOf(record: Record<string, unknown>): string[] {
  const given = COMMAND_PARTS.filter((key) => record[key] !== undefined);
  const isProgram = (key: string): boolean => PROGRAM_KEY.test(key) && PROGRAM.test(stringOf(record[key]));
  const parts = String(given) === "args" ? [...Object.keys(record).filter(isProgram).slice(0, 1), "args"] : given;
  return parts.length > 1 && !stringOf(record[parts[0] ?? ""]).includes("\n") ? parts : [];
}

function scriptsInDocument(source: SourceFile, data: unknown, lineOf: (path: KeyPath) => number): Script[] {
  function scriptOf(written: string, path: KeyPath, env: Entries): Script {
    const code = written.replace(PLACEHOLDER, (whole, name, macro) =>
      String(env.get(name ?? macro)?.data ?? (macro ? whole : unread(name))),
    );
    const names = path.filter((key) => typeof key === "string" && !COMMAND_KEY.test(key) && key !== "steps");
    const line = firstLineOf(written, source.lines, lineOf(path));
    return { source, code, line, owner: String(names.at(-1) ?? ""), env };
  }

  function visit(value: unknown, path: KeyPath, outer: Entries, isCommand: boolean): Script[] {
    const code = isCommand ? codeOf(value) : undefined;
    if (code !== undefined) return [scriptOf(code, path, outer)];
    if (typeof value === "string" && path.some((key) => COMMANDS_KEY.test(String(key))))
      return evidentCommandsIn(value).length > 0 ? [scriptOf(value, path, outer)] : [];
    if (!isRecord(value)) return arrayOf(value).flatMap((item, at) => visit(item, [...path, at], outer, isCommand));
    const variables = VARIABLE_KEYS.flatMap((key) =>
      variablesIn(value[key]).map(([name = "", text = ""]) => {
        const line = wordFinder(source.lines, lineOf([...path, key]))(name);
        return [name, { data: text, file: source.file, line }] as const;
      }),
    );
    const env = variables.length > 0 ? new Map([...outer, ...variables]) : outer;
    const parts = commandPartsOf(value);
    const words = parts.flatMap((key) =>
      Array.isArray(value[key]) ? value[key].map(String).map(shellQuoted) : stringOf(value[key]),
    );
    const holdsTasks = TASKS_KEY.test(String(path.at(-1)));
    return [
      ...parts.slice(0, 1).map((key) => scriptOf(words.join(" "), [...path, key], env)),
      ...Object.entries(value).flatMap(([key, item]) =>
        parts.includes(key) || (!holdsTasks && RULES_KEY.test(key))
          ? []
          : visit(item, [...path, key], env, holdsTasks || COMMAND_KEY.test(key)),
      ),
    ];
  }
  return visit(data, [], new Map(), false);
}

/** YAML of one or several documents, or JSON. A template that is not quite valid is read as far as it goes. */
export async function scriptsInData(source: SourceFile): Promise<Script[]> {
  const starts = [...source.lines.keys()].filter((at) => at === 0 || /^---\s*$/.test(source.lines[at] ?? ""));
  const documents = starts.map(async (start, index) => {
    const text = source.lines.slice(start, starts[index + 1]).join("\n");
    if (!COMMAND_MENTION.test(text)) return [];
    const { data, lineOf } = await parseYaml(/\.jsonc?$/.test(source.file) ? withoutComments(text) : text);
    refuseOversized(data);
    return scriptsInDocument(source, data, (path) => start + lineOf(path));
  });
  return (await Promise.all(documents)).flat();
}
