import { shellQuoted } from "../../base/text";
import type { Language } from "../types";

/** Code that starts in a shell of its own. */
export interface Piece {
  line: number;
  /** With the runner's variables filled in. */
  text: string;
  /** Where it differs. Only this may be shown: a secret is masked by its variable's name. */
  written?: string;
  language?: Language | "other";
}

export interface Call {
  name: string;
  args: readonly string[];
}

/** What a task does when it is called. */
export interface Body {
  code: Piece[];
  calls: Call[];
  /** Where it runs, if not beside its file. */
  folder?: string;
}

/** What a file of tasks is given by the one that includes it. */
export interface Inherited {
  /** The file that the runner started with. */
  root: string;
  /** Where its tasks run, if not beside it. */
  folder?: string;
  variables: ReadonlyMap<string, readonly string[]>;
}

/** What a task depends on, apart from its file. */
export interface Scope {
  /** The name that it is called by, which a pattern such as `deploy-%` leaves open. */
  name?: string;
  args: readonly string[];
  /** The folder of its file. */
  beside: string;
  inherited?: Inherited;
}

export interface Task {
  name: string;
  line: number;
  /** With only the variables that are plain text filled in. Released ids hold this, `needs` and `folder`. */
  code: Piece[];
  /** The tasks that run with it. */
  needs: string[];
  folder?: string;
  /** What the runner adds to its environment. */
  variables?: ReadonlyMap<string, string>;
  /** Absent if the fields above tell it all. It throws a `RangeError` at a limit. */
  bodyFor?: (scope: Scope) => Body;
  /** Only another task can start it. */
  isInternal?: boolean;
  /** For a task of a file in `readsIn`: that file, and the line of the first file that leads to it. */
  origin?: { path: string; line: number };
}

/** Another file of tasks. The first of `paths` that exists is the one. */
export interface Include extends Partial<Omit<Inherited, "root">> {
  paths: string[];
  /** What the names of its tasks start with. */
  prefix: string;
  line: number;
  isInternal?: boolean;
}

export interface TaskFile {
  /** A package's name. */
  name?: string;
  tasks: Task[];
  /** The task that runs when none is named. */
  first?: string;
  /** Globs for the folders of its workspaces. */
  workspaces?: { glob: string; line: number }[];
  /** The files whose text becomes part of this one, as with make's `include` and just's `import`. */
  readsIn?: string[];
  includes?: (scope: Scope) => Include[];
}

/** The files that each entry of `readsIn` stands for. */
export type IncludedFiles = ReadonlyMap<string, { path: string; text: string }[]>;

/** The name of the task that holds what a file runs as it is read, whichever task is asked for. */
export const ON_LOAD = "(variables)";

const taskUnlessEmpty = (name: string, code: Piece[]): Task[] =>
  code[0] ? [{ name, line: code[0].line, code, needs: [] }] : [];

export const onLoad = (code: Piece[]): Task[] => taskUnlessEmpty(ON_LOAD, code);

/** A setting runs nothing itself. As a command that does nothing, an edit to it is still seen. */
export const setting = (line: number, written: string): Piece => ({
  line,
  text: `: ${shellQuoted(written)}`,
  written,
});

/** The name of the tasks that stand for a tag of nox, or a label of tox. */
export const asTag = (tag: string): string => `(tag ${tag})`;

export const aliasOf = (target: string, name: string, line: number): Task => ({
  name,
  line,
  code: [],
  needs: [target],
  bodyFor: ({ args }) => ({ code: [], calls: [{ name: target, args }] }),
});

/** The name of the task that stands for the `main` of a package. */
export const MAIN = "(main)";

export const optionsName = (task: string): string => `${task} (options)`;

/** The reverse of `optionsName`. */
export const ownerOfOptions = (name: string): string | undefined => /^(.*) \(options\)$/.exec(name)?.[1];

/** What decides whether a task runs, and whether its failure counts. It is reached along with the task. */
export const optionsOf = (task: string, code: Piece[]): Task[] => taskUnlessEmpty(optionsName(task), code);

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
