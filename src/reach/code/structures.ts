// The lists, records, functions and classes that an expression in JavaScript or Python may stand for.
import { remember } from "../../base/collections";
import {
  alternativesOf,
  descendants,
  isAwait,
  keyOf,
  lastName,
  made,
  madeLiteral,
  objectOf,
  returnsIn,
  type Syntax,
} from "../syntax/syntax";
import { ADDS_ITEMS, KEEPS_ITEMS, MAKES_RECORD, TAKES_ITEM } from "./libraries";
import { exportsOf, loadedBy } from "./modules";
import type { Names } from "./names";
import { type Callers, EACH_ITEM, eachItem } from "./sources";

/** The `value` of a list whose items are known, but not their places. */
const UNORDERED = "unordered";

const unordered = (near: Syntax, items: Syntax[]): Syntax => ({
  ...near,
  kind: "list",
  value: UNORDERED,
  children: items,
});
const spread = (list: Syntax): Syntax => made("spread", list, list);
export const isComprehension = ({ kind, value }: Syntax): boolean =>
  kind === "other" && /^(list_comprehension|generator_expression)/.test(String(value));
const isSpread = ({ kind }: Syntax): boolean => kind === "spread";

export class Structures {
  private readonly known = new Map<Syntax, Syntax[]>();

  constructor(
    private readonly names: Names,
    private readonly callers?: Callers,
  ) {}

  /** The expression itself, where nothing more is known of it. */
  of(node: Syntax): Syntax[] {
    const known = this.known.get(node);
    if (known) return known;
    this.known.set(node, []);
    const found = [...new Set(this.resolve(node))];
    this.names.count(found.length + 1);
    this.known.set(node, found.length > 0 ? found : [node]);
    return found.length > 0 ? found : [node];
  }

  /** Also what is spread into those, or added to them. */
  withParts(node: Syntax): Syntax[] {
    const all = new Set(this.of(node));
    for (const { kind, children } of all) {
      this.names.count(children.length / 16);
      const parts = kind === "sum" ? children : children.filter(isSpread).flatMap((it) => it.children);
      for (const part of /^(list|record|sum)$/.test(kind) ? parts : []) for (const it of this.of(part)) all.add(it);
    }
    return [...all].filter(({ kind }) => kind !== "sum");
  }

  itemsOf(list: Syntax): Syntax[] {
    return this.withParts(list).flatMap(({ kind, children }) =>
      kind === "list" ? children.filter((it) => !isSpread(it)) : [],
    );
  }

  /** What it holds under one of `keys`, or under any key. */
  membersOf(object: Syntax, keys?: readonly string[]): Syntax[] {
    const entries = this.entriesOf(object).filter((it) => !keys || keys.some((key) => key === keyOf(it)));
    const fields = this.of(object).flatMap((it) =>
      it.kind === "class" ? (keys ?? []).flatMap((key) => fieldOf(it, key)) : [],
    );
    return [...entries.flatMap(({ children }) => children.slice(1)), ...fields, ...this.itemsAt(object, keys?.[0])];
  }

  /** What an `import` or a `require` gives, if the file that it loads is known. */
  importedBy(node: Syntax): Syntax[] {
    const name = loadedBy(node);
    if (name === undefined) return [];
    const { imports, language, scopes } = this.names.moduleOf(node);
    const exports = (of: string): Syntax[] => [imports.get(of)].flatMap((it) => (it ? exportsOf(it) : []));
    if (node.kind === "call" || node.value === "*") return exports(name);
    if (language === "python" && node.value === name) {
      // `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
      const [bound] = scopes.parents.get(node)?.children ?? [];
      const below = name.startsWith(`${bound?.value}.`) ? name.split(".").slice(1) : [];
      const within = (inner: Syntax, key: string): Syntax =>
        made("record", node, made("entry", node, madeLiteral(key, node), inner));
      return exports(name).map((it) => below.reduceRight(within, it));
    }
    const members = exports(name).flatMap((it) => this.membersOf(it, [String(node.value)]));
    return [...members, ...exports(`${name}.${node.value}`)];
  }

  /** What the functions that `callee` may stand for return. */
  resultsOf(callee: Syntax): Syntax[] {
    const functions = this.of(callee).filter(({ kind }) => kind === "function");
    return functions.flatMap((it) => remember(results, it, () => resultsIn(it)));
  }

  private entriesOf(object: Syntax): Syntax[] {
    return this.withParts(object).flatMap(({ kind, children }) =>
      kind === "record" ? children.filter((it) => !isSpread(it)) : [],
    );
  }

