// What a task runs once it is called, and where.
import { rememberPair } from "../../base/collections";
import { parentOf } from "../../base/paths";
import type { Context, RunTask } from "../actions";
import type { Language, Reached } from "../types";
import { CURRENT, inRepository, joinedTo, shown } from "../values";
import { withVariables } from "./evaluator";
import type { Body, Scope, Task } from "./tasks";

export interface Called {
  task: Task;
  scope: Scope;
  body: Body;
  summary: Reached["task"];
}

export const keyOfScope = ({ inherited, ...own }: Partial<Scope>): string =>
  JSON.stringify([own.name, own.args, own.beside, inherited && { ...inherited, variables: [...inherited.variables] }]);

const plainBody = ({ code, needs, folder }: Task): Body => ({
  code,
  calls: needs.map((name) => ({ name, args: [] })),
  folder,
});

const bodies = new WeakMap<Task, Map<string, Body>>();

function bodyOf(task: Task, scope: Scope): Body {
  const { bodyFor, variables = new Map() } = task;
  if (bodyFor) return rememberPair(bodies, task, keyOfScope(scope), () => bodyFor(scope));
  const code = task.code.map(({ text, written = text, ...rest }) => ({
    ...rest,
    written,
    text: withVariables(text, variables, (name) => variables.get(name)),
  }));
  return plainBody({ ...task, code });
}

const linesOf = ({ code, calls, folder }: Body): string =>
  [
    ...(folder ? [`cd ${folder}`] : []),
    ...calls.map(({ name, args }) => `(${[name, ...args].join(" ")})`),
    ...code.map(({ text }) => text),
  ]
    .map(shown)
    .join("\n");

export const plainTextOf = (task: Task): string => linesOf(plainBody(task));

/** The same for every caller. */
function summaryOf(task: Task, scope: Scope): Reached["task"] {
  const code = task.code.map(({ line, text, written = text }) => ({ line, text: written }));
  return {
    name: task.name,
    line: task.line,
    text: plainTextOf({ ...task, code, folder: undefined }),
    plain: plainTextOf(task),
    expanded: linesOf(bodyOf(task, { ...scope, name: task.name, args: [] })),
  };
}

export const calledIn = (task: Task, scope: Scope): Called => ({
  task,
  scope,
  body: bodyOf(task, scope),
  summary: summaryOf(task, scope),
});

/** The tasks of `.config/mise.toml` and `tasks/__init__.py` run in the folder above. */
const OWN_FOLDER = /(^|\/)((\.config(\/mise)?|\.?mise)\/[\w.]+\.toml|tasks\/__init__\.py)$/;

/** Each piece of a task of the file at `path`. `text` is how it is written, where that differs from `code`. */
export function codeOfTask(
  { scope: { args, inherited }, body }: Called,
  { format, context }: RunTask,
  path: string,
): { language: Language | "other"; code: string; context: Context; line: number; text?: string }[] {
  const beside = inRepository(OWN_FOLDER.test(path) ? path.replace(OWN_FOLDER, "") : parentOf(path));
  // An included Makefile runs where the first one does, and a target of Nx where Nx does.
  const homes = format === "make" || format === "nx" ? context.folders : [inherited?.folder ?? beside];
  const inner = { ...context, args, folders: homes.map((home) => (body.folder ? joinedTo(home, body.folder) : home)) };
  // A package manager adds the remaining words to the script's command line.
  const added = format === "package" || format === "deno" ? args.map((arg) => ` '${arg.replaceAll("'", "")}'`) : [];
  return body.code.map(({ line, text, written = text, language = "shell" }) => ({
    language,
    // `$(CURDIR)` follows `make -C`.
    code: (format === "make" ? text.replaceAll(CURRENT, homes[0] ?? CURRENT) : text) + added.join(""),
    context: inner,
    line,
    text: written === text ? undefined : written,
  }));
}
