import { shellQuoted } from "../../base/text";
import type { Language } from "../types";

export interface Task {
  name: string;
  line: number;
  /** What it runs. Each piece starts in a shell of its own, with the runner's variables filled in. */
  code: {
    line: number;
    text: string;
    /** Where it differs. Only this may be shown: a secret is masked by its variable's name. */
    written?: string;
    language?: Language | "other";
  }[];
  /** The tasks that run with it. */
  needs: string[];
  /** Where it runs, if not beside its file. */
  folder?: string;
  /** For a task of a file that a Makefile includes: that file, and the line of the Makefile that leads to it. */
  origin?: { path: string; line: number };
  /** The words that the caller adds to its code. */
  args?: string;
}

export interface TaskFile {
  /** A package's name. */
  name?: string;
  tasks: Task[];
  /** The task that runs when none is named. */
  first?: string;
  /** Globs for the folders of its workspaces. */
  workspaces?: { glob: string; line: number }[];
  /** The files whose text becomes part of this one, as with make's `include`. */
  readsIn?: string[];
  /** Other files of tasks, and what the names of theirs start with. */
  includes: { path: string; prefix: string; line: number }[];
}

/** The files that each entry of `readsIn` stands for. */
export type IncludedFiles = ReadonlyMap<string, { path: string; text: string }[]>;

/** The name of the task that holds what a file runs as it is read, whichever task is asked for. */
export const ON_LOAD = "(variables)";

export const onLoad = (code: Task["code"]): Task[] =>
  code[0] ? [{ name: ON_LOAD, line: code[0].line, code, needs: [] }] : [];

/** A setting runs nothing itself. As a command that does nothing, an edit to it is still seen. */
export const setting = (line: number, written: string): Task["code"][number] => ({
  line,
  text: `: ${shellQuoted(written)}`,
  written,
});

/** The name of the task that stands for the `main` of a package. */
export const MAIN = "(main)";

export const optionsName = (task: string): string => `${task} (options)`;

/** The reverse of `optionsName`. */
export const ownerOfOptions = (name: string): string | undefined => /^(.*) \(options\)$/.exec(name)?.[1];

/** What decides whether a task runs, and whether its failure counts. It is reached along with the task. */
export const optionsOf = (task: string, code: Task["code"]): Task[] =>
  code[0] ? [{ name: optionsName(task), line: code[0].line, code, needs: [] }] : [];

/** Lines, each joined with those that a backslash continues it on. */
export function logicalLines(text: string): { line: number; text: string }[] {
  let next = 1;
  return text
    .replaceAll("\r\n", "\n")
    .split(/(?<!\\)\n/)
    .map((joined) => {
      const pieces = joined.split("\\\n");
      next += pieces.length;
      return { line: next - pieces.length, text: pieces.join(" ") };
    });
}
