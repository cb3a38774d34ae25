// The strings that an expression in JavaScript or Python may give, whatever the order in which the code runs.
import { LIMITS } from "../../base/limits";
import type { Context } from "../actions";
import type { Scopes } from "../syntax/scopes";
import { keyOf, lastName, objectOf, returnsIn, type Syntax } from "../syntax/syntax";
import {
  ARGUMENTS,
  combinations,
  concatenated,
  folderOf,
  GAP,
  isAnchored,
  isKnown,
  joinedTo,
  oneOf,
  unknown,
} from "../values";
import { ENVIRONMENT, GETS_VARIABLE, JOINS_PATH, KEEPS_RECEIVER, KEEPS_VALUE } from "./libraries";
import { ANY_PART, EACH_ITEM, isAwait, Names } from "./names";

export class Values {
  readonly names: Names;
  private readonly known = new Map<Syntax, string[]>();
  private steps = 0;
  /** Whether any value so far rests on the script's arguments. */
  usesArguments = false;

  constructor(
    scopes: Scopes,
    private readonly language: "javascript" | "python",
    private readonly context: Context,
    unused: ReadonlySet<Syntax>,
  ) {
    this.names = new Names(scopes, (node) => this.of(node).find(isKnown), unused);
  }

  /** A list is its items, joined by `GAP`. */
  of(node: Syntax | undefined): string[] {
    if (!node) return [];
    const known = this.known.get(node);
    if (known) return known;
    if (++this.steps > LIMITS.readingSteps) throw new RangeError();
    const open = [unknown(lastName(node) || "…")];
    this.known.set(node, open);
    const values = oneOf(this.evaluate(node) ?? []);
    this.known.set(node, values.length > 0 ? values : open);
    return values.length > 0 ? values : open;
  }

  private evaluate(node: Syntax): readonly string[] | undefined {
    const { children } = node;
    const [first, second] = children;
    const all = (): string[][] => children.map((child) => this.of(child));
    if (isAwait(node) || node.kind === "spread") return this.of(first);
    switch (node.kind) {
      case "literal":
        return [node.value === null ? "" : String(node.value)];
      case "template":
        return concatenated(all());
      case "list":
        // The gap at the end tells a list of one word from a line for a shell.
        return children.length === 0 && this.language === "python" ? [GAP] : concatenated([...all(), [""]], GAP);
      case "sum":
        return concatenated(this.language === "python" ? all().map(withoutNone) : all());
      case "choice":
        return this.either(children.slice(children.length > 2 ? 1 : 0));
      case "name":
        return (
          this.global(node) ?? this.withAdditions(node, this.appended(node, this.either(this.names.sourcesOf(node))))
        );
      case "member":
        if (second?.value === "slice ") return this.sliced(first, second.children[0]);
        return this.global(node) ?? (first && this.member(first, keyOf(node), second));
      case "call":
        return first && this.call(first, children.slice(1));
      default:
        if (node.value === EACH_ITEM) return first && this.eachItem(first);
        if (node.value === "boolean_operator or") return this.either(children);
        if (node.value === "binary_operator %")
          return this.of(first).map((text) => text.replace(/%[sdr]/g, unknown("…")));
        return node.value === "binary_operator /" && second ? joined(all()) : undefined;
    }
  }

  /** A value keeps no nesting, so a list of lists is taken apart by its syntax. */
  private eachItem(list: Syntax): string[] {
    const { kind, children } = this.names.scopes.definitionOf(list) ?? list;
    const isNested = kind === "list" && children.length > 0 && children.every((item) => item.kind === "list");
    const isChanged = list.kind === "name" && this.names.scopes.variableOf(list).mutations.length > 0;
    return isNested && !isChanged ? children.flatMap((item) => this.of(item)) : this.of(list).flatMap(itemsOf);
  }

  /** Where one of the choices is a place in the repository, those that are wholly unknown tell nothing. */
  private either(choices: Syntax[]): string[] {
    const values = choices.flatMap((choice) => this.of(choice));
    return values.some(isAnchored)
      ? values.filter((value) => value !== "" && (isKnown(value) || value.includes("/")))
      : values;
  }

