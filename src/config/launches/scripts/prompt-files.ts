// The committed files that a command may take its prompt from.
import type { Action, RunCommand } from "../../../reach/actions";
import { shown } from "../../../reach/values";
import type { Lookups } from "../lookups";

/** The texts that start with a slash. Each is under a word that starts with `$(cat FILE)` or `$(< FILE)`, or an input's path. */
export async function promptFilesOf(
  commands: RunCommand[],
  actions: Action[],
  lookups: Lookups,
): Promise<Map<string, string>> {
  const readers = actions.flatMap((action) => {
    const [path] =
      action.type === "data"
        ? action.paths
        : action.type === "command" && action.words[0] === "cat"
          ? action.words.slice(1)
          : [];
    return path && "context" in action ? { start: `$(${action.text})`, path, context: action.context } : [];
  });
  const sources = commands.flatMap(({ words, input, context }) => [
    ...(input && "file" in input ? [{ value: input.file, path: input.file, context }] : []),
    ...words.flatMap((value) =>
      readers.filter(({ start }) => shown(value).startsWith(start)).map((it) => ({ ...it, value })),
    ),
  ]);
  const files = sources.flatMap(({ value, path, context }) =>
    lookups.find([path], context).map((file) => ({ value, file })),
  );
  const texts = await lookups.read(files.map(({ file }) => file));
  return new Map(
    files.flatMap(({ value, file }) => (texts.get(file)?.startsWith("/") ? [[value, texts.get(file) ?? ""]] : [])),
  );
}
