// Where Node and Python look for a module.
import { lineAt } from "../../base/text";
import { type Action, type Context, effect, type Operation } from "../actions";
import { computed } from "../commands";
import { folderOf, isAbsolute, isKnown, joinedTo, NEARBY, namesOneFile, shown } from "../values";
import { HARMLESS_PACKAGE, isStandard, ONLY_RETURNS, USES_NETWORK } from "./libraries";

const EXTENSIONS = [".js", ".ts", ".mjs", ".cjs", ".tsx", ".jsx", ".mts", ".cts"];

/** `member` is what is taken from the module, which in Python may be a module itself. */
export const importOf = (
  language: "javascript" | "python",
  name: string,
  context: Context,
  member?: string,
): Operation[] => [
  ...(language === "python"
    ? pythonImport(name, context, member)
    : nodeImport(name.replace(/^file:\/\//, ""), context)),
  ...(/^dotenv(\/|$)/.test(name) ? [{ type: "data" as const, paths: [`${NEARBY}/.env`], context }] : []),
];

const outside = (name: string): Operation[] =>
  !isKnown(name)
    ? [computed(name)]
    : HARMLESS_PACKAGE.test(name) || USES_NETWORK.test(name)
      ? []
      : [{ ...effect("package", shown(name)), isCaptured: ONLY_RETURNS.test(name) }];

const homeOf = ({ self, folders }: Context): string => (self ? folderOf(self) : (folders[0] ?? "."));

function nodeImport(name: string, context: Context): Operation[] {
  // A name that came out empty, as in `${null}.js`, loads nothing.
  if (isStandard("javascript", name) || /\/\.[cm]?js$/.test(name)) return [];
  if (/^https?:/.test(name)) return [effect("network"), effect("package", shown(name))];
  const isAlias = /^(@\/|[~#])/.test(name);
  const isPath = !isAlias && (name.startsWith(".") || isAbsolute(name));
  const [, owner = "", own = "", rest = ""] = /^(?:npm:|jsr:)?(@[^/]*\/|[~#]\/?)?([^/]*)(.*)$/s.exec(name) ?? [];
  // Where aliases and workspaces usually lead. That needs no manifest, and holds for a bundler's aliases too.
  const usual = isAlias
    ? [`src/${own}${rest}`, own + rest]
    : [`packages/${own}/src${rest}`, `packages/${own}${rest}`, ...(rest ? [name] : [])];
  const places = isPath ? [joinedTo(homeOf(context), name)] : usual.map((path) => `${NEARBY}/${path}`);
  if (/\.(json|ya?ml|toml|txt|md|s?css|html|svg|png|sql)$/.test(name))
    return [{ type: "data", paths: places, context }];
  const paths = places.flatMap((path) => [
    path,
    path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"),
    ...EXTENSIONS.flatMap((extension) => [path + extension, `${path}/index${extension}`]),
  ]);
  const otherwise = outside(isPath ? name : owner + own);
  if (!isPath && isKnown(name) && otherwise.length > 0)
    otherwise.push({ type: "alias", kind: "module", name, folder: homeOf(context), context });
  if (!isPath && !isAlias) otherwise.push({ type: "package", name: owner + own });
  return [{ type: "script", paths, language: "javascript", context, otherwise, importedAs: name }];
}

/** `dist/guard.js`, where it is not committed, is most often built from `src/guard.ts`. */
export function builtFrom(output: string, context: Context): Operation[] {
  const [, above, stem] = /^(.*\/|)(?:dist|build|out|lib)\/(?:src\/)?(.+)\.[cm]?js$/.exec(output) ?? [];
  if (!stem || !namesOneFile(output)) return [];
  const paths = [`${above}src/${stem}`, above + stem].flatMap((path) => [`${path}.ts`, `${path}.mts`, `${path}.tsx`]);
  return [{ type: "script", paths, language: "javascript", context, otherwise: [] }];
}

function pythonImport(name: string, context: Context, member: string | undefined): Operation[] {
  const dots = /^\.*/.exec(name)?.[0].length ?? 0;
  const names = name.slice(dots).split(".").filter(Boolean);
  const [top = ""] = names;
  const home = homeOf(context);
  const isOwn = dots === 0 && !isStandard("python", top);
  const searched = [...(context.variables.PYTHONPATH ?? []), NEARBY, `${NEARBY}/src`, `${NEARBY}/lib`];
  // A file beside the script takes the place of a standard module.
  const roots = dots > 0 ? [home + "/..".repeat(dots - 1)] : isOwn ? [home, ...searched] : [home];
  const filesOf = (parts: string[]): string[] =>
    roots.flatMap((root) => [
      [root, ...parts, "__init__.py"].join("/"),
      ...(parts.length > 0 ? [`${[root, ...parts].join("/")}.py`] : []),
    ]);
  const load = (paths: string[], importedAs?: string, otherwise: Operation[] = []): Operation => ({
    type: "script",
    importedAs,
    paths,
    language: "python",
    context,
    otherwise,
  });
  const inner = member && member !== name && member !== "*" ? filesOf([...names, member]) : [];
  const packages = names.slice(0, -1).map((_name, index) => load(filesOf(names.slice(0, index + 1))));
  return [
    ...packages,
    load(inner, `${name}.${member}`),
    load([...filesOf(names), ...inner], name, isOwn ? outside(top) : []),
  ];
}

const METADATA = /^# \/\/\/ script\n((?:#.*\n){1,200}?)# \/\/\/$/m;

/** The block of comments in which a Python script names the packages that `uv` installs for it. */
export const metadataOf = (text: string): string => METADATA.exec(text.replaceAll("\r\n", "\n"))?.[1] ?? "";

export function inlineDependencies(text: string): Action[] {
  const [, list = ""] = /dependencies *= *\[((?:[^\]"']|"[^"]*"|'[^']*')*)/.exec(metadataOf(text)) ?? [];
  return [...list.matchAll(/["']([\w.-]+)([^"']*)["']/g)].flatMap(({ 0: written, 1: name = "", 2: rest = "" }) => {
    const line = lineAt(text, text.indexOf(written));
    const module = rest.includes("://") ? name + rest : name.toLowerCase().replace(/^python-|^py(?=yaml$)/, "");
    return outside(module).map((operation) => ({ ...operation, line, text: written }));
  });
}
