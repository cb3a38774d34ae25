// What a reader finds in one piece of code. The strings are values (see values.ts), and no file has been looked up yet.
import type { Prose } from "../base/prose";
import { isMarker } from "../facts/scripts";
import type { Inherited } from "./tasks/tasks";
import type { Effect, Language } from "./types";

/** What a piece of code starts with. */
export interface Context {
  /** Its own path. */
  self?: string;
  /** Where it may stand, likeliest first. */
  folders: readonly string[];
  args: readonly string[];
  /** The first argument is written out in the command line, so it can be nothing else. */
  isFirstArgumentFixed?: boolean;
  /** The variables that are known to hold a path. */
  variables: Readonly<Record<string, readonly string[]>>;
}

export type TaskFormat =
  | "package"
  | "package main"
  | "pnpm workspace"
  | "deno"
  | "composer"
  | "make"
  | "just"
  | "taskfile"
  | "mise"
  | "poe"
  | "pdm"
  | "hatch"
  | "pixi"
  | "pipenv"
  | "cargo"
  | "nx"
  | "tox"
  | "tox toml"
  | "nox"
  | "invoke"
  | "rake"
  | "npmrc"
  | "bunfig";

export interface RunCommand {
  type: "command";
  words: string[];
  context: Context;
  /** Its standard input, unless that is the caller's own. */
  input?: { text: string } | { file: string };
}

export interface RunScript {
  type: "script";
  paths: string[];
  language?: Language | "other";
  context: Context;
  otherwise?: Operation[];
  /** The name under which code imports it. */
  importedAs?: string;
}

export interface RunTask {
  type: "task";
  format: TaskFormat;
  paths: string[];
  name?: string;
  /** It runs in the workspaces that the file lists too, as the scripts of an install do. */
  withWorkspaces?: boolean;
  /** Another task asks for it, and not a command line. */
  isFromTask?: boolean;
  inherited?: Inherited;
  /** Paths that do not count, though `paths` fits them. */
  except?: string[];
  context: Context;
  otherwise?: Operation[];
}

export interface FileChange {
  type: "change";
  /** To disable a file is to take away its executable bit. */
  how: "writes" | "deletes" | "disables";
  paths: string[];
  /** Of a folder, it takes only the files that one of these globs names. */
  names?: string[];
  context: Context;
}

/** A name that a manifest in or above `folder` may give to a file of the project. */
export interface Alias {
  type: "alias";
  kind: "module" | "program";
  name: string;
  folder: string;
  context: Context;
}

type EffectOperation = { type: "effect"; detail?: string } & Pick<Effect, "kind" | "isUnnamed" | "givenTo">;

/** In `paths`, the first that exists is the one. */
type BareOperation =
  | RunCommand
  | RunScript
  | { type: "executable"; path: string; context: Context; otherwise: Operation[] }
  | { type: "inline"; language: Language; code: string; context: Context }
  | RunTask
  | { type: "workspaces"; format: "package" | "nx"; filters: string[]; name: string; context: Context }
  | { type: "data" | "tasks"; paths: string[]; context: Context; isOnlyTested?: boolean }
  | FileChange
  | Alias
  | { type: "project"; folder: string; files: RegExp; context: Context }
  | { type: "function"; name: string; call: (args: readonly string[]) => Action[] }
  /** The variables in capitals that a shell script leaves set, with each known value. */
  | { type: "sets"; variables: [name: string, value: string][] }
  /** The functions that their own file never calls. */
  | { type: "uncalled"; read: () => Action[] }
  | EffectOperation
  /** A string in the code, which may be an address or a hook's answer. */
  | { type: "string"; value: string }
  | { type: "variable"; name: string }
  /** JavaScript imports a package of this name. */
  | { type: "package"; name: string }
  /** It may print what other code gave it, or lets other code print or exit for it. */
  | { type: "passes on" }
  | { type: "unparsed"; reason: Prose };

/** `isCaptured`: what it starts or loads can only hand a result to the code, and neither prints nor exits for it. */
export type Operation = BareOperation & { isCaptured?: boolean };

export type Action = Operation & { line: number; text: string; isConditional?: boolean };

export interface Reading {
  actions: Action[];
  /** If false, the actions are the same for any other arguments. */
  usesArguments: boolean;
  /** The calls whose command other files may have a part in, by their place among all calls. */
  computedCommands?: { at: number[]; context: Context };
}

export type OperationOf<T extends Operation["type"]> = Extract<Operation, { type: T }>;

export const effect = (kind: Effect["kind"], detail?: string): EffectOperation => ({ type: "effect", kind, detail });

export const captured = (operation: Operation): Operation => ({ ...operation, isCaptured: true });

/** Code tests whether the file exists. With a shell's `-s`, its text counts too. */
export const testOf = (path: string, context: Context, operator = "-e"): Operation[] =>
  /^-[efs]$/.test(operator) && isMarker(path)
    ? [{ type: "data", paths: [path], context, isOnlyTested: operator !== "-s" }]
    : [];