  /** After `name += …`. Where that is conditional, it may happen alone, with the others or not at all. */
  private appended(name: Syntax, given: string[]): string[] {
    const { scopes } = this.names;
    const appends = scopes.variableOf(name).bindings.filter(({ value }) => value === "+=");
    if (appends.length === 0) return given;
    const values = given.length > 0 ? given : [unknown(lastName(name))];
    const ends = appends.map(({ children }) => this.of(children[1]));
    const isSure = appends.every((append) => scopes.conditionsOf(append).length === 0);
    const partly = isSure ? [] : [...values, ...ends.flatMap((end) => concatenated([values, end]))];
    return [...concatenated([values, ...ends]), ...partly];
  }

  /** A list of words may grow before it is run. */
  private withAdditions(name: Syntax, values: string[]): string[] {
    const added = this.names.scopes
      .variableOf(name)
      .mutations.flatMap(({ node: { kind, children } }) =>
        kind === "call" && /^(push|append|extend)$/.test(lastName(children[0])) ? children.slice(1) : [],
      );
    return added.length > 0 ? concatenated([values, ...added.map((item) => this.of(item)), [""]], GAP) : values;
  }

  private global(node: Syntax): readonly string[] | undefined {
    const origin = this.names.originOf(node);
    const { self, args } = this.context;
    if (/^(__filename|__file__|import\.meta\.(url|path|filename))$/.test(origin)) return self ? [self] : undefined;
    if (/^(__dirname|import\.meta\.dir(name)?)$/.test(origin)) return self ? [folderOf(self)] : undefined;
    if (/^process\.(execPath|argv0)$/.test(origin)) return ["node"];
    if (origin === "sys.executable") return ["python"];
    const own = origin === "sys.argv" ? [] : /^(process|Bun)\.argv$/.test(origin) ? ["node"] : undefined;
    if (own) this.usesArguments = true;
    return own && [[...own, self ?? "-", ...args, ""].join(GAP)];
  }

  private variable(name: string): readonly string[] {
    const { variables } = this.context;
    return (Object.hasOwn(variables, name) && variables[name]) || [name === "HOME" ? "~" : unknown(`$${name}`)];
  }

  private member(object: Syntax, key: string | undefined, index?: Syntax): readonly string[] | undefined {
    if (key !== undefined && ENVIRONMENT.test(this.names.originOf(object))) return this.variable(key);
    // What argparse gives is the script's arguments, under other names.
    const parser = this.names.scopes.definitionOf(object) ?? object;
    if (parser.kind === "call" && lastName(parser.children[0]) === "parse_args") return [ARGUMENTS];
    if (key === "parent") return this.of(object).map(folderOf);
    if (KEEPS_RECEIVER.test(key ?? "")) return this.of(object);
    if (/^\d+$/.test(key ?? "") && keyOf(object) === "parents") {
      const up = "/..".repeat(Math.min(Number(key), LIMITS.nesting));
      return this.of(object.children[0]).map((path) => folderOf(path) + up);
    }
    const records = (object.kind === "name" ? this.names.sourcesOf(object) : [object]).filter(
      ({ kind }) => kind === "record",
    );
    const keys = key !== undefined ? [key] : records.length > 0 ? this.pickedByArguments(index) : undefined;
    const entries = records
      .flatMap(({ children }) => children)
      .filter((it) => it.kind === "entry" && (!keys || keys.some((each) => each === keyOf(it))));
    if (entries.length > 0) return entries.flatMap(({ children }) => this.of(children[1]));
    if (key === ANY_PART) return this.of(object).some((list) => list.includes(ARGUMENTS)) ? [ARGUMENTS] : undefined;
    if (!/^\d*$/.test(key ?? "")) return undefined;
    return this.of(object)
      .filter((value) => value.includes(GAP))
      .flatMap((list) => {
        const items = itemsOf(list);
        const open = items.filter((item) => item === ARGUMENTS);
        return key === undefined ? (open.length > 0 ? open : items) : (items[Number(key)] ?? open);
      });
  }

  /** A dispatcher looks up a part of its argument. Any other computed key may be any key. */
  private pickedByArguments(index: Syntax | undefined): string[] | undefined {
    const keys = this.of(index).filter(Boolean);
    const isGiven = (key: string): boolean => isKnown(key) && this.context.args.some((arg) => arg.includes(key));
    return keys.length > 0 && keys.every(isGiven) && !(index && this.isInCallback(index)) ? keys : undefined;
  }

