// The tasks of rake, invoke and nox. Their files are programs, so only the commands that a task spells out are read.
import { shellQuoted } from "../../base/text";
import { lineFinder } from "../lines";
import type { Task, TaskFile } from "./tasks";

const STRING = /"""[^"]*"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
/** As in `sh "git push"`, `c.run(f"git push {remote}")` and `session.run("twine", "upload", path)`. */
const RUNS = new RegExp(
  String.raw`(?:(?<![\w.])(?:sh|system|exec)|(?<!subprocess)\.(?:run|run_always|sudo|local))(?:\(\s*| )` +
    String.raw`(f?(?:${STRING.source})(?:,\s*(?:f?(?:${STRING.source})|[*\w.]+(?=[,)]))){0,64})`,
  "g",
);
const INTERPOLATION = /#?\{[^{}]*\}/g;
const COMMENT_OR_DOCSTRING = /^[ \t]*#.*|(?<=:\s{1,40})"""[\s\S]*?(?:"""|$(?![\s\S]))/gm;

/** `offset` is where `body` starts in its file. */
function commandsIn(body: string, offset: number, lineAt: (index: number) => number): Task["code"] {
  return [...body.matchAll(RUNS)].map(({ 1: args = "", index }) => {
    const words = (args.match(STRING) ?? []).map((string) => string.replace(/^("""|["'])(.*)\1$/s, "$2"));
    const command = words.length > 1 ? words.map(shellQuoted).join(" ") : words.join();
    return { line: lineAt(offset + index), text: command.replace(INTERPOLATION, "VALUE"), written: words.join(" ") };
  });
}

/** Everything else keeps its place. */
const codeOf = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(COMMENT_OR_DOCSTRING, (comment) => comment.replace(/./g, " "));

const namesIn = (list = ""): string[] => list.match(/[\w-]+(:[\w-]+)*/g) ?? [];

/** A function is listed under this name, so that the tasks that call it reach its commands. */
const asFunction = (name: string): string => `${name}()`;

/** A task, a method or a namespace, with its indentation, its name and the rest of its line. */
const RAKE_HEADER = /^([ \t]*)(task|def|namespace)[ (]+[:"']?([\w-]+(?::[\w-]+)*)["']?(.*)/gm;

export function readRakefile(whole: string): TaskFile {
  const text = codeOf(whole);
  const lineAt = lineFinder(text);
  const headers = [...text.matchAll(RAKE_HEADER)];
  let namespaces: { indent: string; name: string }[] = [];
  const written = headers.flatMap(({ 1: indent = "", 2: keyword, 3: name = "", 4: rest = "", index }, at) => {
    namespaces = namespaces.filter((outer) => outer.indent.length < indent.length);
    const prefix = namespaces.map((outer) => `${outer.name}:`).join("");
    if (keyword === "namespace") {
      namespaces.push({ indent, name });
      return [];
    }
    const [body = ""] = text.slice(index, headers[at + 1]?.index).split(`\n${indent}end`, 1);
    return { name: keyword === "def" ? asFunction(name) : prefix + name, prefix, rest, body, index };
  });
  const names = new Set(written.map(({ name }) => name));
  const tasks = written.map(({ name, prefix, rest, body, index }): Task => {
    const [, listed] = /(?:^:|=>) *(?:%[iw])?(\[[^\]]*\]|\S+)/.exec(rest) ?? [];
    const invoked = [...body.matchAll(/Rake::Task\[([^\]\n]*)/g)].map(([, other]) => other);
    const needs = [listed, ...invoked].flatMap(namesIn).map((it) => (names.has(prefix + it) ? prefix + it : it));
    const called = (body.match(/(?<=\n[ \t]{0,40})\w+/g) ?? []).map(asFunction).filter((it) => names.has(it));
    return { name, line: lineAt(index), code: commandsIn(body, index, lineAt), needs: [...needs, ...called] };
  });
  return { tasks, first: "default", includes: [] };
}

/** A function at the top, with the decorators before it. It ends at the next line that is not indented. */
const PYTHON_FUNCTION = /^((?:@.*\n(?:[ \t)].*\n){0,20}){0,8})def (\w+)(.*(?:\n(?![^\s)]).*)*)/gm;
const DEFAULT = "(default)";

export function readPythonTasks(whole: string, format: "invoke" | "nox"): TaskFile {
  const text = codeOf(whole);
  const lineAt = lineFinder(text);
  const functions = [...text.matchAll(PYTHON_FUNCTION)].map(({ 0: all, 1: decorators = "", 2: own = "", index }) => {
    const isTask = /^@(\w+\.)?(task|session)\b/m.test(decorators);
    const [, given = format === "invoke" ? own.replaceAll("_", "-") : own] =
      /\bname *= *["']([\w-]+)/.exec(decorators) ?? [];
    const isDefault =
      format === "invoke" ? /\bdefault *= *True/.test(decorators) : !/\bdefault *= *False/.test(decorators);
    return { own, name: isTask ? given : asFunction(own), isDefault: isTask && isDefault, decorators, all, index };
  });
  const names = new Map(functions.map(({ own, name }) => [own, name]));
  const tasks = functions.map(({ name, decorators, all, index }): Task => {
    const before = namesIn(decorators.replace(STRING, "").replace(/\b\w+ *=/g, ""));
    const called = [...all.matchAll(/(?<![\w.])(\w+)\(|\.notify\(["']([\w-]+)/g)].map(([, a, b]) => a ?? b ?? "");
    const needs = [...before, ...called].flatMap((other) => names.get(other) ?? []).filter((other) => other !== name);
    return { name, line: lineAt(index + decorators.length), code: commandsIn(all, index, lineAt), needs };
  });
  const [, listed] = /^(?:nox\.)?options\.sessions *=\s*([[(][^\])]*)/m.exec(text) ?? [];
  const needs = listed ? namesIn(listed) : functions.flatMap(({ name, isDefault }) => (isDefault ? name : []));
  return { tasks: [...tasks, { name: DEFAULT, line: 1, code: [], needs }], first: DEFAULT, includes: [] };
}
