/** What each kind of node holds in `children`. */
type Kind =
  | "literal"
  | "name" // `this.x` and `self.x` are one name, "this.x"
  | "list" // items and spreads
  | "record" // entries and spreads
  | "entry" // key, value; also a keyword argument
  | "spread" // operand
  | "sum" // operands of `+` or `|`
  | "template" // parts
  | "member" // object, key
  | "call" // callee, arguments
  | "choice" // condition, then the values that it picks from
  | "declare" // target, value
  | "assign" // target, value; `value` is the operator
  | "default" // target, value
  | "import" // module; `value` is the name that it exports
  | "function" // parameters, body; `value` is its name
  | "class"
  | "block" // a scope
  | "branch" // conditions and bodies
  | "body"
  | "statement" // an expression whose result is dropped
  | "return"
  | "other"; // `value` says what

/** JavaScript or Python without comments, types, brackets and quoting, so that a reformatting leaves it the same. */
export interface Syntax {
  kind: Kind;
  value?: string | number | boolean | null;
  children: Syntax[];
  line: number;
}

/** The key of an entry or a member, if it is written out. */
export function keyOf({ kind, children }: Syntax): string | undefined {
  const key = kind === "entry" ? children[0] : kind === "member" ? children[1] : undefined;
  return key?.kind === "literal" ? String(key.value) : undefined;
}

/** `c`, for `c`, `this.c` and `a.b.c`. */
export const lastName = (node: Syntax | undefined): string =>
  node?.kind === "name" ? String(node.value).replace("this.", "") : ((node && keyOf(node)) ?? "");

/** `a.b.c` as `a` and its keys. */
export function chainOf(node: Syntax): { root: Syntax; keys: Syntax[] } {
  const [object, key] = node.children;
  if (node.kind !== "member" || !object || !key) return { root: node, keys: [] };
  const { root, keys } = chainOf(object);
  return { root, keys: [...keys, key] };
}

/** The names and members that an assignment to `target` writes. */
export function targetsOf(target: Syntax | undefined): Syntax[] {
  if (!target) return [];
  if (target.kind === "name" || target.kind === "member") return [target];
  return (target.kind === "default" ? target.children.slice(0, 1) : target.children).flatMap(targetsOf);
}

export function descendants(node: Syntax, found: Syntax[] = []): Syntax[] {
  found.push(node);
  for (const child of node.children) descendants(child, found);
  return found;
}
