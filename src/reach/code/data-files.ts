// The data files that JavaScript or Python depends on, apart from those that it plainly reads.
import { type Context, type Operation, testOf } from "../actions";
import { lastName, type Syntax } from "../syntax/syntax";
import { folderOf, isAnchored, ROOT } from "../values";
import type { Call } from "./output";
import type { Values } from "./values";

export const DATA_NAME = /^[\w./-]+\.(json[c5]?|ya?ml|toml|txt|ini|cfg|conf|list|csv)$/;
/** Guards name these in order to protect them. */
const NOT_RULES = /(^|\/)(settings(\.local)?|package(-lock)?|plugin|hooks|[jt]sconfig)\.json$/;

/** Another module may be the one to read it, if `name` goes into a constant of this one or to a function of that one. */
export function handedOn(name: Syntax, values: Values, context: Context): Operation[] {
  const { scopes } = values.names;
  const [parent, ...above] = scopes.ancestorsOf(name);
  if (!parent || !context.self || NOT_RULES.test(String(name.value))) return [];
  const isInFunction = above.some(({ kind }) => kind === "function");
  const constant = isInFunction ? undefined : [parent, ...above].find(({ kind }) => kind === "declare");
  const paths = values.of(constant?.children[1]).filter((path) => isAnchored(path) && DATA_NAME.test(path.slice(1)));
  const isArgument = parent.kind === "call" && scopes.definitionOf(parent.children[0])?.kind === "import";
  const home = folderOf(context.self);
  if (paths.length === 0 && isArgument && home !== ROOT) paths.push(`${home}/${name.value}`);
  return paths.map((path) => ({ type: "data", paths: [path], context }));
}

/** `os.path.exists(path)`, `path.is_file()` and their like. */
export function testedBy({ callee, args }: Call, values: Values, context: Context): Operation[] {
  if (!/^(exists(Sync)?|is_?file|pathExists(Sync)?|accessSync)$/.test(lastName(callee))) return [];
  return values.of(args[0] ?? callee.children[0]).flatMap((path) => testOf(path, context));
}
