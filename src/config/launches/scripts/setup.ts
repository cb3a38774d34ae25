// Commands that configure Claude Code before a launch: they install a server or a plugin, or write a file that it loads.
import { posix } from "node:path";
import { CONFIGURING_COMMAND, LOADED_FILES } from "../../../facts/launches/command-line";
import { logicalLines } from "../../../reach/tasks/tasks";
import { hereDocumentOf } from "../lines";
import { pathsIn } from "../options/json";
import { append, type Entries, unread, type Value } from "../value";
import { refuseTooMany } from "../written-launch";

const WRITTEN = /(?:>|\b(?:tee|cp|mv|ln|install|-o)\s)(.*)/;

/** Adds a mark for each such command in `code`. What it configures is not read, so a change to it is reviewed. */
export function addSetup(options: Entries, code: string, place: (line: number) => Pick<Value, "file" | "line">): void {
  const files = [...LOADED_FILES, ...pathsIn(options).map((path) => posix.basename(path))].filter((name) =>
    /\.json$/.test(name),
  );
  if (!CONFIGURING_COMMAND.test(code) && !files.some((name) => code.includes(name))) return;
  const lines = code.split("\n");
  const commands = logicalLines(code).filter(({ text }) => {
    const target = WRITTEN.exec(text)?.[1] ?? "";
    const installs = CONFIGURING_COMMAND.test(text) && !/^\s*(echo|printf)\b/.test(text);
    return !/^\s*#/.test(text) && (installs || files.some((name) => target.includes(name)));
  });
  refuseTooMany(commands.length);
  for (const { text, line } of commands) {
    const data = unread([text, ...hereDocumentOf(text, lines, line)].join("").replace(/\s+/g, ""));
    append(options, "setup", { data, ...place(line) });
  }
}
