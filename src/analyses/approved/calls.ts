// The tasks and scripts that an allow rule approves, and what each of them reaches.
import { remember } from "../../base/collections";
import { foldersAbove, joined } from "../../base/paths";
import type { Prose } from "../../base/prose";
import { fixedStart, probesOf } from "../../claude/command-effects";
import { PROJECT } from "../../claude/places";
import type { Config } from "../../config/types";
import { FILLER, matches, type Pattern } from "../../engine/patterns/pattern";
import { CODE_FILE } from "../../facts/scripts";
import { type Effect, type Reach, type Start, walk } from "../../reach";
import { describeCommand, type Run } from "../../reach/programs";
import { miseTaskAt } from "../../reach/tasks/mise-commands";
import { tasksNamedLikePrograms } from "../../reach/tasks/optional-tasks";
import { TASK_FILE_NAMES } from "../../reach/tasks/task-files";
import { chainTo, stepsTo } from "./targets";

/** A command line that a rule matches. */
export interface ApprovedCall {
  command: string;
  reach: Reach;
  /** Where the code runs its arguments: a call that hands it some, and the way to the line that runs them. */
  anyCommand?: { command: string; chain: Prose };
}

/** A rule, in sessions that start in `folder`. */
interface RuleAt {
  pattern: Pattern;
  folder: string;
}

/** What a repository must hold for a command to run its code: a file of tasks, one file, or `anything`. */
export type CodeSource = "anything" | "tasks" | { file: string };

/** `tox -e ` for `tox `: some runners are told their task by an option. */
function withTaskOption(start: string): string {
  const words = start.split(" ");
  const { taskOption, starts } = describeCommand(words.slice(0, -1));
  const hasOptions = words.slice(starts.at(-1)).some((word) => word.startsWith("-"));
  return taskOption && words.at(-1) === "" && !hasOptions ? `${start}${taskOption} ` : start;
}

/** It goes by the command's text alone. Most commands have none. */
export function codeSourcesOf(command: string): CodeSource[] {
  const parts = command
    .replace(/:\*$/, " *")
    .replaceAll("*", FILLER)
    .split(/[;&|]+/);
  const staysPut = !/\b(cd|pushd) /.test(command);
  const isOneFile = (path: string): boolean => /^[\w./-]+\.\w+$/.test(path) && !path.includes(FILLER);
  return parts.flatMap((part): CodeSource[] => {
    const words = part.trim().split(/\s+/);
    const described = describeCommand(words);
    const { name, runs, folders } = described;
    const namesTask = described.runsTasks || tasksNamedLikePrograms(words, described).length > 0;
    const isHere = staysPut && folders.length === 0;
    // An option may name another file of tasks, or a workspace.
    if (/^(npm|pnpm|yarn|bun|composer)\b/.test(name) || namesTask)
      return [!isHere || / -|\.|\bnx /.test(part) ? "anything" : "tasks"];
    const code = runs.filter(({ kind }) => kind !== "package");
    return code.map(({ kind, text }) => (kind === "file" && isHere && isOneFile(text) ? { file: text } : "anything"));
  });
}

/** A cheap test, which reads no file. It fails for most rules, and for none that leads to the repository's code. */
export function mayRunCode(sources: CodeSource[], folder: string, { snapshot: { entries }, links }: Config): boolean {
  const hasTasks = (above: string): boolean => TASK_FILE_NAMES.some((name) => entries.has(joined(above, name)));
  return sources.some((source) => {
    if (source === "tasks") return [folder, ...foldersAbove(folder)].some(hasTasks);
    return source === "anything" || links.size > 0 || entries.has(joined(folder, source.file));
  });
}

/** The walk has no spelling for the repository's own place, which a skill's variables stand for. */
const startOf = (command: string, folder: string): Start => ({
  command: command.replaceAll(PROJECT, "$REPOSITORY"),
  folder,
  folders: { REPOSITORY: "" },
  isExample: true,
});

export class ApprovedCalls {
  private readonly known = new Map<string, Promise<ApprovedCall[]>>();

  /** Following each task apart is costly. So it is done only if all the tasks together reach something that `matters`. */
  constructor(
    private readonly config: Config,
    private readonly matters: (reach: Reach) => boolean = () => true,
  ) {}

