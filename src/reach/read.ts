// Reads code in any language into actions. Equal code is read once, whichever snapshot holds it.
import { Failure, whyUnreadable } from "../base/failure";
import { LIMITS } from "../base/limits";
import { type Prose, say } from "../base/prose";
import type { Context, Reading, TaskFormat } from "./actions";
import { rememberUpTo } from "./cache";
import { readCode } from "./code/read";
import { mentionsIn, targetsSpelledIn } from "./mentions";
import { readShellLazily } from "./shell/read";
import { scopesOf } from "./syntax/parse";
import { readJsonTasks, readMain } from "./tasks/json";
import { readJustfile } from "./tasks/just";
import { readMakefile } from "./tasks/make";
import { readMise } from "./tasks/mise";
import { readNpmrc } from "./tasks/npmrc";
import { readPythonTasks } from "./tasks/python";
import { readRakefile } from "./tasks/rake";
import { readTaskfile } from "./tasks/taskfile";
import type { IncludedFiles, TaskFile } from "./tasks/tasks";
import { readBunfig, readTomlTasks } from "./tasks/toml";
import { readTox, readToxToml } from "./tasks/tox";
import { readPnpmWorkspace } from "./tasks/yaml";
import type { Language } from "./types";
import { ARGUMENTS, UNKNOWN } from "./values";

const MOST_KEPT = 20_000;
const readings = new Map<string, Promise<Reading>>();
const taskFiles = new Map<string, TaskFile | Prose>();

/** `id` stands for `code`. */
export async function readingOf(
  language: Language | "other",
  code: string,
  context: Context,
  id = code,
): Promise<Reading> {
  // Many hooks may start one script, each with its own arguments. Most often those only pick a branch.
  const general =
    language === "shell" ? undefined : await readOnce(language, code, { ...context, args: [ARGUMENTS] }, id);
  return general?.usesArguments === false ? general : readOnce(language, code, context, id);
}

const readOnce = (language: Language | "other", code: string, context: Context, id: string): Promise<Reading> =>
  rememberUpTo(MOST_KEPT, readings, JSON.stringify([language, id, context]), async () => {
    const reading = await parsed(language, code, context).catch(
      (error): Reading => ({
        actions: [{ type: "unparsed", reason: whyUnreadable(error), line: 1, text: "" }],
        usesArguments: error instanceof RangeError,
      }),
    );
    const { actions, usesArguments } = reading;
    if (!actions.some(({ type }) => type === "unparsed")) return reading;
    // A Rakefile's commands count task by task.
    const targets = context.self?.endsWith("/Rakefile") ? [] : targetsSpelledIn(code, context);
    return { actions: [...actions, ...mentionsIn(code, context), ...targets], usesArguments };
  });

async function parsed(language: Language | "other", code: string, context: Context): Promise<Reading> {
  if (language === "other") throw new Failure(say`only shell, JavaScript, TypeScript and Python are parsed`);
  if (code.length > LIMITS.codeLength) throw new Failure(say`it is longer than ${LIMITS.codeLength} characters`);
  if (language === "shell")
    return { actions: readShellLazily(code.replaceAll("\r\n", "\n"), context), usesArguments: true };
  // A shell may have pasted a value into the code.
  const text = code.replace(UNKNOWN, "_unknown_");
  return readCode(await scopesOf(language, context.self ?? "", text), language, text, context);
}

function readTasks(format: TaskFormat, text: string, included: IncludedFiles): TaskFile {
  switch (format) {
    case "package":
    case "deno":
    case "composer":
    case "nx":
      return readJsonTasks(text);
    case "package main":
      return readMain(text);
    case "pnpm workspace":
      return readPnpmWorkspace(text);
    case "make":
      return readMakefile(text, included);
    case "just":
      return readJustfile(text, included);
    case "taskfile":
      return readTaskfile(text);
    case "mise":
      return readMise(text);
    case "tox":
      return readTox(text);
    case "tox toml":
      return readToxToml(text);
    case "nox":
    case "invoke":
      return readPythonTasks(text, format);
    case "rake":
      return readRakefile(text);
    case "npmrc":
      return readNpmrc(text);
    case "bunfig":
      return readBunfig(text);
    default:
      return readTomlTasks(format, text);
  }
}

/** The tasks, or why they cannot be read. `id` stands for the text and the included files. */
export const tasksIn = (format: TaskFormat, text: string, id: string, included: IncludedFiles): TaskFile | Prose =>
  rememberUpTo(MOST_KEPT, taskFiles, `${format} ${id}`, () => {
    try {
      return readTasks(format, text, included);
    } catch (error) {
      return whyUnreadable(error);
    }
  });
