// Which task a command starts, and the file that defines it.
import { type Context, effect, type Operation, type TaskFormat } from "../actions";
import type { CommandEffects } from "../programs";
import { isKnown, shown, unknown } from "../values";
import { ON_LOAD } from "./tasks";

/** Each runner's files, in the order in which it looks for them, and its options that name another. */
const TASK_FILES: Readonly<Record<TaskFormat, { names: string[]; option?: RegExp }>> = {
  package: { names: ["package.json"] },
  deno: { names: ["deno.json", "deno.jsonc", "package.json"] },
  composer: { names: ["composer.json"] },
  make: { names: ["GNUmakefile", "makefile", "Makefile"], option: /^(-f|--file|--makefile)$/ },
  just: { names: ["justfile", "Justfile", ".justfile"], option: /^(-f|--justfile)$/ },
  taskfile: { names: ["Taskfile.yml", "Taskfile.yaml", "taskfile.yml"], option: /^(-t|--taskfile)$/ },
  mise: {
    names: [
      "mise.toml",
      ".mise.toml",
      "mise/config.toml",
      ".mise/config.toml",
      ".config/mise.toml",
      ".config/mise/config.toml",
    ],
  },
  poe: { names: ["pyproject.toml"] },
  pdm: { names: ["pyproject.toml"] },
  hatch: { names: ["hatch.toml", "pyproject.toml"] },
  pixi: { names: ["pixi.toml", "pyproject.toml"] },
  pipenv: { names: ["Pipfile"] },
  cargo: { names: [".cargo/config.toml", ".cargo/config"] },
  npmrc: { names: [".npmrc"] },
  bunfig: { names: ["bunfig.toml"] },
};

const LEVELS_UP = ["", "../", "../../", "../../../"];

/** Each program in one of these is a task of mise too. `db/seed.sh` is `db:seed`. */
const MISE_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

export const miseTaskAt = (path: string): string[] =>
  (/(?:^|\/)\.?mise[-/]tasks\/(.+?)(?:\/_default)?(?:\.\w+)?$/.exec(path)?.slice(1) ?? []).map((it) =>
    it.replaceAll("/", ":"),
  );

/** `mise NAME` runs a task, unless mise has a command of that name. */
const MISE_COMMAND =
  /^([beiptuvw]|activate|cache|completion|config|deactivate|doctor|env?|fmt|gen(erate)?|install|latest|link|list|lock|ls|mcp|outdated|plugins|prepare|prune|reshim|set|settings|shell|sync|tasks|trust|uninstall|up(grade)?|use|version|watch|where|which)$/;

export const TASK_FILE_NAMES: readonly string[] = Object.values(TASK_FILES).flatMap(({ names }) => names);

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

/** An alias cannot take the name of one of these. */
const CARGO_COMMAND =
  /^([bcdrt]|add|bench|build|check|clean|clippy|doc|fetch|fix|fmt|install|metadata|nextest|publish|remove|run|test|tree|update)$/;

/** The tasks that a project may define under a name that is otherwise a program's, as in `pdm run test` and `cargo ci`. */
export function tasksNamedLikePrograms(
  words: string[],
  { starts, name, operands }: CommandEffects,
): [TaskFormat, string][] {
  const [first] = operands;
  if (name === "cargo" && first && !CARGO_COMMAND.test(first.text)) return [["cargo", first.text]];
  return starts.slice(1).flatMap((start, index) => {
    const format = (["pdm", "hatch", "pixi", "pipenv"] as const).find((it) => it === words[starts[index] ?? 0]);
    return format ? [[format, words[start] ?? ""] as [TaskFormat, string]] : [];
  });
}

/** Those tasks, and the settings with which npm, pnpm and Bun run more code along with a script. */
export function optionalTasks(words: string[], described: CommandEffects, context: Context): Operation[] {
  const tasks = tasksNamedLikePrograms(words, described);
  const runners = described.starts.map((start) => words[start] ?? "");
  if (runners.some((it) => /^(p?npm|npx)$/.test(it))) tasks.push(["npmrc", ON_LOAD]);
  if (runners.includes("bun")) tasks.push(["bunfig", ON_LOAD]);
  return tasks.map(([format, name]) => {
    const paths = LEVELS_UP.flatMap((up) => TASK_FILES[format].names.map((it) => up + it));
    return { type: "task", format, paths, name, context: { ...context, args: [] } };
  });
}

export function taskOperations(words: string[], described: CommandEffects, context: Context): Operation[] {
  const [runner = "", subcommand] = described.name.split(" ");
  const args = words.slice((described.starts.at(-1) ?? 0) + 1);
  const operands = described.operands.map(({ text }) => text);
  const [first] = described.runs.filter(({ kind }) => kind === "task");
  const rest = first ? words.slice(first.at + 1).filter((arg) => arg !== "--") : [];
  const unlisted = (name = ""): Operation[] => [effect("program", shown(`${described.name} ${name}`).trim())];
  const task = (format: TaskFormat, name?: string, given: string[] = [], otherwise = unlisted(name)): Operation => {
    const { names, option } = TASK_FILES[format];
    const [file] = option ? valuesAfter(args, option) : [];
    const folders = format === "make" ? [""] : LEVELS_UP;
    const paths = file ? [file] : folders.flatMap((up) => names.map((it) => up + it));
    return { type: "task", format, paths, name, context: { ...context, args: given }, otherwise };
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
  if (runner === "mise") {
    const runsTask = subcommand ? /^r(un)?$/.test(subcommand) : first && !MISE_COMMAND.test(first.text);
    if (!runsTask || described.only === "checks") return [];
    // `mise run a ::: b` runs both.
    const names = operands.filter((_, at) => at === 0 || operands[at - 1] === ":::");
    return (names.length > 0 ? names : ["default"]).flatMap((written) => {
      const name = written.replace(/\*+/g, unknown("*"));
      const given = names.length > 1 ? [] : rest;
      const file = (path: string, otherwise: Operation[] = []): Operation => ({
        type: "script",
        paths: MISE_FOLDERS.flatMap((it) => ["", `.${unknown("*")}`, "/_default"].map((end) => `${it}/${path}${end}`)),
        context: { ...context, args: given },
        otherwise,
      });
      const path = name.replaceAll(":", "/");
      if (isKnown(name)) return task("mise", name, given, [file(path, unlisted(name))]);
      return [task("mise", name, given, []), file(path), file(`${path}/${unknown("*")}`)];
    });
  }
  const paths = OTHER_FILES.get(runner);
  if (paths) {
    const file: Operation = /^(rake|invoke|nox)$/.test(runner)
      ? { type: "script", paths, context, otherwise: [] }
      : { type: "tasks", paths, context };
    return [file, ...(described.only === "checks" ? [] : unlisted(operands[0]))];
  }
  if (/^(run-s|run-p|npm-run-all2?)$/.test(runner))
    return operands.map((name) => task("package", name.replace(/\*+/g, unknown("*"))));
  if (runner === "concurrently")
    return args.flatMap((arg) => {
      const [, name] = /^(?:p?npm|yarn|bun):(\S+)/.exec(arg) ?? [];
      return name ? task("package", name.replace(/\*+/g, unknown("*"))) : [];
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
