// The tasks of a mise.toml.
import { arrayOf, isRecord, listOf, recordOf, stringOf, textOf } from "../../base/json";
import { shellQuoted } from "../../base/text";
import { languageOfShebang } from "../languages";
import { lineFinder } from "../lines";
import { ARGUMENTS, CURRENT, unknown } from "../values";
import { onLoad, type Task, type TaskFile } from "./tasks";
import { otherSettings, parseToml } from "./toml";

const FOLLOWED_KEYS = /^(run|run_windows|file|depends|depends_post|env|dir|alias|description|hide)$/;

export function readMise(text: string): TaskFile {
  const data = parseToml(text);
  const lineAt = lineFinder(text);
  const headings = [...text.matchAll(/^[ \t]*(?:\[?tasks\.)?["']?([\w:./-]+?)["']?(?:\]|(?:\.run)? *=)/gm)];
  const start = text.search(/^[ \t]*\[?tasks\b/m);
  const offsets = new Map(headings.reverse().flatMap(({ 1: name, index }) => (index < start ? [] : [[name, index]])));

  const tasks = Object.entries(recordOf(data.tasks)).flatMap(([name, value]): Task[] => {
    const fields = isRecord(value) ? value : { run: value };
    const line = lineAt(offsets.get(name) ?? 0);
    const variable = (key: string): string => stringOf(recordOf(fields.vars)[key] ?? recordOf(data.vars)[key]);
    const fill = (code: string): string =>
      code.replace(/\{\{([^{}]*)\}\}/g, (whole, padded: string) => {
        const inner = padded.trim();
        if (/^(arg|option|flag)\(|^usage\./.test(inner)) return ARGUMENTS;
        if (/^(config_root|cwd)$/.test(inner)) return CURRENT;
        return variable(inner.replace(/^vars\./, "")) || unknown(whole);
      });
    const steps = [
      ...exportsOf(fields.env),
      ...[fields.depends, fields.depends_post].flatMap(listOf).flatMap(callsIn),
      ...[fields.run, fields.run_windows, fields.file]
        .flatMap(listOf)
        .flatMap((step) => (typeof step === "string" ? step : callsIn(step))),
    ];
    const code = [
      ...steps.map((written) => ({ line, text: fill(written), written, language: languageOfShebang(written) })),
      ...otherSettings(fields, FOLLOWED_KEYS, line),
    ];
    const aliases = listOf(fields.alias).map((alias) => ({ name: stringOf(alias), line, code: [], needs: [name] }));
    return [{ name, line, code, needs: [], folder: fill(stringOf(fields.dir)) }, ...aliases];
  });
  const line = lineAt(Math.max(0, text.search(/^\[+env\b/m)));
  const shared = [
    ...exportsOf(data.env).map((code) => ({ line, text: code })),
    ...otherSettings(data, /^(tasks|env|tools|min_version)$/, line),
    // A tool is an installed package, whose version is not followed.
    ...Object.values(recordOf(data.tools))
      .flatMap(listOf)
      .flatMap((tool) => otherSettings(tool, /^version$/, line)),
  ];
  return { tasks: [...tasks, ...onLoad(shared)] };
}

const exportsOf = (env: unknown): string[] =>
  listOf(env)
    .flatMap((table) => Object.entries(recordOf(table)))
    .map(([name, value]) => `export ${name}=${shellQuoted(textOf(value))}`);

/** Another task is followed as a command, since it may take arguments, be a pattern, or be a file of its own. */
function callsIn(step: unknown): string[] {
  const { task = step, tasks = task, args } = recordOf(step);
  const names = Array.isArray(step) ? [step.join(" ")] : listOf(tasks);
  return names.map((name) => ["mise run", name, ...arrayOf(args)].map(stringOf).join(" "));
}
