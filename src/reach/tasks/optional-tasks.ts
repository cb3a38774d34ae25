// The tasks that a command starts only if the project defines them.
import type { Context, Operation, TaskFormat } from "../actions";
import type { CommandEffects } from "../programs";
import { nearestTask } from "./task-files";
import { ON_LOAD } from "./tasks";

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
  return tasks.map(([format, name]) => nearestTask(format, name, { ...context, args: [] }));
}
