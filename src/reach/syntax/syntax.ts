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

/** A node that no file holds, on the line of `near`. */
export const made = (kind: Kind, near: Syntax, ...children: Syntax[]): Syntax => ({ kind, children, line: near.line });
export const madeLiteral = (value: Syntax["value"], near: Syntax): Syntax => ({ ...made("literal", near), value });

export const isAwait = ({ kind, value }: Syntax): boolean =>
  kind === "other" && /^(AwaitExpression|await|as$)/.test(String(value));

export const literalIn = (node: Syntax | undefined): string | undefined =>
  node?.kind === "literal" ? String(node.value) : undefined;

/** The key of an entry or a member, if it is written out. */
export const keyOf = ({ kind, children }: Syntax): string | undefined =>
  literalIn(kind === "entry" ? children[0] : kind === "member" ? children[1] : undefined);

/** `a.b`, for `a.b.c`. */
export const objectOf = (node: Syntax | undefined): Syntax | undefined =>
  node?.kind === "member" ? node.children[0] : undefined;

/** The values that a choice picks from. In `a && b`, the condition is one of them. */
export const alternativesOf = ({ children }: Syntax): Syntax[] => children.slice(children.length > 2 ? 1 : 0);

/** With or without a declaration. A parameter is none. */
export const isAssignment = (node: Syntax | undefined): boolean => node?.kind === "declare" || node?.kind === "assign";

/** The options that a call passes: Python's keyword arguments, and the entries of JavaScript's records. */
export const entriesAmong = (args: Syntax[]): Syntax[] =>
  args.flatMap((arg) => (arg.kind === "record" ? arg.children : arg)).filter(({ kind }) => kind === "entry");

/** The `return` statements of a function, without those of the functions inside it. */
export const returnsIn = ({ children }: Syntax): Syntax[] =>
  children.flatMap((child) => (child.kind === "return" ? child : child.kind === "function" ? [] : returnsIn(child)));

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
