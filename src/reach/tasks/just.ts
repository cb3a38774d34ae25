// The recipes of a justfile.
import { parentOf } from "../../base/paths";
import { languageOfShebang } from "../languages";
import { ARGUMENTS, CURRENT, folderOf, inRepository, unknown } from "../values";
import { JustEvaluator, literal, tokensOf } from "./just-expressions";
import { JustLines, type Part, type Recipe } from "./just-lines";
import {
  aliasOf,
  type Body,
  type Call,
  type IncludedFiles,
  onLoad,
  optionsOf,
  type Piece,
  type Scope,
  setting,
  type Task,
  type TaskFile,
} from "./tasks";

/** As in `*$flags='-q'`. */
const PARAMETER = /([*+]?)(\$?)([\w-]+)(?: *= *("[^"]*"|'[^']*'|\((?:[^()]|\([^()]*\))*\)|\S+))?/g;
/** A name, or a name and arguments in brackets. */
const DEPENDENCY = /\(((?:"[^"]*"|'[^']*'|\([^()]*\)|[^()"'])*)\)|[\w:-]+/g;

export function readJustfile(text: string, included: IncludedFiles = new Map()): TaskFile {
  const lines = new JustLines(included);
  lines.read(text);
  const evaluator = new JustEvaluator();
  const tasks = lines.parts.flatMap((part) => {
    const all = [
      ...part.aliases.map(({ name, line, target }) => aliasOf(target, name, line)),
      ...part.recipes.flatMap((recipe) => [
        { ...taskOf(recipe, part), bodyFor: (scope: Scope) => bodyOf(recipe, part, lines, evaluator, scope) },
        ...optionsOf(recipe.name, settingsOf(recipe)),
      ]),
      ...onLoad(part.immediate),
    ];
    return part.origin ? all.map((task) => ({ ...task, origin: part.origin })) : all;
  });
  const recipes = lines.parts.flatMap((part) => part.recipes);
  const first = recipes.find((recipe) => attributeOf(recipe, "default") !== undefined) ?? recipes[0];
  return { tasks, first: first?.name, readsIn: [...lines.imports], includes: () => lines.modules };
}

const attributeOf = ({ attributes }: Recipe, name: string): string | undefined =>
  attributes.find(({ written }) => written?.startsWith(name))?.written?.slice(name.length);

function taskOf(recipe: Recipe, { strings }: Part): Task {
  const parameters = [...recipe.parameters.matchAll(PARAMETER)].map(([, , , name]) => name);
  const fill = (code: string): string =>
    code.replace(/\{\{([^{}]*)\}\}/g, (whole, inner: string) =>
      parameters.includes(inner.trim()) ? ARGUMENTS : (strings.get(inner.trim()) ?? unknown(whole)),
    );
  return {
    name: recipe.name,
    line: recipe.line,
    code: piecesOf(recipe).map((piece) => ({ ...piece, text: fill(piece.text), written: piece.text })),
    needs: recipe.needs.replace(/"[^"]*"|'[^']*'/g, "").match(/[\w:-]+/g) ?? [],
  };
}

const settingsOf = ({ line, attributes, parameters, lines }: Recipe): Piece[] => [
  ...attributes,
  // As `$1`, a default shows nowhere in the code.
  ...(parameters.includes("=") && lines.some(({ text }) => /\$\{?[\d@*]/.test(text))
    ? [setting(line, parameters.trim())]
    : []),
  ...lines.filter(({ text }) => /^\s+@?-\w/.test(text)).map((it) => setting(it.line, it.text.trim())),
];

/** A recipe that starts with a shebang is one script. */
function piecesOf({ lines }: Recipe): Piece[] {
  const [first] = lines;
  if (!first?.text.trimStart().startsWith("#!")) {
    return lines
      .map(({ line, text }) => ({ line, text: text.replace(/^[\s@-]+/, "") }))
      .filter(({ text }) => !/^(#|$)/.test(text));
  }
  const text = lines.map((each) => each.text.slice(first.text.indexOf("#!"))).join("\n");
  return [{ line: first.line, text, language: languageOfShebang(text) }];
}

function bodyOf(recipe: Recipe, { origin }: Part, lines: JustLines, evaluator: JustEvaluator, scope: Scope): Body {
  const { definitions } = lines;
  const [args, exported] = [[...scope.args], new Set<string>()];
  const root = scope.inherited ? folderOf(scope.inherited.root) : scope.beside;
  const given = new Map<string, string | string[]>([
    ["justfile_directory()", literal(root)],
    ["source_directory()", literal(origin ? inRepository(parentOf(origin.path)) : scope.beside)],
  ]);
  for (const [, takesAll, dollar, name = "", fallback] of recipe.parameters.matchAll(PARAMETER)) {
    const own = args.splice(0, takesAll ? args.length : 1);
    // A rule may let the caller give it, so it is not only its default.
    given.set(name, own.length > 0 ? literal(own.join(" ")) : [literal(ARGUMENTS), ...(fallback ? [fallback] : [])]);
    if (dollar) exported.add(name);
  }
  const isExported = (name: string): boolean =>
    definitions.has("set export") || lines.exported.has(name) || exported.has(name);
  return evaluator.within([given, definitions], () => {
    const code = scriptOf(recipe).flatMap((piece) =>
      evaluator
        .variants(() =>
          evaluator.withExports(evaluator.fill(piece.text), { has: (name) => isShell(piece) && isExported(name) }),
        )
        .map((text) => ({ ...piece, text, written: piece.text })),
    );
    const calls = [...recipe.needs.matchAll(DEPENDENCY)].flatMap(([whole, inner = whole]) => {
      const [name = "", ...rest] = tokensOf(inner);
      const lists = evaluator.variants(() => JSON.stringify(evaluator.list(rest)));
      return lists.map((list): Call => ({ name, args: JSON.parse(list) }));
    });
    // The words that it has no parameter for name the next recipe.
    const [next, ...more] = args;
    const place =
      attributeOf(recipe, "working-directory")?.replace(/^:/, "") ?? definitions.get("set working-directory");
    const folder = attributeOf(recipe, "no-cd") !== undefined ? CURRENT : place && evaluator.evaluate(place);
    return { code, calls: next ? [...calls, { name: next, args: more }] : calls, folder };
  });
}

const isShell = ({ language = "shell" }: Piece): boolean => language === "shell";

/** `[script("python3")]` stands for a shebang. */
function scriptOf(recipe: Recipe): Piece[] {
  const interpreter = attributeOf(recipe, "script");
  const [first] = recipe.lines;
  if (interpreter === undefined || !first) return piecesOf(recipe);
  const shebang = `${/^\s*/.exec(first.text)}#!/usr/bin/env ${interpreter.match(/[\w./-]+/g)?.join(" ") ?? "sh"}`;
  return piecesOf({ ...recipe, lines: [{ ...first, text: shebang }, ...recipe.lines] });
}
