// A command that may start tasks, and the operations that it can lead to.
import { type Context, effect, type Operation, type RunTask, type TaskFormat } from "../actions";
import type { CommandEffects, Run } from "../programs";
import { shown } from "../values";
import { nearestTask, TASK_FILES } from "./task-files";

export const valuesAfter = (args: string[], option: RegExp): string[] =>
  args.flatMap((arg, index) => {
    const [name = "", value] = arg.split(/=(.*)/s);
    return option.test(name) ? (value ?? args[index + 1] ?? []) : [];
  });

export class TaskCall {
  readonly runner: string;
  readonly subcommand: string | undefined;
  readonly args: string[];
  readonly operands: string[];
  /** The words that name tasks. */
  readonly named: Run[];
  /** The words after the first of those. */
  readonly rest: string[];

  constructor(
    words: string[],
    readonly described: CommandEffects,
    readonly context: Context,
  ) {
    [this.runner = "", this.subcommand] = described.name.split(" ");
    this.args = words.slice((described.starts.at(-1) ?? 0) + 1);
    this.operands = described.operands.map(({ text }) => text);
    this.named = described.runs.filter(({ kind }) => kind === "task");
    this.rest = this.named[0] ? words.slice(this.named[0].at + 1).filter((arg) => arg !== "--") : [];
  }

  /** A task that no file lists counts as an unknown program. */
  unlisted(name = ""): Operation[] {
    return [effect("program", shown(`${this.described.name} ${name}`).trim())];
  }

  task(format: TaskFormat, name?: string, args: string[] = [], otherwise = this.unlisted(name)): RunTask {
    const { option } = TASK_FILES[format];
    const [file] = option ? valuesAfter(this.args, option) : [];
    return { ...nearestTask(format, name, { ...this.context, args }), ...(file && { paths: [file] }), otherwise };
  }

  inWorkspaces(name: string, filters: string[] = [], format: "package" | "nx" = "package"): Operation {
    return { type: "workspaces", format, filters, name, context: this.context };
  }
}
