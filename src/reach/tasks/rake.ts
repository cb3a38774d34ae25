// The tasks of a Rakefile.
import { lineFinder } from "../lines";
import { globValue } from "../values";
import { asFunction, codeOf, type Definition, namesIn, taskOf } from "./in-code";
import type { Include, Scope, TaskFile } from "./tasks";

/** A task, a method or a namespace, with its indentation, its name and the rest of its line. */
const HEADER = /^([ \t]*)(task|def|namespace)[ (]+([:"']?)((?:[\w-]|#\{\w*\})+(?::[\w-]+)*)["']?(.*)/gm;
/** Ruby's other spellings of a command, and of a string. */
const BACKTICKS = /(?<=^[^"'%\n]{0,200})(?:`([^`"\n]*)`|%x[({[]([^"\n)\]]*)[)}\]])/gm;
const PERCENT_STRING = /%[qQ]?(?:\(([^"\n()]*)\)|\{((?:[^"\n{}]|\{\w*\})*)\})/g;

/** rake loads the first by itself, and Rails the second. */
const FOLDERS = ["rakelib", "lib/tasks"];

export function readRakefile(whole: string): TaskFile {
  const text = codeOf(whole).replace(BACKTICKS, 'sh "$1$2"').replace(PERCENT_STRING, '"$1$2"');
  const lineAt = lineFinder(text);
  const headers = [...text.matchAll(HEADER)];
  const functions = new Map<string, string>();
  let namespaces: { indent: string; name: string }[] = [];
  const written = headers.flatMap(({ 1: indent = "", 2: keyword, 3: mark, 4: own = "", 5: rest = "", index }, at) => {
    namespaces = namespaces.filter((outer) => outer.indent.length < indent.length);
    const prefix = namespaces.map((outer) => `${outer.name}:`).join("");
    // A name that is computed, as in `task stage do`, may be any.
    const name = mark || rest.startsWith(":") ? own.replace(/#\{\w*\}/g, "*") : "*";
    if (keyword === "namespace") {
      namespaces.push({ indent, name });
      return [];
    }
    if (keyword === "def") functions.set(own, asFunction(own));
    const [body = ""] = text.slice(index, headers[at + 1]?.index).split(`\n${indent}end`, 1);
    return { name: keyword === "def" ? asFunction(own) : prefix + name, prefix, rest, body, index };
  });
  const names = new Set(written.map(({ name }) => name));
  const definitions = written.map(({ name, prefix, rest, body, index }): Definition => {
    const [, listed] = /(?:^:|=>) *(?:%[iw])?(\[[^\]]*\]|\S+)/.exec(rest) ?? [];
    const invoked = [...body.matchAll(/Rake::Task\[([^\]\n]*)/g)].map(([, other]) => other);
    const needs = [listed, ...invoked].flatMap(namesIn).map((it) => (names.has(prefix + it) ? prefix + it : it));
    return { name, line: lineAt(index), text: body, lineAt: (offset) => lineAt(index + offset), needs };
  });
  const includes = ({ inherited, beside }: Scope): Include[] =>
    inherited ? [] : FOLDERS.map((it) => ({ paths: [globValue(`${it}/*.rake`)], prefix: "", line: 1, folder: beside }));
  return { tasks: definitions.map((it) => taskOf(it, functions)), first: "default", includes };
}
