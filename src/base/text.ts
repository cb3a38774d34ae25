export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, "");

export function newlinesIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The text with whole lines replaced, by number. An empty text deletes its line. Line ends stay as they were saved. */
export function withLines(text: string, edits: ReadonlyMap<number, string>): string {
  const lines = text.split(/(?<=\n)/);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  for (const [number, edited] of edits) {
    const [, mark = "", end = ""] = /^(\uFEFF?).*?(\r?\n|)$/s.exec(lines[number - 1] ?? "") ?? [];
    lines[number - 1] = edited === "" ? mark : mark + edited.replaceAll("\n", newline) + end;
  }
  return lines.join("");
}

/** Windows PowerShell 5 saves UTF-16LE with a byte order mark, and Claude Code reads settings that are saved so. */
export const encodingOf = (content: Buffer): BufferEncoding =>
  content[0] === 0xff && content[1] === 0xfe ? "utf16le" : "utf8";

export const decoded = (content: Buffer): string => content.toString(encodingOf(content));

/** The line, from 1, that holds the character at `offset`. */
export const lineAt = (text: string, offset: number): number => newlinesIn(text.slice(0, offset)) + 1;

export const shellQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** An escaped character or a string in quotes, as a shell reads them. */
export const SHELL_QUOTED = /\\.|"(?:[^"\\]|\\.)*"|'[^']*'/gs;

/** The quote that the start of a command leaves open. One in a comment opens nothing. */
export const openQuoteIn = (start: string): string | undefined =>
  /["']/.exec(start.replace(SHELL_QUOTED, "_").replace(/\s#.*/g, ""))?.[0];

/** A path as one word of a command, quoted only if it must be. */
export const shellPath = (path: string): string => (/^[\w~./-]+$/.test(path) ? path : shellQuoted(path));

/** `NAME`, for `NAME=value`. */
export const assignedName = (assignment: string): string => assignment.replace(/=.*/s, "");