  /** Asking for many rules before awaiting any lets them share their reads. */
  of({ pattern, folder }: RuleAt): Promise<ApprovedCall[]> {
    return remember(this.known, `${folder}\0${pattern.key}`, async () => {
      // Where any command runs already, a task adds nothing.
      if (!mayRunCode(codeSourcesOf(pattern.sample), folder, this.config) || probesOf(pattern).runs.length > 0)
        return [];
      const lines = (await this.linesOf(pattern, folder)).filter(({ command }) => matches(pattern, command));
      const starts = lines.map(({ command, takesMore }) => startOf(takesMore ? `${command} "$@"` : command, folder));
      const reaches = await walk(this.config, starts);
      const calls = reaches.map((reach, index) => ({ command: lines[index]?.command ?? "", reach }));
      return Promise.all(calls.map((call) => this.withAnyCommand(call, { pattern, folder })));
    });
  }

  /**
   * The script or task that the call names gets the caller's arguments. One further in may get others.
   * So the call is followed again with a fixed argument, and an effect that is then gone came from the caller.
   */
  private async withAnyCommand(call: ApprovedCall, { pattern, folder }: RuleAt): Promise<ApprovedCall> {
    const command = `${call.command} ${FILLER}`;
    const effects = call.reach.effects.filter(({ kind }) => kind === "arguments");
    if (effects.length === 0 || !matches(pattern, command)) return call;
    const [fixed] = await walk(this.config, [startOf(command, folder)]);
    const wayTo = ({ kind, step }: Effect): string => [kind, ...stepsTo(step).map(({ line }) => line)].join();
    const remaining = new Set(fixed?.effects.map(wayTo));
    const isInFirst = ({ step }: Effect): boolean =>
      stepsTo(step).every((it) => it.file === step.file && it.task === step.task);
    const step = effects.find((it) => it.step.file !== undefined && (isInFirst(it) || !remaining.has(wayTo(it))))?.step;
    return step ? { ...call, anyCommand: { command, chain: chainTo(command, step, step.text) } } : call;
  }

  private async linesOf(pattern: Pattern, folder: string): Promise<{ command: string; takesMore?: boolean }[]> {
    const fixed = fixedStart(pattern);
    if (fixed === undefined) return [{ command: pattern.sample }];
    const rest = pattern.sample.slice(fixed.length + FILLER.length);
    const start = withTaskOption(fixed);
    const { runs } = describeCommand(`${start}${FILLER}`.split(" "));
    // `make test *` also admits `make test release`, but that is not its ordinary use.
    const chosen = runs.find(({ kind }) => kind === "task") ?? runs.findLast(({ kind }) => kind === "file");
    if (!chosen?.text.endsWith(FILLER)) {
      const bare = start.trimEnd() + rest;
      return [{ command: matches(pattern, bare) ? bare : pattern.sample, takesMore: chosen?.kind !== "task" }];
    }
    const typed = chosen.text.slice(0, -FILLER.length);
    const before = start.slice(0, start.length - typed.length);
    const names = await this.namesFor(chosen.kind, before, typed, folder);
    return names.map((name) => ({ command: before + name + rest, takesMore: chosen.kind === "file" }));
  }

  /** The tasks or files whose names start with `typed`. */
  private async namesFor(kind: Run["kind"], before: string, typed: string, folder: string): Promise<string[]> {
    if (kind === "task") {
      const [all] = await walk(this.config, [startOf(`${before}"$@"`, folder)]);
      if (!all || !this.matters(all)) return [];
      const names = all.files.flatMap(({ task, step, path }) => {
        const includes = stepsTo(step).map(({ prefix }) => prefix);
        if (includes.includes(undefined)) return [];
        // A pattern rule of make, such as `deploy-%`, takes any word.
        return task ? includes.join("") + task.name.replace("%", FILLER) : miseTaskAt(path);
      });
      return [...new Set(names)].filter((name) => name.startsWith(typed) && /^[\w:./-]+$/.test(name));
    }
    const path = typed.startsWith(PROJECT)
      ? typed.slice(PROJECT.length + 1)
      : (folder && `${folder}/`) + typed.replace(/^\.\//, "");
    const paths = [...this.config.snapshot.entries.keys()].filter((each) => each.startsWith(path));
    return paths.filter(isScript).map((each) => typed + each.slice(path.length));
  }
}

const isScript = (path: string): boolean =>
  /^[\w./-]+$/.test(path) && (CODE_FILE.test(path) || !/\.[^/]+$/.test(path.replace(/.*\/\.?/, "")));
