// The tasks of invoke, and the sessions of nox.
import { lineFinder } from "../lines";
import { asFunction, codeOf, namesIn, STRING, taskOf } from "./in-code";
import { aliasOf, asTag, type Include, type Scope, type Task, type TaskFile } from "./tasks";

/** A function at the top, with the decorators before it. It ends at the next line that is not indented. */
const FUNCTION = /^((?:@.*\n(?:[ \t)].*\n){0,20}){0,8})def (\w+)(.*(?:\n(?![^\s)]).*)*)/gm;
const DEFAULT = "(default)";

export function readPythonTasks(whole: string, format: "invoke" | "nox"): TaskFile {
  const text = codeOf(whole);
  const lineAt = lineFinder(text);
  const nameOf = (own: string): string => (format === "invoke" ? own.replaceAll("_", "-") : own);
  const functions = [...text.matchAll(FUNCTION)].map(({ 0: all, 1: decorators = "", 2: own = "", index }) => {
    const isTask = /^@(\w+\.)?(task|session)\b/m.test(decorators);
    const [, given = nameOf(own)] = /\bname *= *["']([\w-]+)/.exec(decorators) ?? [];
    const isDefault =
      format === "invoke" ? /\bdefault *= *True/.test(decorators) : !/\bdefault *= *False/.test(decorators);
    return { own, name: isTask ? given : asFunction(own), isDefault: isTask && isDefault, decorators, all, index };
  });
  const names = new Map(functions.map(({ own, name }) => [own, name]));
  const tasks = functions.flatMap(({ name, decorators, all, index }): Task[] => {
    const listed = (key: string): string[] => namesIn(new RegExp(`\\b${key} *= *[[(]([^\\])]*)`).exec(decorators)?.[1]);
    const needs = [
      ...namesIn(decorators.replace(STRING, "").replace(/\b\w+ *=/g, "")).flatMap((other) => names.get(other) ?? []),
      ...listed("requires"),
      ...(all.match(/(?<=\.notify\(["'])[\w-]+/g) ?? []),
    ];
    const line = lineAt(index + decorators.length);
    return [
      taskOf({ name, line, text: all, lineAt: (offset) => lineAt(index + offset), needs }, names),
      ...[...listed("aliases"), ...listed("tags").map(asTag)].map((other) => aliasOf(name, other, line)),
    ];
  });
  const [, listed] = /^(?:nox\.)?options\.sessions *=\s*([[(][^\])]*)/m.exec(text) ?? [];
  const needs = listed ? namesIn(listed) : functions.flatMap(({ name, isDefault }) => (isDefault ? name : []));
  // `invoke docs.publish` is a task of the module `docs`, if a collection holds that.
  const includes = ({ inherited, beside }: Scope): Include[] =>
    [...text.matchAll(/^(?:from (?:\.|tasks) )?import (.+)/gm)].flatMap(({ 1: list, index }) =>
      (format === "invoke" && text.includes("Collection") ? namesIn(list) : []).map((module) => ({
        paths: [`${module}.py`, `${module}/__init__.py`],
        prefix: `${nameOf(module)}.`,
        line: lineAt(index),
        folder: inherited?.folder ?? beside.replace(/\/tasks$/, ""),
      })),
    );
  return { tasks: [...tasks, { name: DEFAULT, line: 1, code: [], needs }], first: DEFAULT, includes };
}
