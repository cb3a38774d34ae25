// Commands that configure Claude Code before a launch: they install a server or a plugin, or write a file that it loads.
import { posix } from "node:path";
import { CONFIGURING_COMMAND, LOADED_FILES } from "../../facts/launches/command-line";
import { pathsIn } from "./json-options";
import { append, type Entries, unread, type Value } from "./value";

const STATEMENT = /^(?:.*\\\n)*(?:.*<<-? ?["']?(\w+)["']?.*\n(?:.*\n){0,500}?[ \t]*\1$|.*)/gm;
const WRITTEN = /(?:>|\b(?:tee|cp|mv|ln|install|-o)\s)(.*)/;

/** Adds a mark for each such command in `code`. What it configures is not read, so a change to it is reviewed. */
export function addSetup(options: Entries, code: string, place: (line: number) => Pick<Value, "file" | "line">): void {
  const files = [...LOADED_FILES, ...pathsIn(options).map((path) => posix.basename(path))].filter((name) =>
    /\.json$/.test(name),
  );
  if (!CONFIGURING_COMMAND.test(code) && !files.some((name) => code.includes(name))) return;
  for (const { 0: statement, index } of code.matchAll(STATEMENT)) {
    const [first = ""] = statement.replaceAll("\\\n", " ").split("\n", 1);
    const target = WRITTEN.exec(first)?.[1] ?? "";
    const installs = CONFIGURING_COMMAND.test(first) && !/^\s*(echo|printf)\b/.test(first);
    if (/^\s*#/.test(first) || !(installs || files.some((name) => target.includes(name)))) continue;
    const data = unread(statement.replace(/\\\n|\s+/g, ""));
    append(options, "setup", { data, ...place(code.slice(0, index).split("\n").length) });
  }
}
