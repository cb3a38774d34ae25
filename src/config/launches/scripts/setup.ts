// Commands that configure Claude Code before a launch: they install a server or a plugin, or write a file that it loads.
import { nameOf } from "../../../base/paths";
import { openQuoteIn } from "../../../base/text";
import { CONFIGURING_COMMAND, LOADED_FILES } from "../../../facts/launches/command-line";
import { logicalLines } from "../../../reach/tasks/tasks";
import { hereDocumentOf } from "../lines";
import { pathsIn } from "../options/json";
import { placeholderFor } from "../placeholders";
import type { Place } from "../value";
import { refuseTooMany, type WrittenLaunch, withItems } from "../written-launch";

const VERSION = /(?<=[a-z])(@v?\d[\w.-]*|@sha256:\w+|:(sha-\w+|v?\d+\.\d[\w.-]*))(?=["']|$)/g;
const WRITTEN = /(?:>|\b(?:tee|cp|mv|ln|install|-o)\s)(.*)/;

/** The lines that follow a command on `line`, as far as it leaves a quote open: `claude mcp add-json x '{`. */
function restOfQuote(command: string, lines: readonly string[], line: number): string[] {
  const last = lines.findIndex((text, at) => at >= line - 1 && !text.endsWith("\\"));
  const rest = lines.slice(last + 1).join("\n");
  const quote = openQuoteIn(command);
  const pattern = quote === "'" ? /^[^']*'.*/ : /^(\\[\s\S]|[^"\\])*".*/;
  return (quote && pattern.exec(rest)?.slice(0, 1)) || [];
}

/** Adds a placeholder for each such command in `code`. What it configures is not read, so a change to it is reviewed. */
export function withSetup(
  launch: WrittenLaunch,
  code: string,
  place: (line: number) => Place,
  withValues = (command: string): string => command,
): WrittenLaunch {
  const files = [...LOADED_FILES, ...pathsIn(launch.options).map((path) => nameOf(path))].filter((name) =>
    /\.json$/.test(name),
  );
  if (!CONFIGURING_COMMAND.test(code) && !files.some((name) => code.includes(name))) return launch;
  const lines = code.split("\n");
  const commands = logicalLines(code).filter(({ text }) => {
    const target = WRITTEN.exec(text)?.[1] ?? "";
    const installs = CONFIGURING_COMMAND.test(text) && !/^\s*(echo|printf)\b/.test(text);
    return !/^\s*#/.test(text) && (installs || files.some((name) => target.includes(name)));
  });
  refuseTooMany(commands.length);
  const items = commands.map(({ text, line }) => {
    const parts = [text, ...hereDocumentOf(text, lines, line), ...restOfQuote(text, lines, line)];
    const written = withValues(parts.join("\n")).replace(/\s+/g, "");
    // Another version of the same package or image is a far edit.
    return { data: placeholderFor({ all: written, near: written.replace(VERSION, "@") }), ...place(line) };
  });
  return withItems(launch, "setup", items);
}
