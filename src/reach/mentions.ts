// The files and approval targets that code is taken to reach when it cannot be parsed.
import { once } from "../base/collections";
import { LIMITS } from "../base/limits";
import { COMMAND_TARGETS } from "../facts/approval-targets";
import { CODE_FILE, HOOK_FOLDER } from "../facts/scripts";
import type { Action, Context } from "./actions";
import { lineFinder } from "./lines";
import { folderOf, NEARBY, unknown } from "./values";

const IMPORT = /\b(?:require|use|import|mod|include|load)[ ("']+(?:static )?(\w+(?:(?:\.|::)\w+)*)/g;
/** Perl's `use lib "$FindBin::Bin/modules"`. */
const SEARCH_PATH = /\buse lib\b.{0,80}?([\w-]+)\/?["')]* *;/g;

interface Mention {
  text: string;
  index: number;
  isCode: boolean;
  /** Each is below `NEARBY`. The first that exists is the one. */
  paths: string[];
}

export function mentionsIn(whole: string, context: Context): Action[] {
  const code = whole.slice(0, LIMITS.codeLength);
  const lineAt = lineFinder(code);
  const extension = /\.\w+$/.exec(context.self ?? "")?.[0] ?? "";
  const mentions = [
    ...fileNames(code, extension),
    ...(extension === ".go" ? goImports(code) : imports(code, extension)),
  ];
  const first = new Map(mentions.reverse().map((mention) => [mention.paths.join(), mention]));
  const common = { context: { ...context, args: [] }, otherwise: [] };
  const actions = [...first.values()].reverse().map(
    ({ text, index, isCode, paths }): Action => ({
      ...common,
      type: isCode ? "script" : "data",
      paths: paths.map((path) => `${NEARBY}/${path}`),
      line: lineAt(index),
      text,
    }),
  );
  // Java needs no import for the classes beside a file.
  const beside = `${folderOf(context.self ?? "")}/${unknown("*")}.java`;
  return extension === ".java"
    ? [...actions, { ...common, type: "script", paths: [beside], line: 1, text: "" }]
    : actions;
}

const TARGET = once(() => {
  const commands = COMMAND_TARGETS.flatMap(({ commands, args }) => (args ? [] : commands));
  const spellings = commands.map((command) => command.replaceAll(" ", `["', ]{1,6}`));
  return new RegExp(`(?<=(?:^|[;&|({[\`"'])[ \\t]{0,40})(?:${spellings.join("|")})(?![\\w-])`);
});
const SAYS_ONLY = /^\s*(#|\/\/|--|::|\*|@?(rem|echo|puts|warn|say|print\w*|write-\w+|fmt\.\w+|log\.\w+)\b)/i;
/** A string counts only after one of these. Elsewhere it is mostly a message, as in `raise "git push failed"`. */
const RUNS_STRING = /^[^"']*(system|exec|spawn|popen|capture|command|cmd|process|invoke|\b(run|sh|bash)\b)/i;

/** The approval targets that start a statement, or a string that is run, as in `system("git", "push")`. */
export function targetsSpelledIn(code: string, context: Context): Action[] {
  return code.split("\n").flatMap((text, index) => {
    const start = SAYS_ONLY.test(text) ? -1 : text.search(TARGET());
    const before = text.slice(0, start);
    if (start < 0 || (/["']/.test(before) && !RUNS_STRING.test(before))) return [];
    const words = text.slice(start).match(/[\w./:=@-]+/g) ?? [];
    return { type: "command", words, context, line: index + 1, text: text.trim(), isConditional: true };
  });
}

/** The scripts that the list `context.self` names. A source file of the project is more likely one that a guard protects. */
export function scriptsListedIn(text: string, context: Context): Action[] {
  const self = context.self ?? "";
  return mentionsIn(text, context).flatMap((action) => {
    if (action.type !== "script" || !CODE_FILE.test(action.text)) return [];
    if (HOOK_FOLDER.test(action.text) || /(^|\/)scripts\//.test(action.text)) return action;
    return HOOK_FOLDER.test(self) ? { ...action, paths: [`${folderOf(self)}/${action.text}`] } : [];
  });
}

/** Each word that looks like a file's name, and each quoted word with the script's own extension. */
function fileNames(code: string, extension: string): Mention[] {
  return [...code.matchAll(/[\w./\\-]+/g)].flatMap(({ 0: text, index }) => {
    const before = code[index - 1] ?? "";
    if (!/\w\.[a-z]\w*$/.test(text) && !/["']/.test(before)) return [];
    // `$PSScriptRoot/lib.ps1` and `%~dp0lib.cmd` start with a folder that is computed.
    const path = text.replace(before === "$" ? /^\w+[/\\]/ : before === "~" ? /^(dp0)?[/\\]?/ : /^[/\\]/, "");
    const hasExtension = /\.\w+$/.test(text);
    const isCode = !hasExtension || CODE_FILE.test(text) || /\.(psm1|pm|zig|exs?)$/.test(text);
    return { text, index, isCode, paths: [hasExtension ? path : path + extension] };
  });
}

/** Lua's `require "a.b"`, Perl's `use A::B`, Rust's `mod a` and Java's `import a.B`. */
function imports(code: string, extension: string): Mention[] {
  const searched = [...code.matchAll(SEARCH_PATH)].slice(0, LIMITS.values).map(([, folder]) => `${folder}/`);
  const own = extension === ".pl" ? ".pm" : extension;
  const endings = [own, ...(own === ".rs" ? ["/mod.rs"] : own === ".lua" ? ["/init.lua"] : [])];
  return [...(own ? code.matchAll(IMPORT) : [])].map(({ 0: text, 1: name = "", index }) => {
    const stems = [...searched, "", "lib/", "src/"].map((folder) => folder + name.replace(/\.|::/g, "/"));
    return { text, index, isCode: true, paths: stems.flatMap((stem) => endings.map((ending) => stem + ending)) };
  });
}

/** An import starts with its module's name, of any length. What is left is a folder, and all its files count. */
function goImports(code: string): Mention[] {
  return [...code.matchAll(/^(?:import)?[ \t(]*(?:[\w.]+ )?"([\w.-]+(?:\/[\w.-]+){1,12})"/gm)].map(
    ({ 1: text = "", index }) => {
      const names = text.split("/");
      const folders = names.slice(1).map((_name, start) => names.slice(start + 1).join("/"));
      return { text, index, isCode: true, paths: folders.map((folder) => `${folder}/${unknown("*")}.go`) };
    },
  );
}
