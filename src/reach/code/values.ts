// The strings that an expression in JavaScript or Python may give, whatever the order in which the code runs.
import { LIMITS } from "../../base/limits";
import { alternativesOf, isAwait, keyOf, lastName, type Syntax } from "../syntax/syntax";
import { ARGUMENTS, concatenated, folderOf, GAP, isAnchored, isKnown, itemsOf, oneOf, unknown } from "../values";
import { ADDS_ITEMS, ENVIRONMENT, KEEPS_RECEIVER } from "./libraries";
import { loadedBy, type Module } from "./modules";
import { Names } from "./names";
import { comprehended, filledIn, joined, resultOf, sliced } from "./results";
import { ANY_PART, type Callers, EACH_ITEM } from "./sources";
import { isComprehension, Structures } from "./structures";

export class Values {
  readonly names: Names;
  readonly structures: Structures;
  private readonly known = new Map<Syntax, string[]>();
  /** Whether any value so far rests on the script's arguments. */
  usesArguments = false;

  constructor(
    modules: readonly [Module, ...Module[]],
    /** The values for all callers, and the callers that these are for. */
    private readonly part?: { of: Values; callers: Callers },
  ) {
    this.names = part?.of.names ?? new Names(modules, (node) => this.of(node).find(isKnown));
    this.structures = part ? new Structures(this.names, part.callers) : this.names.structures;
  }

  /**
   * What `work` gives for each call of the functions around `node`.
   * So `run("git", "log")` and `run("docker", "push")` do not mix into `git push`.
   */
  forEachCaller<T>(node: Syntax, work: (values: Values) => T[], picked: Callers["picked"] = new Map(), count = 1): T[] {
    const { names } = this;
    const callers = { picked, needed: new Set<Syntax>() };
    const results = work(new Values(names.modules, { of: this, callers }));
    const callable = [node, ...picked.values()]
      .flatMap((it) => names.moduleOf(it).scopes.ancestorsOf(it))
      .find((it) => callers.needed.has(it) && !picked.has(it));
    const calls = callable ? names.sources.callsOf(callable) : [];
    if (!callable || calls.length === 0 || (count > 1 && count * calls.length > LIMITS.callers)) return results;
    return calls.flatMap((call) =>
      this.forEachCaller(node, work, new Map(picked).set(callable, call), count * calls.length),
    );
  }

  /** A list is its items, joined by `GAP`. */
  of(node: Syntax | undefined): string[] {
    if (!node) return [];
    const known = this.known.get(node);
    if (known) return known;
    this.names.count(1);
    const open = [unknown(lastName(node) || "…")];
    this.known.set(node, open);
    const values = oneOf(this.evaluate(node) ?? []);
    this.known.set(node, values.length > 0 ? values : open);
    return values.length > 0 ? values : open;
  }

  /** A script loads only files of its own language. */
  get isPython(): boolean {
    return this.names.modules[0].language === "python";
  }

  private evaluate(node: Syntax): readonly string[] | undefined {
    const { children } = node;
    const [first, second] = children;
    const all = (): string[][] => children.map((child) => this.of(child));
    if (isAwait(node) || node.kind === "spread") return this.of(first);
    if (loadedBy(node) !== undefined) return this.either(this.structures.importedBy(node));
    switch (node.kind) {
      case "literal":
        return [node.value === null ? "" : String(node.value)];
      case "template":
        return concatenated(all());
      case "list":
        // The gap at the end tells a list of one word from a line for a shell.
        return children.length === 0 && this.isPython ? [GAP] : concatenated([...all(), [""]], GAP);
      case "sum":
        return concatenated(this.isPython ? all().map(withoutNone) : all());
      case "choice":
        return this.either(alternativesOf(node));
      case "name":
        return (
          this.global(node) ??
          this.withAdditions(node, this.appended(node, this.either(this.names.sources.of(node, this.part?.callers))))
        );
      case "member":
        if (second?.value === "slice ") return sliced(this, first, second.children[0]);
        return this.global(node) ?? (first && this.member(first, keyOf(node), second));
      case "call":
        return first && resultOf(this, first, children.slice(1));
      default:
        if (node.value === EACH_ITEM) return first && this.eachItem(first);
        if (isComprehension(node)) return comprehended(this, node);
        if (node.value === "boolean_operator or") return this.either(children);
        if (node.value === "binary_operator %" && second)
          return filledIn(this, first, /%[sdr]/g, second.kind === "list" ? second.children : [second]);
        return node.value === "binary_operator /" && second ? joined(all()) : undefined;
    }
  }

  /** A value keeps no nesting, so a list is taken apart by its syntax where that is known. */
  eachItem(list: Syntax): string[] {
    const items = this.structures.itemsOf(list);
    const others = items.length > 0 ? this.unread(list) : [list];
    return [...items.flatMap((item) => this.of(item)), ...others.flatMap((it) => this.of(it)).flatMap(itemsOf)];
  }