  /** A function that is handed on, as in `names.forEach(load)`, gets arguments that no call shows. */
  private isInCallback(node: Syntax): boolean {
    const { scopes } = this.names;
    const own = new Set(scopes.ancestorsOf(node).flatMap(({ kind, value }) => (kind === "function" ? [value] : [])));
    return scopes
      .ofKind("call")
      .some(({ children }) => children.slice(1).some(({ kind, value }) => kind === "name" && own.has(value)));
  }

  /** A list without its first items. */
  private sliced(list: Syntax | undefined, start: Syntax | undefined): string[] {
    const rest = (items: string[]): string[] => {
      const open = items.indexOf(ARGUMENTS);
      return items.slice(Math.min(Number(start?.value) || 0, open < 0 ? items.length : open));
    };
    return this.of(list).map((value) => (value.includes(GAP) ? rest(value.split(GAP)).join(GAP) : unknown("…")));
  }

  private call(callee: Syntax, args: Syntax[]): readonly string[] | undefined {
    const origin = this.names.originOf(callee);
    const [first, second] = args;
    const given = (): string[][] => args.filter(({ kind }) => kind !== "entry").map((arg) => this.of(arg));
    if (KEEPS_VALUE.test(origin)) return this.of(first);
    if (origin === "Deno.execPath") return ["deno"];
    if (JOINS_PATH.test(origin)) return first ? joined(given()) : ["."];
    if (/^(path|os\.path)\.dirname$/.test(origin)) return this.of(first).map(folderOf);
    if (/^(process\.cwd|Deno\.cwd|os\.getcwd|pathlib\.Path\.cwd)$/.test(origin))
      return this.context.folders.slice(0, 1);
    if (/^(os\.homedir|pathlib\.Path\.home)$/.test(origin)) return ["~"];
    if (/^(url\.)?URL$/.test(origin))
      return second
        ? combinations(given()).map(([path = "", base = ""]) => joinedTo(folderOf(base), path))
        : this.of(first);
    if (origin === "shlex.split") return this.of(first).map(wordsOf);
    if (origin === "glob.glob") return this.of(first).map(globbed);
    if (GETS_VARIABLE.test(origin)) {
      const values = this.of(first).flatMap((name) => this.variable(name));
      return values.every(isKnown) ? values : [...this.of(second), ...values].filter(Boolean);
    }
    const receiver = objectOf(callee);
    if (receiver) return this.method(receiver, lastName(callee), first, given);
    const functions =
      callee.kind === "name" ? this.names.sourcesOf(callee).filter(({ kind }) => kind === "function") : [];
    return this.either(functions.flatMap(returnsIn).flatMap(({ children }) => children));
  }

  private method(
    receiver: Syntax,
    name: string,
    first: Syntax | undefined,
    given: () => string[][],
  ): string[] | undefined {
    const own = (): string[] => this.of(receiver);
    switch (name) {
      case "joinpath":
        return joined([own(), ...given()]);
      case "with_name":
        return joined([own().map(folderOf), ...given()]);
      case "glob":
        return joined([own(), ...given()]).map(globbed);
      case "find":
        return own().flatMap(itemsOf);
      case "slice":
        return this.sliced(receiver, first);
      case "split":
        if ((first?.value ?? " ") === " ") return own().map(wordsOf);
        return first?.kind === "literal" && own().every(isKnown)
          ? own().map((text) => [...text.split(String(first.value)), ""].join(GAP))
          : undefined;
      case "format":
        return own().map((text) => text.replace(/\{[^{}]*\}/g, unknown("…")));
      case "join": {
        const [list, separator] = this.language === "python" ? [first, receiver] : [receiver, first];
        return this.of(list).map((items) => itemsOf(items).join(this.of(separator)[0] ?? ","));
      }
      default:
        return KEEPS_RECEIVER.test(name) ? own() : undefined;
    }
  }
}

export const itemsOf = (list: string): string[] => list.split(GAP).filter(Boolean);
/** `None` cannot be added to a list, so it is not what a variable that may hold one holds there. */
const withoutNone = (values: string[]): string[] =>
  values.some((value) => value.includes(GAP)) ? values.filter(Boolean) : values;
const wordsOf = (line: string): string => `${line} `.replace(/\s+/g, GAP);
const globbed = (path: string): string => path.replace(/\*+/g, unknown("*"));

/** A later part that is absolute replaces what came before it. An unknown one is taken to be relative. */
const joined = (parts: string[][]): string[] =>
  combinations(parts).map((values) =>
    values.flatMap(itemsOf).reduce((path, part) => (isAnchored(part) || !path ? part : `${path}/${part}`), ""),
  );
