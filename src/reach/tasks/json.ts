// The scripts of package.json and composer.json, the tasks of deno.json, and the targets of Nx.
import { Failure } from "../../base/failure";
import { arrayOf, isRecord, listOf, recordOf, stringOf } from "../../base/json";
import { say } from "../../base/prose";
import { shellQuoted } from "../../base/text";
import { lineFinder } from "../lines";
import type { Manifest } from "../programs";
import { MAIN, type Task, type TaskFile } from "./tasks";

export function readJsonTasks(text: string): TaskFile {
  const data = parseWithComments(text);
  if (!isRecord(data)) throw new Failure(say`it is not valid JSON`);
  const key = ["scripts", "targets"].find((it) => it in data) ?? "tasks";
  const start = text.search(new RegExp(`"${key}"\\s*:`));
  const lineAt = lineFinder(text);
  const keys = [...text.matchAll(/"((?:[^"\\]|\\.)*)"(\s*:)?/g)].filter((match) => match[2] && match.index > start);
  const offsets = new Map(keys.reverse().map(({ 1: name, index }) => [name, index]));
  const variables = new Map([
    ["npm_execpath", "npm"],
    ...Object.entries(recordOf(data.config)).map(([name, it]) => [`npm_package_config_${name}`, String(it)] as const),
  ]);
  const tasks = Object.entries(recordOf(data[key])).map(([name, value]): Task => {
    const line = lineAt(offsets.get(name) ?? start);
    const fields = recordOf(value === "wireit" ? recordOf(data.wireit)[name] : value);
    const options: Record<string, unknown> = { ...fields, ...recordOf(fields.options) };
    const { command = value, commands: several = command, cwd } = options;
    const dependencies = fields.dependencies ?? fields.dependsOn;
    // Composer writes `@php x` for a program, and `@name` for another script.
    const commands = listOf(several).map((each) =>
      stringOf(recordOf(each).command ?? each).replace(/^@(?=(php|composer) )/, ""),
    );
    return {
      name,
      line,
      folder: stringOf(cwd) || undefined,
      variables,
      code: commands.filter((each) => !each.startsWith("@")).map((each) => ({ line, text: each })),
      needs: [
        ...arrayOf(dependencies).map((it) => stringOf(recordOf(it).target ?? it)),
        ...commands.flatMap((each) => /^@(\S+)/.exec(each)?.[1] ?? []),
      ],
    };
  });
  const globs = arrayOf(recordOf(data.workspaces).packages ?? data.workspaces).map(stringOf);
  const line = lineAt(Math.max(0, text.indexOf('"workspaces"')));
  // A target that only names an executor runs an installed package.
  const own = tasks.filter(({ code, needs }) => key !== "targets" || code.some((it) => it.text) || needs.length > 0);
  return { tasks: own, name: stringOf(data.name), workspaces: globs.map((glob) => ({ glob, line })) };
}

/** Given a folder, Node runs the `main` of its package.json. */
export function readMain(text: string): TaskFile {
  // `index.js` is what runs anyway.
  const main = stringOf(recordOf(parseWithComments(text)).main).replace(/^(\.\/)?(index\.js$)?/, "");
  const line = lineFinder(text)(Math.max(0, text.indexOf('"main"')));
  const tasks = main ? [{ name: MAIN, line, code: [{ line, text: `node ${shellQuoted(main)}` }], needs: [] }] : [];
  return { tasks, first: MAIN };
}

/** What a package.json declares. One that cannot be read declares nothing. */
export function manifestIn(text: string): Manifest {
  const { dependencies, devDependencies, scripts } = recordOf(parseWithComments(text));
  const names = (...maps: unknown[]): Set<string> => new Set(maps.flatMap((map) => Object.keys(recordOf(map))));
  return { dependencies: names(dependencies, devDependencies), tasks: names(scripts) };
}

// Deno allows comments, and a comma after the last item.
const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const STRING_OR_LAST_COMMA = /("(?:[^"\\\n]|\\.)*"?)|,(?=\s*[\]}])/g;

/** Each line keeps its number. */
export const withoutComments = (text: string): string =>
  text.replace(STRING_OR_COMMENT, (whole, string) => string ?? whole.replace(/.+/g, " "));

/** `undefined` for text that is not valid. */
export function parseWithComments(text: string): unknown {
  try {
    return JSON.parse(withoutComments(text).replace(STRING_OR_LAST_COMMA, "$1"));
  } catch {
    return undefined;
  }
}
