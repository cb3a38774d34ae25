// The tasks of rake, invoke and nox. Their files are programs, so only the commands that a task spells out are read.
import { shellQuoted } from "../../base/text";
import { lineFinder } from "../lines";
import type { Task, TaskFile } from "./tasks";

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
/** As in `sh "git push"`, `c.run(f"git push {remote}")` and `session.run("twine", "upload")`. */
const RUNS = new RegExp(
  String.raw`(?:(?<![\w.])(?:sh|system|exec)|(?<!subprocess)\.(?:run|run_always|sudo|local))(?:\(\s*| )((?:f?(?:${STRING.source})(?:,\s*)?){1,64})`,
  "g",
);
const INTERPOLATION = /#?\{[^{}]*\}/g;
const COMMENT_LINE = /^[ \t]*#.*/gm;

/** `offset` is where `body` starts in its file. */
function commandsIn(body: string, offset: number, lineAt: (index: number) => number): Task["code"] {
  return [...body.matchAll(RUNS)].map(({ 1: args = "", index }) => {
    const words = (args.match(STRING) ?? []).map((string) => string.slice(1, -1));
    const command = words.length > 1 ? words.map(shellQuoted).join(" ") : words.join();
    return { line: lineAt(offset + index), text: command.replace(INTERPOLATION, "VALUE"), written: words.join(" ") };
  });
}

const withoutComments = (text: string): string => text.replace(COMMENT_LINE, (line) => " ".repeat(line.length));
const namesIn = (list = ""): string[] => list.match(/[\w-]+(:[\w-]+)*/g) ?? [];

/** A task or a namespace, with its indentation, its name and the rest of its line. */
const RAKE_HEADER = /^([ \t]*)(task|namespace)[ (]+[:"']?([\w-]+(?::[\w-]+)*)["']?(.*)/gm;

export function readRakefile(whole: string): TaskFile {
  const text = withoutComments(whole);
  const lineAt = lineFinder(text);
  const headers = [...text.matchAll(RAKE_HEADER)];
  let namespaces: { indent: string; name: string }[] = [];
  const tasks = headers.flatMap(({ 1: indent = "", 2: keyword, 3: name = "", 4: rest = "", index }, at): Task[] => {
    namespaces = namespaces.filter((outer) => outer.indent.length < indent.length);
    const prefix = namespaces.map((outer) => `${outer.name}:`).join("");
    if (keyword === "namespace") {
      namespaces.push({ indent, name });
      return [];
    }
    const [body = ""] = text.slice(index, headers[at + 1]?.index).split(`\n${indent}end`, 1);
    const [, listed] = /(?:^:|=>) *(?:%[iw])?(\[[^\]]*\]|\S+)/.exec(rest) ?? [];
    const invoked = [...body.matchAll(/Rake::Task\[([^\]\n]*)/g)].map(([, other]) => other);
    const needs = [listed, ...invoked].flatMap(namesIn).flatMap((other) => [...new Set([prefix + other, other])]);
    return [{ name: prefix + name, line: lineAt(index), code: commandsIn(body, index, lineAt), needs }];
  });
  return { tasks, first: "default", includes: [] };
}

/** A function at the top, with the decorators before it. It ends at the next line that is not indented. */
const PYTHON_FUNCTION = /^((?:@.*\n(?:[ \t)].*\n){0,20}){0,8})def (\w+)(.*(?:\n(?![^\s)]).*)*)/gm;

/** A function with no decorator is no task. It is listed too, so that the tasks that call it reach its commands. */
export function readPythonTasks(whole: string, format: "invoke" | "nox"): TaskFile {
  const text = withoutComments(whole.replaceAll("\r\n", "\n"));
  const lineAt = lineFinder(text);
  const functions = [...text.matchAll(PYTHON_FUNCTION)];
  const nameOf = ({ 1: decorators = "", 2: name = "" }: RegExpMatchArray): string => {
    const given = /\bname *= *["']([\w-]+)/.exec(decorators)?.[1];
    if (!/^@(\w+\.)?(task|session)\b/m.test(decorators)) return `${name}()`;
    return given ?? (format === "invoke" ? name.replaceAll("_", "-") : name);
  };
  const names = new Map(functions.map((it) => [it[2], nameOf(it)]));
  const tasks = functions.map((it): Task => {
    const { 0: all, 1: decorators = "", 3: body = "", index } = it;
    const called = [...body.matchAll(/(?<![\w.])(\w+)\(|\.notify\(["']([\w-]+)/g)].map(([, a, b]) => a ?? b);
    const needs = [...namesIn(decorators.replace(STRING, "")), ...called].flatMap((other) => names.get(other) ?? []);
    return { name: nameOf(it), line: lineAt(index + decorators.length), code: commandsIn(all, index, lineAt), needs };
  });
  if (format === "invoke") return { tasks, includes: [] };
  // With no session named, nox runs those that its options list, or else all that do not opt out.
  const [, listed] = /^nox\.options\.sessions *=\s*([[(][^\])]*)/m.exec(text) ?? [];
  const all = functions.flatMap((it) => (/\bdefault *= *False/.test(it[1] ?? "") ? [] : nameOf(it)));
  const needs = listed ? namesIn(listed) : all.filter((name) => !name.endsWith("()"));
  return { tasks: [...tasks, { name: "(default)", line: 1, code: [], needs }], first: "(default)", includes: [] };
}
