import type { Prose } from "../base/prose";
import type { TaskFormat } from "./actions";

/** A command line to follow. */
export interface Start {
  /** A line for a shell, or a program and its arguments. */
  command: string | readonly string[];
  /** It stands for all that a rule matches, so its arguments may be others. */
  isExample?: boolean;
  /** Where the session starts. "" is the repository's root. */
  folder: string;
  /** Variables that name a folder of the repository, such as `CLAUDE_PLUGIN_ROOT`. */
  folders?: Readonly<Record<string, string>>;
  /** For a session in somebody else's project: the repository's file that is installed at a path, if one is. */
  installedFrom?: (path: string) => string | undefined;
}

/** One link of a chain. The first link is in the command line itself, and has no `file` and no `from`. */
export interface Step {
  file?: string;
  /** The task of `file` that holds it. */
  task?: string;
  line: number;
  /** The command, import or call, as written. */
  text: string;
  /** If it only includes or lists another file of tasks: what the names of those tasks then start with. */
  prefix?: string;
  from?: Step;
}

export type Language = "shell" | "javascript" | "python";

/** A file, or one task of a file, that a command line depends on. */
export interface Reached {
  /** With links resolved. For a file in a submodule, the submodule. */
  path: string;
  /**
   * - tasks: a file of tasks in a format that is not read, such as `.pre-commit-config.yaml`.
   * - project: a source of a project that is built and run, as by `cargo run`. It is not read either.
   */
  role: "code" | "task" | "tasks" | "project" | "data";
  /** Absent for data, and for code in a language that is not parsed. */
  language?: Language;
  /**
   * `text` is as written. `expanded` has its variables worked out, and so may hold a secret that no report could mask.
   * `plain` has only those filled in that are plain text.
   */
  task?: { name: string; line: number; text: string; plain: string; expanded: string };
  /** For a task: the format of its file, and the files that are read in with it, any of which may set its variables. */
  format?: TaskFormat;
  included?: string[];
  step: Step;
  /** It is found only while the shell stays in the folder where the session started. */
  isRelative: boolean;
  /** It is started as a program, which takes the executable bit. */
  isExecuted: boolean;
  /** The code only tests whether it exists. */
  isOnlyTested?: boolean;
  /** It was read, and leads to the same whatever arguments it is given. */
  ignoresArguments?: boolean;
}

export interface Command {
  /** Variables are filled in where their value is known. Show `step.text`, in which a secret keeps its name. */
  words: string[];
  step: Step;
}

export interface Effect {
  kind:
    | "network"
    | "host" // `detail` is its name
    | "evaluates" // text, or a program or script whose name is computed
    | "arguments" // it runs its own arguments
    | "program" // `detail` is a program that is not known to be harmless
    | "package" // `detail` is an imported package that is not known to be harmless
    | "target" // `detail` names an approval target
    | "configures" // `detail` is a file that it writes, and that sets up Claude Code, git or the shell
    | "removes" // `detail` is a committed script, or a folder of them, that it deletes, moves or makes not executable
    | "alters" // `detail` is one of `changes` that a guard reaches. The walk knows no guards, so its caller adds these
    | "discards" // `detail` is a command that throws away files or edits wholesale, such as `git clean`
    | "exports" // through `CLAUDE_ENV_FILE`. `detail` is the assignment, or empty if what it writes is not known
    | "approves"
    | "refuses" // by status 2, a computed status or a printed decision
    | "fails"; // by status 1, which blocks nothing
  /** Tells two effects of one kind apart. */
  detail: string;
  /** `detail` may be no name: it is the variable that holds an address, or a word that reads as prose. */
  isUnnamed?: boolean;
  /** The program that evaluates the text, as an agent does a prompt. */
  givenTo?: string;
  step: Step;
  /** No condition stands before it, apart from those that exit early. */
  isUnconditional?: boolean;
}

/** Code that the walk could not see into. */
export interface Gap {
  kind: "unparsed" | "limit";
  /** Absent for the command line itself. */
  file?: string;
  reason: Prose;
  step: Step;
}

/** All that one command line leads to. Lists are in order of distance, so the first chain is a shortest one. */
export interface Reach {
  files: Reached[];
  /** Scripts that it starts by a path in the repository, where there is no such file. */
  missing: { path: string; step: Step }[];
  /** The committed files that it overwrites or deletes. */
  changes: ReadonlyMap<string, Step>;
  commands: Command[];
  effects: Effect[];
  /** The packages that its JavaScript imports, each with the first import. */
  packages: ReadonlyMap<string, Step>;
  /** The environment variables that it reads. */
  variables: Set<string>;
  gaps: Gap[];
  /** Whether the output or status of a program, package or server may become the command's own. It parses, so ask late. */
  passesOn(): boolean;
}
