// What a file is, by its name and a glance at its text.
import { nameOf } from "../../base/paths";
import { decoded, withoutBom } from "../../base/text";
import { FORMATS, type Format, SHEBANGS } from "../../facts/launches/files";
import { ACTION_FILE, WORKFLOW_FILE } from "../../facts/launches/mentions";
import type { Snapshot } from "../../source/snapshot";

/** By the file's name, or else by its first line. */
export function formatOf(path: string, text = ""): Format | undefined {
  const name = nameOf(path);
  return (FORMATS.find(([names]) => names.test(name)) ?? SHEBANGS.find(([start]) => start.test(text)))?.[1];
}

/** A file with an unknown ending is read line by line. One with no ending is a shell's, as it is to the system. */
export const readerFor = (path: string, text: string): Format =>
  formatOf(path, text) ?? (/\.\w+$/.test(path) ? "text" : "shell");

export const isCode = (format: Format): format is "javascript" | "python" =>
  format === "javascript" || format === "python";

export const holdsShell = (format: Format): boolean => /^(shell|recipes|dockerfile|data|plist)$/.test(format);

export const isSource = (path: string): boolean => /\.([cm]?[jt]sx?|py)$/.test(path);

export const hasSteps = (path: string): boolean => WORKFLOW_FILE.test(path) || ACTION_FILE.test(path);

/** The modules that source code seems to import, found without parsing it. One in a comment counts too. */
export function importsIn(text: string, isPython: boolean): string[] {
  const pattern = isPython
    ? /\b(?:from|import) +((?:[\w.]+, *)*[\w.]+)/g
    : /\b(?:from|import|require)[\s(]{0,40}(?:\/\*.{0,100}?\*\/\s*)?["'`]([^"'`\n]*)/g;
  return [...text.matchAll(pattern)].flatMap(([, names = ""]) => names.split(/, */));
}

/** PowerShell may save a script as UTF-16. */
export async function textsOf(snapshot: Snapshot, paths: string[]): Promise<Map<string, string>> {
  return new Map(Array.from(await snapshot.bytes(paths), ([path, content]) => [path, withoutBom(decoded(content))]));
}