  private itemsAt(list: Syntax, key: string | undefined): Syntax[] {
    if (key === undefined) return this.itemsOf(list);
    const lists = /^\d+$/.test(key) ? this.of(list).filter(({ kind }) => kind === "list") : [];
    const hasPlace = ({ value, children }: Syntax): boolean =>
      value !== UNORDERED && !children.slice(0, Number(key) + 1).some(isSpread);
    return lists.every(hasPlace) ? lists.flatMap(({ children }) => children[Number(key)] ?? []) : [];
  }

  private resolve(node: Syntax): Syntax[] {
    return this.sourcesOf(node).flatMap((it) => (it === node ? it : this.of(it)));
  }

  private sourcesOf(node: Syntax): Syntax[] {
    const { children } = node;
    const [first, second] = children;
    if (node.kind === "name") return [...this.names.sources.of(node, this.callers), ...this.additionsTo(node)];
    if (!first) return [];
    if (isAwait(node) || isSpread(node)) return [first];
    switch (node.kind) {
      case "choice":
        return alternativesOf(node);
      case "import":
        return this.importedBy(node);
      case "member":
        return second?.value === "slice " ? [unordered(node, [spread(first)])] : this.membersOf(first, keysOf(second));
      case "call":
        return loadedBy(node) === undefined ? this.call(node, first, children.slice(1)) : this.importedBy(node);
      default:
        if (node.value === "boolean_operator or") return children;
        if (isComprehension(node)) return [unordered(node, [first])];
        return node.value === EACH_ITEM ? this.itemsOf(first) : [];
    }
  }

  private additionsTo(name: Syntax): Syntax[] {
    const { bindings, mutations } = this.names.moduleOf(name).scopes.variableOf(name);
    const items = [
      ...bindings.flatMap(({ value, children }) => (value === "+=" ? children.slice(1).map(spread) : [])),
      ...mutations.flatMap(({ node: { kind, children } }) => {
        const method = kind === "call" ? lastName(children[0]) : "";
        return ADDS_ITEMS.test(method) ? children.slice(1).map((it) => (method === "extend" ? spread(it) : it)) : [];
      }),
    ];
    return items.length > 0 ? [unordered(name, items)] : [];
  }

  private call(node: Syntax, callee: Syntax, args: Syntax[]): Syntax[] {
    const [first] = args;
    const name = lastName(callee);
    const receiver = objectOf(callee);
    // `Object.values(a)` and `list(a)` work on their argument, and `a.values()` on its receiver.
    const subject = receiver && !/^(Object|Array)$/.test(String(receiver.value)) ? receiver : first;
    const own = this.of(callee).filter(({ kind }) => kind === "function" || kind === "class");
    const options = made("record", node, ...args.filter(({ kind }) => kind === "entry"));
    const classes = own.filter(({ kind }) => kind === "class");
    if (classes.length > 0) return [...classes, options];
    if (own.length > 0 || !subject) return this.resultsOf(callee);
    if (MAKES_RECORD.test(name)) return [options];
    if (KEEPS_ITEMS.test(name)) return [unordered(node, [subject, ...(name === "concat" ? args : [])].map(spread))];
    if (TAKES_ITEM.test(name)) return this.itemsOf(subject);
    switch (name) {
      case "freeze":
        return [subject];
      case "get":
        return receiver ? this.membersOf(receiver, keysOf(first)) : [];
      case "map":
        return receiver && first ? [unordered(node, this.resultsOf(first))] : [];
      case "enumerate":
        return [unordered(node, [made("list", node, made("other", node), eachItem(subject))])];
      case "values":
      case "entries":
      case "items": {
        const pairs = this.entriesOf(subject).map((it): Syntax => ({ ...it, kind: "list" }));
        return pairs.length > 0
          ? [unordered(node, name === "values" ? pairs.flatMap((it) => it.children.slice(1)) : pairs)]
          : [];
      }
      default:
        return [];
    }
  }
}

const results = new WeakMap<Syntax, Syntax[]>();

/** A generator gives a list of what it yields. */
function resultsIn(callable: Syntax): Syntax[] {
  const yields = descendants(callable).filter(({ kind, value }) => kind === "other" && /^yield/i.test(String(value)));
  const returned = returnsIn(callable).flatMap(({ children }) => children);
  return yields.length > 0
    ? [
        ...returned,
        unordered(
          callable,
          yields.flatMap(({ children }) => children),
        ),
      ]
    : returned;
}

/** The key that is written out. Without one, any key may be meant. */
export const keysOf = (key: Syntax | undefined): string[] | undefined =>
  key?.kind === "literal" ? [String(key.value)] : undefined;

const fields = new WeakMap<Syntax, ReadonlyMap<unknown, Syntax>>();

const fieldOf = (type: Syntax, key: string): Syntax | [] =>
  remember(
    fields,
    type,
    () => new Map(descendants(type).flatMap((it) => (it.kind === "name" ? [[it.value, it]] : []))),
  ).get(`this.${key}`) ?? [];