  /** What else `node` may stand for, beside lists and records that are written out. */
  private unread(node: Syntax): Syntax[] {
    return this.structures.withParts(node).filter(({ kind }) => !/^(list|record|class|function|literal)$/.test(kind));
  }

  either(choices: Syntax[]): string[] {
    return telling(choices.flatMap((choice) => this.of(choice)));
  }

  /** After `name += …`. Where that is conditional, it may happen alone, with the others or not at all. */
  private appended(name: Syntax, given: string[]): string[] {
    const { scopes } = this.names.moduleOf(name);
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
    const added = this.names
      .moduleOf(name)
      .scopes.variableOf(name)
      .mutations.flatMap(({ node: { kind, children } }) =>
        kind === "call" && ADDS_ITEMS.test(lastName(children[0])) ? children.slice(1) : [],
      );
    return added.length > 0 ? concatenated([values, ...added.map((item) => this.of(item)), [""]], GAP) : values;
  }

  private global(node: Syntax): readonly string[] | undefined {
    const origin = this.names.originOf(node);
    const { self, args } = this.names.moduleOf(node).context;
    if (/^(__filename|__file__|import\.meta\.(url|path|filename))$/.test(origin)) return self ? [self] : undefined;
    if (/^(__dirname|import\.meta\.dir(name)?)$/.test(origin)) return self ? [folderOf(self)] : undefined;
    if (/^process\.(execPath|argv0)$/.test(origin)) return ["node"];
    if (origin === "sys.executable") return ["python"];
    const own = origin === "sys.argv" ? [] : /^(process|Bun)\.argv$/.test(origin) ? ["node"] : undefined;
    if (own) (this.part?.of ?? this).usesArguments = true;
    return own && [[...own, self ?? "-", ...args, ""].join(GAP)];
  }

  variable(name: string, near: Syntax): readonly string[] {
    const { variables } = this.names.moduleOf(near).context;
    return (Object.hasOwn(variables, name) && variables[name]) || [name === "HOME" ? "~" : unknown(`$${name}`)];
  }

  private member(object: Syntax, key: string | undefined, index?: Syntax): readonly string[] | undefined {
    if (key !== undefined && ENVIRONMENT.test(this.names.originOf(object))) return this.variable(key, object);
    // What argparse gives is the script's arguments, under other names.
    const parser = this.names.meaningOf(object);
    if (parser.kind === "call" && lastName(parser.children[0]) === "parse_args") return [ARGUMENTS];
    if (key === "parent") return this.of(object).map(folderOf);
    if (KEEPS_RECEIVER.test(key ?? "")) return this.of(object);
    if (/^\d+$/.test(key ?? "") && keyOf(object) === "parents") {
      const up = "/..".repeat(Math.min(Number(key), LIMITS.nesting));
      return this.of(object.children[0]).map((path) => folderOf(path) + up);
    }
    const isRecord = this.structures.of(object).some(({ kind }) => kind === "record");
    const keys = key !== undefined ? [key] : isRecord && index ? this.pickedByArguments(index) : undefined;
    const members = this.structures.membersOf(object, keys);
    if (members.length === 0) return this.item(object, key);
    const others = this.unread(object).flatMap((it) => this.item(it, key) ?? unknown(key ?? "…"));
    return telling([...members.flatMap((it) => this.of(it)), ...others]);
  }

  private item(object: Syntax, key: string | undefined): string[] | undefined {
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
  private pickedByArguments(index: Syntax): string[] | undefined {
    const keys = this.of(index).filter(Boolean);
    const { args } = this.names.moduleOf(index).context;
    const isGiven = (key: string): boolean => isKnown(key) && args.some((arg) => arg.includes(key));
    return keys.length > 0 && keys.every(isGiven) && !this.isInCallback(index) ? keys : undefined;
  }

  /** A function that is handed on, as in `names.forEach(load)`, gets arguments that no call shows. */
  private isInCallback(node: Syntax): boolean {
    const { scopes } = this.names.moduleOf(node);
    const own = new Set(scopes.ancestorsOf(node).flatMap(({ kind, value }) => (kind === "function" ? [value] : [])));
    return scopes
      .ofKind("call")
      .some(({ children }) => children.slice(1).some(({ kind, value }) => kind === "name" && own.has(value)));
  }
}

/** Where one of the values is a place in the repository, those that are wholly unknown tell nothing. */
const telling = (values: string[]): string[] =>
  values.some(isAnchored) ? values.filter((value) => value !== "" && (isKnown(value) || value.includes("/"))) : values;

/** `None` cannot be added to a list, so it is not what a variable that may hold one holds there. */
const withoutNone = (values: string[]): string[] =>
  values.some((value) => value.includes(GAP)) ? values.filter(Boolean) : values;
