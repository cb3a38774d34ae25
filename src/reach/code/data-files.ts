// The data files that JavaScript or Python depends on, apart from those that it plainly reads.

import { groupBy, remember } from "../../base/collections";
import { type Context, type Operation, testOf } from "../actions";
import type { Scopes } from "../syntax/scopes";
import { chainOf, lastName, type Syntax } from "../syntax/syntax";
import { folderOf, isAnchored, ROOT } from "../values";
import type { Call } from "./calls";
import { isStandard } from "./libraries";
import type { Values } from "./values";

export const DATA_NAME = /^[\w./-]+\.(json[c5]?|ya?ml|toml|txt|ini|cfg|conf|list|csv)$/;
/** Guards name these in order to protect them. */
const NOT_RULES = /(^|\/)(settings(\.local)?|package(-lock)?|plugin|hooks|[jt]sconfig)\.json$/;

/** Whether a function that is imported, and not from the standard library, is given `node`. */
function goesToOtherModule(node: Syntax, { names }: Values): boolean {
  const call = names.scopes.parents.get(node);
  const [callee] = call?.kind === "call" ? call.children : [];
  const [module = ""] = names.originOf(callee).split(/(?<=\w)\./);
  const isImported = callee && callee !== node && names.scopes.definitionOf(chainOf(callee).root)?.kind === "import";
  return !!isImported && !isStandard("javascript", module) && !isStandard("python", module);
}

const namesByValue = new WeakMap<Scopes, Map<unknown, Syntax[]>>();

/** One that its own file uses in any other way is most often a path that a guard protects. */
function isForOtherModules(constant: Syntax, values: Values): boolean {
  const { scopes } = values.names;
  const [name] = constant.children;
  const all = remember(namesByValue, scopes, () => groupBy(scopes.ofKind("name"), ({ value }) => value));
  const uses = all.get(name?.value)?.filter((it) => it !== name) ?? [];
  // As in `module.exports = { RULES }` and `export { RULES }`.
  const isExport = (it: Syntax | undefined): boolean => it?.kind === "entry" || it?.value === "ExportSpecifier";
  return uses.length === 0 || uses.some((it) => isExport(scopes.parents.get(it)) || goesToOtherModule(it, values));
}

/** Another module may be the one to read it, if `name` goes into a constant of this one or to a function of that one. */
export function handedOn(name: Syntax, values: Values, context: Context): Operation[] {
  if (!context.self || NOT_RULES.test(String(name.value))) return [];
  const above = values.names.scopes.ancestorsOf(name);
  const constant = above.some(({ kind }) => kind === "function")
    ? undefined
    : above.find(({ kind }) => kind === "declare");
  const value = constant && isForOtherModules(constant, values) ? constant.children[1] : undefined;
  const paths = values.of(value).filter((path) => isAnchored(path) && DATA_NAME.test(path.slice(1)));
  const home = folderOf(context.self);
  if (paths.length === 0 && home !== ROOT && goesToOtherModule(name, values)) paths.push(`${home}/${name.value}`);
  return paths.map((path) => ({ type: "data", paths: [path], context }));
}

/** `os.path.exists(path)`, `path.is_file()` and their like. */
export function testedBy({ callee, args }: Call, values: Values, context: Context): Operation[] {
  if (!/^(exists(Sync)?|is_?file|pathExists(Sync)?|accessSync)$/.test(lastName(callee))) return [];
  return values.of(args[0] ?? callee.children[0]).flatMap((path) => testOf(path, context));
}
