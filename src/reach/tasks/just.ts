// The recipes of a justfile.
import { languageOfShebang } from "../languages";
import { ARGUMENTS, CURRENT, unknown } from "../values";
import { logicalLines, onLoad, optionsOf, setting, type Task, type TaskFile } from "./tasks";

const RECIPE = /^@?([\w-]+)(?![\w-])((?:[^:"']|"[^"]*"|'[^']*')*):(?!=)([^#]*)/;

/** The attributes that decide whether a recipe runs, and how. */
const ATTRIBUTE =
  /(?<=[[,] ?)(linux|macos|unix|windows|openbsd|default|confirm|no-cd|working-directory|script|env)\b(\([^)]*\)|: *\S+)?/g;

export function readJustfile(text: string): TaskFile {
  const variables = new Map([
    ["justfile_directory()", CURRENT],
    ["just_executable()", "just"],
  ]);
  const file: TaskFile = { tasks: [], includes: [] };
  const immediate: Task["code"] = [];
  const recipes: { task: Task; parameters: string[]; options: Task["code"] }[] = [];
  let attributes: Task["code"] = [];
  let current: Task | undefined;
  for (const { line, text: whole } of logicalLines(text)) {
    if (/^(\s|$)/.test(whole)) {
      current?.code.push({ line, text: whole });
      continue;
    }
    current = undefined;
    if (whole.startsWith("[")) attributes.push(...(whole.match(ATTRIBUTE) ?? []).map((it) => setting(line, it)));
    if (/^(set|export) /.test(whole)) immediate.push(setting(line, whole));
    const [, kind, name = "", value = ""] = /^(?:(alias|export) +)?([\w-]+) *:= *(.*)/.exec(whole) ?? [];
    const [, module, path] = /^(?:import\??|mod\?? +([\w-]+))(?: +["']([^"']+)["'])? *$/.exec(whole) ?? [];
    const [, recipe, list = "", needs = ""] = RECIPE.exec(whole) ?? [];
    if (kind === "alias") file.tasks.push({ name, line, code: [], needs: [value.trim()] });
    else if (name) {
      for (const [, command = ""] of value.matchAll(/`([^`]+)`/g)) immediate.push({ line, text: command });
      variables.set(name, /^(["'])([^"']*)\1 *(#.*)?$/.exec(value)?.[2] ?? unknown(value));
    } else if (module || path) {
      for (const each of path ? [path] : [`${module}.just`, `${module}/mod.just`, `${module}/justfile`])
        file.includes.push({ path: each, prefix: module ? `${module}::` : "", line });
    } else if (recipe) {
      current = { name: recipe, line, code: [], needs: needs.replace(/"[^"]*"|'[^']*'/g, "").match(/[\w:-]+/g) ?? [] };
      const parameters = list.replace(/=("[^"]*"|'[^']*'|\S+)/g, "").match(/[\w-]+/g) ?? [];
      const defaults = list.includes("=") ? [setting(line, list.trim())] : [];
      recipes.push({ task: current, parameters, options: [...attributes, ...defaults] });
      file.tasks.push(current);
      if (attributes.some(({ written }) => written === "default")) file.first = recipe;
      file.first ??= recipe;
      attributes = [];
    }
  }
  for (const { task, parameters, options } of recipes) {
    const fill = (code: string): string =>
      code.replace(/\{\{([^{}]*)\}\}/g, (whole, inner: string) =>
        parameters.includes(inner.trim()) ? ARGUMENTS : (variables.get(inner.trim()) ?? unknown(whole)),
      );
    const ignoringErrors = task.code.filter(({ text }) => /^\s+@?-\w/.test(text));
    file.tasks.push(
      ...optionsOf(task.name, [...options, ...ignoringErrors.map(({ line, text }) => setting(line, text.trim()))]),
    );
    task.code = bodyOf(task.code).map((piece) => ({ ...piece, text: fill(piece.text), written: piece.text }));
  }
  return { ...file, tasks: [...file.tasks, ...onLoad(immediate)] };
}

/** A recipe that starts with a shebang is one script. */
function bodyOf(lines: Task["code"]): Task["code"] {
  const [first] = lines;
  if (!first?.text.trimStart().startsWith("#!")) {
    return lines
      .map(({ line, text }) => ({ line, text: text.replace(/^[\s@-]+/, "") }))
      .filter(({ text }) => !/^(#|$)/.test(text));
  }
  const text = lines.map((each) => each.text.slice(first.text.indexOf("#!"))).join("\n");
  return [{ line: first.line, text, language: languageOfShebang(text) }];
}
