// Files of JavaScript or Python, and how their imports join them.
import { remember } from "../../base/collections";
import type { Context } from "../actions";
import type { Scopes } from "../syntax/scopes";
import { chainOf, isAwait, keyOf, lastName, literalIn, made, madeLiteral, type Syntax } from "../syntax/syntax";

export interface Module {
  scopes: Scopes;
  language: "javascript" | "python";
  context: Context;
  /** Code that cannot run, and so calls nothing. */
  unused: ReadonlySet<Syntax>;
  /** The modules that it loads, by the name that it gives. */
  imports: Map<string, Module>;
  importers: Set<Module>;
}

/** The name of the module that an `import` or a `require` loads. */
export const loadedBy = (node: Syntax | undefined): string | undefined => {
  const [first, second] = node?.children ?? [];
  if (!node || isAwait(node)) return node && loadedBy(first);
  if (node.kind === "import") return literalIn(first);
  return node.kind === "call" && /^(require|Import)$/.test(String(first?.value)) ? literalIn(second) : undefined;
};

const exported = new WeakMap<Scopes, Syntax[]>();

/** A record of the names at the top of a file, and then what it exports as a whole. */
export const exportsOf = ({ scopes }: Module): Syntax[] =>
  remember(exported, scopes, () => {
    const isAtTop = (node: Syntax): boolean =>
      !scopes.ancestorsOf(node).some(({ kind }) => /^(function|class)$/.test(kind));
    const entry = (name: Syntax, value: Syntax): Syntax =>
      made("entry", name, madeLiteral(lastName(name), name), value);
    const [entries, whole]: [Syntax[], Syntax[]] = [[], []];
    for (const {
      children: [target, value],
    } of [...scopes.ofKind("declare"), ...scopes.ofKind("assign")].filter(isAtTop)) {
      if (!target || !value) continue;
      if (target.kind === "name") entries.push(entry(target, target));
      else if (keyOf(target) === "exports") whole.push(value);
      else if (lastName(target.children[0]) === "exports") entries.push(entry(target, value));
    }
    for (const {
      value,
      children: [first],
    } of scopes.ofKind("other"))
      if (value === "ExportDefaultDeclaration" && first)
        whole.push(first.kind === "declare" ? (first.children[0] ?? first) : first);
    // As in `export * from "./git.js"`.
    const passedOn = scopes.ofKind("import").filter((it) => scopes.parents.get(it)?.kind !== "declare");
    return [
      { ...scopes.root, kind: "record", children: [...entries, ...passedOn.map((it) => made("spread", it, it))] },
      ...whole,
    ];
  });

const imported = new WeakMap<Scopes, Set<Syntax>>();

/** The calls of something that a file imports. */
export const importedCalls = ({ scopes }: Module): Set<Syntax> =>
  remember(
    imported,
    scopes,
    () =>
      new Set(
        scopes.ofKind("call").filter(({ children: [callee] }) => {
          const { root } = chainOf(callee ?? scopes.root);
          const values =
            root.kind === "name" ? scopes.variableOf(root).bindings.map(({ children }) => children[1]) : [root];
          return values.some((value) => value && loadedBy(chainOf(value).root) !== undefined);
        }),
      ),
  );
