// Finds the line on which a word of a command or an input is written.
import type { Entries, Locate } from "./value";

/** How far past the last word the next one may stand. */
const FURTHEST_GAP = 2_000;

/** Finds the lines of words that follow each other in YAML `lines`, from line `start` on. */
export function wordFinder(lines: readonly string[], start: number): (word: string) => number {
  let [row, column] = [start - 1, 0];
  return (word) => {
    let reach = FURTHEST_GAP + word.length;
    for (let next = row, from = column; next < lines.length && reach > 0; next++, from = 0) {
      const window = (lines[next] ?? "").slice(from, from + reach);
      const index = from === 0 && window.trimStart().startsWith("#") ? -1 : window.indexOf(word);
      reach -= window.length + 1;
      if (index < 0) continue;
      [row, column] = [next, from + index + word.length];
      break;
    }
    return row + 1;
  };
}

/** The line on which a YAML string starts, given that of its key. */
export const firstLineOf = (text: string, lines: readonly string[], keyLine: number): number =>
  wordFinder(lines, keyLine)(text.split("\n", 1)[0]?.slice(0, 20) ?? "");

export interface SourceFile {
  file: string;
  lines: readonly string[];
}

/**
 * Finds the words of a command that starts on `line` of the first file.
 * A word that the command does not spell out comes from a variable: in its environment, above it, or in another file.
 */
export function locatorIn(files: SourceFile[], line: number, command: string, env?: Entries): Locate {
  const [{ file, lines } = { file: "", lines: [] }] = files;
  const holds = (word: string) => (text: string) => text.includes(word) && !text.trimStart().startsWith("#");
  return (word) => {
    const own = wordFinder(lines, line)(word);
    if (command.includes(word) && lines[own - 1]?.includes(word)) return { file, line: own };
    const variable = [...(env?.values() ?? [])].find(({ data }) => String(data).includes(word));
    if (variable) return { file: variable.file, line: variable.line };
    for (const each of files) {
      const at = each.lines.slice(0, each.file === file ? line : undefined).findLastIndex(holds(word));
      if (at >= 0) return { file: each.file, line: at + 1 };
    }
    return { file, line };
  };
}

/** The lines of the here-document that a command on `line` opens, with the one that closes it. */
export function hereDocumentOf(command: string, lines: readonly string[], line: number): string[] {
  const delimiter = /<<-? ?["']?(\w+)/.exec(command)?.[1];
  if (!delimiter) return [];
  let end = line;
  while (end < lines.length && lines[end]?.trim() !== delimiter) end++;
  return lines.slice(line, end + 1);
}

/** Blank lines in front give code the line numbers that it has in its file. */
export const onLine = (line: number, code: string): string => "\n".repeat(line - 1) + code;
