// Which tasks a runner's command starts.
import { type Context, effect, type Operation, type TaskFormat } from "../actions";
import type { CommandEffects } from "../programs";
import { globValue, shown } from "../values";
import { miseOperations } from "./mise-commands";
import { nearestTask, TASK_FILES } from "./task-files";

const FORMATS = new Map<string, TaskFormat>([
  ["make", "make"],
  ["gmake", "make"],
  ["just", "just"],
  ["task", "taskfile"],
  ["poe", "poe"],
  ["deno", "deno"],
  ["composer", "composer"],
]);

/** Runners whose tasks are a program, or are in a format that is not read. */
const OTHER_FILES = new Map([
  ["rake", ["Rakefile"]],
  ["invoke", ["tasks.py"]],
  ["nox", ["noxfile.py"]],
  ["tox", ["tox.ini"]],
  ["mask", ["maskfile.md"]],
  ["lefthook", ["lefthook.yml", ".lefthook.yml"]],
  ["pre-commit", [".pre-commit-config.yaml"]],
  ["prek", [".pre-commit-config.yaml"]],
]);

/** The scripts behind a package manager's own commands. Each brings its `pre` and `post` script. */
function lifecycleOf(manager: string, command: string | undefined, args: string[]): string[] {
  if (/^(test|t|tst)$/.test(command ?? "")) return manager === "bun" ? [] : ["test"];
  if (/^(start|stop|restart)$/.test(command ?? "")) return [command ?? ""];
  if (args.includes("--ignore-scripts")) return [];
  if (command === "version" && args.length > 1) return ["version"];
  if (command === "publish" || command === "pack") return ["prepublishOnly", "pack", "prepare", command];
  const installs = command === undefined ? manager === "yarn" : /^(install|i|ci|clean-install)$/.test(command);
  return installs ? ["install", "prepublish", "prepare"] : [];
}

export const valuesAfter = (args: string[], option: RegExp): string[] =>
  args.flatMap((arg, index) => {
    const [name = "", value] = arg.split(/=(.*)/s);
    return option.test(name) ? (value ?? args[index + 1] ?? []) : [];
  });

export function taskOperations(words: string[], described: CommandEffects, context: Context): Operation[] {
  const [runner = "", subcommand] = described.name.split(" ");
  const args = words.slice((described.starts.at(-1) ?? 0) + 1);
  const operands = described.operands.map(({ text }) => text);
  const [first] = described.runs.filter(({ kind }) => kind === "task");
  const rest = first ? words.slice(first.at + 1).filter((arg) => arg !== "--") : [];
  const unlisted = (name = ""): Operation[] => [effect("program", shown(`${described.name} ${name}`).trim())];
  const task = (format: TaskFormat, name?: string, given: string[] = [], otherwise = unlisted(name)): Operation => {
    const { option } = TASK_FILES[format];
    const [file] = option ? valuesAfter(args, option) : [];
    return { ...nearestTask(format, name, { ...context, args: given }), ...(file && { paths: [file] }), otherwise };
  };
  const inWorkspaces = (name: string, filters: string[] = []): Operation => ({
    type: "workspaces",
    filters,
    name,
    context,
  });

  if (/^--(version|help)$/.test(args[0] ?? "")) return [];
  const format = FORMATS.get(runner);
  // `composer test` is a script, and `composer install` brings those of its events.
  if (format === "composer" && !first) {
    const [name = ""] = subcommand ? [subcommand] : operands;
    const events = /^(install|update)$/.test(name)
      ? [`pre-${name}-cmd`, `post-${name}-cmd`, "post-autoload-dump"]
      : [name];
    return [
      ...events.map((event) => task(format, event, [], [])),
      ...(described.isHarmless ? [] : [effect("program", described.name)]),
    ];
  }
  if (format === "deno" || format === "composer" || format === "poe")
    return first ? [task(format, first.text, rest)] : [];
  if (format) {
    const [name, ...others] = operands.filter((operand) => !/=|^\d+$/.test(operand));
    // The words after a recipe of `just` are its arguments, or further recipes.
    return [task(format, name), ...others.map((other) => task(format, other, [], format === "just" ? [] : undefined))];
  }
  if (runner === "mise") return miseOperations(described, rest, context);
  const paths = OTHER_FILES.get(runner);
  if (paths) {
    const file: Operation = /^(rake|invoke|nox)$/.test(runner)
      ? { type: "script", paths, context, otherwise: [] }
      : { type: "tasks", paths, context };
    return [file, ...(described.only === "checks" ? [] : unlisted(operands[0]))];
  }
  if (/^(run-s|run-p|npm-run-all2?)$/.test(runner)) return operands.map((name) => task("package", globValue(name)));
  if (runner === "concurrently")
    return args.flatMap((arg) => {
      const [, name] = /^(?:p?npm|yarn|bun):(\S+)/.exec(arg) ?? [];
      return name ? task("package", globValue(name)) : [];
    });
  if (/^(turbo|lerna|nx)$/.test(runner)) return operands.map((name) => inWorkspaces(name.replace(/^.*#/, "")));
  if (runner === "node") return valuesAfter(args, /^--run$/).map((name) => task("package", name));
  if (!/^(npm|pnpm|yarn|bun)$/.test(runner)) return [];

  if (runner === "yarn" && operands[0] === "workspace") {
    const [filter = "", name = ""] = args.slice(args.indexOf("workspace") + 1).filter((arg) => arg !== "run");
    return [inWorkspaces(name, [filter])];
  }
  const filters = valuesAfter(args, runner === "pnpm" ? /^(--filter|-F)$/ : /^(-w|--workspace|--filter)$/);
  const isRecursive = filters.length > 0 || args.some((arg) => /^(-r|--recursive|--workspaces|-ws)$/.test(arg));
  const own = subcommand === "run" ? [] : lifecycleOf(runner, subcommand ?? operands[0], args);
  if (own.length > 0)
    return own.map((name) => (isRecursive ? inWorkspaces(name, filters) : task("package", name, [], [])));
  if (!first) return [];
  if (isRecursive) return [inWorkspaces(first.text, filters)];
  const isFile = runner === "bun" && /[./]/.test(first.text);
  const command: Operation = { type: "command", words: [...(isFile ? ["node"] : []), first.text, ...rest], context };
  return [isFile ? command : task("package", first.text, rest, first.fallsBack ? [command] : undefined)];
}
