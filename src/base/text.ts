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
