// Where each runner keeps its tasks.
import type { Context, OperationOf, TaskFormat } from "../actions";

/** Each runner's files, in the order in which it looks for them, and its options that name another. */
export const TASK_FILES: Readonly<Record<TaskFormat, { names: string[]; option?: RegExp }>> = {
  package: { names: ["package.json"] },
  "package main": { names: ["package.json"] },
  "pnpm workspace": { names: ["pnpm-workspace.yaml"] },
  deno: { names: ["deno.json", "deno.jsonc", "package.json"] },
  composer: { names: ["composer.json"] },
  make: { names: ["GNUmakefile", "makefile", "Makefile"], option: /^(-f|--file|--makefile)$/ },
  just: { names: ["justfile", "Justfile", ".justfile"], option: /^(-f|--justfile)$/ },
  taskfile: {
    names: [
      "Taskfile.yml",
      "Taskfile.yaml",
      "taskfile.yml",
      "taskfile.yaml",
      "Taskfile.dist.yml",
      "Taskfile.dist.yaml",
    ],
    option: /^(-t|--taskfile)$/,
  },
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
  nx: { names: ["project.json"] },
  tox: { names: ["tox.ini"], option: /^(-c|--conf)$/ },
  "tox toml": { names: ["tox.toml", "pyproject.toml"] },
  nox: { names: ["noxfile.py"], option: /^(-f|--noxfile)$/ },
  invoke: { names: ["tasks.py", "tasks/__init__.py"] },
  rake: { names: ["Rakefile"], option: /^(-f|--rakefile)$/ },
  npmrc: { names: [".npmrc"] },
  bunfig: { names: ["bunfig.toml"] },
};

export const TASK_FILE_NAMES: readonly string[] = Object.values(TASK_FILES).flatMap(({ names }) => names);

const LEVELS_UP = ["", "../", "../../", "../../../"];

/** Runs a task of the nearest file. Only make looks in no folder above. */
export function nearestTask(format: TaskFormat, name: string | undefined, context: Context): OperationOf<"task"> {
  const folders = format === "make" ? [""] : LEVELS_UP;
  const paths = folders.flatMap((up) => TASK_FILES[format].names.map((it) => up + it));
  return { type: "task", format, paths, name, context };
}
