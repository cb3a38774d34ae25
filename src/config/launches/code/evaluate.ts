// The values of expressions in JavaScript and Python, with their lines.
import { once, remember } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { camelCase } from "../../../facts/launches/options";
import { COPYING_CALLS, DISTINCTIVE_OPTIONS, RECORD_CALLS } from "../../../facts/launches/sdk";
import { ENVIRONMENT, GETS_VARIABLE } from "../../../reach/code/libraries";
import type { Scopes } from "../../../reach/syntax/scopes";
import {
  chainOf,
  descendants,
  lastName,
  literalIn,
  objectOf,
  returnsIn,
  type Syntax,
} from "../../../reach/syntax/syntax";
import { placeholderFor, unread, withDigest } from "../placeholders";
import { append, type Entries, entriesIn, REST, toJson, type Value } from "../value";
import type { Imports, Module } from "./modules";
import { RECORD_PATTERN, sourcesOfValue } from "./value-sources";

interface EvaluatorOptions {
  /** Picks out nodes that no unreadable value is taken to depend on. */
  isIgnored?: (node: Syntax) => boolean;
  /** A change to anything that a value depends on is as serious as a change to the value. */
  isStrict?: boolean;
}

/** `PATH`, for `process.env.PATH`, `os.environ["PATH"]` and `os.getenv("PATH")`. */
function variableReadBy({ kind, children: [first, key] }: Syntax): string | undefined {
  if (kind !== "member" && kind !== "call") return undefined;
  const { root, keys } = first ? chainOf(first) : { root: first, keys: [] };
  const path = [root, ...keys].map((it) => it?.value).join(".");
  return ENVIRONMENT.test(path) || GETS_VARIABLE.test(path) ? literalIn(key) : undefined;
}

/** Reads literals and constants without running anything. Any other value becomes a placeholder. */
export class Evaluator {
  /** The nodes that are part of some other value. */
  readonly used = new Set<Syntax>();
  /** What `sourcesOfValue` gave for the definitions that other files import from this one. */
  readonly exportedSources = new Map<string, unknown[]>();
  private readonly open = new Set<Syntax>();
  private readonly origins = new WeakMap<Value, Syntax>();
  private lookups = 0;
  private steps = 0;

  private readonly scopes: Scopes;

  constructor(
    readonly module: Module,
    private readonly imports: Imports,
    readonly options: EvaluatorOptions = {},
    private readonly others = new Map<Module, Evaluator>(),
  ) {
    this.scopes = module.scopes;
    others.set(module, this);
  }

  evaluate(node: Syntax): Value {
    this.spend(1);
    if (this.lookups === 0) this.used.add(node);
    if (this.open.has(node)) return this.unknown(node);
    this.open.add(node);
    const value = this.read(node) ?? this.unknown(node);
    this.open.delete(node);
    value.file ??= this.module.file;
    value.variable ??= variableReadBy(node);
    if (value.data instanceof Map) remember(this.origins, value, () => node);
    return value;
  }

  /** What a function of this file may return. */
  returnsOf(callee: Syntax): Syntax[] {
    const definition = callee.kind === "function" ? callee : this.scopes.definitionOf(callee);
    if (definition?.kind !== "function") return [];
    this.spend(descendants(definition).length);
    return returnsIn(definition).map((node) => node.children[0] ?? { ...node, kind: "literal", value: null });
  }

  /** A placeholder that changes with `sources`, and with all that they depend on. */
  placeholderOf(sources: Syntax[], former?: unknown): string {
    const earlier = JSON.stringify(former ?? null);
    const all = [JSON.parse(withDigest("all", earlier)), sourcesOfValue(this, sources, "all")];
    // This round only finds out which files to load.
    if (this.imports.isIncomplete()) return unread("");
    if (this.options.isStrict) return unread(all);
    const near = sourcesOfValue(this, sources, "near");
    // With no such pattern the two are equal, and the steps are limited.
    const nearest = near.includes(RECORD_PATTERN) ? sourcesOfValue(this, sources, "nearest") : near;
    return placeholderFor({
      all,
      near: [withDigest("near", earlier), near],
      nearest: [withDigest("nearest", earlier), nearest],
    });
  }

  /** The definition of what `node` imports, with the evaluator of its file. */
  imported(node: Syntax | undefined): { evaluator: Evaluator; node: Syntax } | undefined {
    const found = node && this.imports.definitionOf(this.module, node);
    if (!found) return undefined;
    const { imports, options, others } = this;
    return {
      node: found.node,
      evaluator: others.get(found.module) ?? new Evaluator(found.module, imports, options, others),
    };
  }

  /** The record that entries and spreads make. */
  record(parts: Syntax[], line: number): Value {
    const entries: Entries = new Map();
    for (const part of parts) {
      const [first = part, second = part] = part.kind === "entry" || part.kind === "spread" ? part.children : [];
      const { data } = this.evaluate(first);
      if (part.kind === "entry" && typeof data === "string") entries.set(data, this.evaluate(second));
      else if (data instanceof Map) this.merge(entries, data);
      else for (const key of this.keysOf(first)) this.setUnread(entries, key, part, [part]);
    }
    return { data: entries, line };
  }

  /** What the file later changes becomes unread. After `options.tools = x`, that is the key `tools` of `options`. */
  afterMutations(value: Value, name: Syntax): Value {
    let result = value;
    for (const mutation of this.scopes.mutationsOf(this.scopes.variableOf(name))) {
      const { node, key } = mutation;
      const sources = this.scopes.sourcesOf(mutation);
      this.spend(sources.length);
      this.used.add(node);
      if (result.data instanceof Map) this.setUnread(result.data, key ?? REST, node, sources);
      else if (typeof result.data === "function" || Array.isArray(result.data))
        result = this.unknown(node, sources, result);
    }
    return result;
  }

  private read(node: Syntax): Value | undefined {
    const { kind, children, line } = node;
    if (kind === "literal") return { data: node.value ?? null, line };
    if (kind === "record") return this.record(children, line);
    if (kind === "call") return this.call(node);
    if (kind === "list") return { data: children.flatMap((child) => this.items(child)), line };
    if (kind === "sum" || kind === "template") return this.sum(children, line);
    const imported = this.imported(node);
    if (imported) return this.afterMutations(imported.evaluator.evaluate(imported.node), node);
    if (kind === "member") return this.member(children);
    if (kind === "class") return this.fields(node);
    const definition = this.scopes.definitionOf(node);
    return definition && this.afterMutations(this.evaluate(definition), node);
  }

  /** Taking one member does not use the rest of an object, which may hold options for some other place. */
  private member(children: Syntax[]): Value | undefined {
    this.lookups++;
    const [object, key] = children.map((child) => this.evaluate(child));
    this.lookups--;
    const name = typeof key?.data === "string" ? key.data : REST;
    const value = name === REST ? undefined : entriesIn(object).get(name);
    const taken = DISTINCTIVE_OPTIONS.has(camelCase(name)) ? object : value;
    const origin = taken && this.origins.get(taken);
    if (origin && this.lookups === 0) this.used.add(origin);
    return value;
  }

  private fields({ children, line }: Syntax): Value {
    const names = children
      .flatMap((child) => (child.kind === "body" ? child.children.flatMap((it) => it.children) : child))
      .flatMap((child) => (child.kind === "declare" ? child.children.slice(0, 1) : []));
    return { line, data: new Map(names.map((name) => [lastName(name), this.evaluate(name)])) };
  }

  private items(node: Syntax): Value[] {
    const value = this.evaluate(node.kind === "spread" ? (node.children[0] ?? node) : node);
    return node.kind === "spread" && Array.isArray(value.data) ? value.data : [value];
  }

  private sum(nodes: Syntax[], line: number): Value | undefined {
    const operands = nodes.map((node) => this.evaluate(node));
    const parts = operands.map(({ data }) => data);
    if (parts.some(Array.isArray))
      return { line, data: operands.flatMap((it) => (Array.isArray(it.data) ? it.data : it)) };
    if (parts.every((part) => part instanceof Map)) return { line, data: parts.reduce((a, b) => this.merge(a, b)) };
    if (!parts.every((part) => typeof part === "string")) return undefined;
    const data = parts.join("");
    this.spend(data.length >> 4);
    return { data, line };
  }

  private call({ children: [callee, ...args], line }: Syntax): Value | undefined {
    const name = this.scopes.calledName(callee);
    const { evaluator, node } = this.imported(callee) ?? { evaluator: this, node: callee };
    const [result, another] = node ? evaluator.returnsOf(node) : [];
    const value = result && !another ? evaluator.evaluate(result) : undefined;
    // Another file's function knows nothing of the arguments here, so what it leaves unread depends on them too.
    if (result && (evaluator === this || args.length === 0)) return value;
    if (result) return value && this.withArguments(value, args);
    if (RECORD_CALLS.has(name)) return this.record(args, line);
    if (COPYING_CALLS.has(name) && args[0] && !args[1]) return this.evaluate(args[0]);
    const object = name === "concat" ? objectOf(callee) : undefined;
    return object && this.sum([object, ...args], line);
  }

  private withArguments(value: Value, args: Syntax[]): Value {
    const { data } = value;
    if (typeof data === "function") return { ...value, data: once(() => this.placeholderOf(args, data())) };
    if (Array.isArray(data)) return { ...value, data: data.map((item) => this.withArguments(item, args)) };
    if (!(data instanceof Map)) return value;
    return { ...value, data: new Map([...data].map(([key, item]) => [key, this.withArguments(item, args)])) };
  }

  private merge(entries: Entries, more: Entries): Entries {
    for (const [key, value] of more) {
      if (key === REST) append(entries, key, value);
      else entries.set(key, value);
    }
    return entries;
  }

  /** The keys that spreading `node` may set. `...(x ? { a } : {})` sets no other than `a`. */
  private keysOf(node: Syntax): string[] {
    if (node.kind === "choice") return node.children.slice(1).flatMap((side) => this.keysOf(side));
    const { data } = this.evaluate(node);
    return data instanceof Map ? [...data.keys()] : data === null ? [] : [REST];
  }

  private setUnread(entries: Entries, key: string, node: Syntax, sources: Syntax[]): void {
    entries.set(key, this.unknown(node, sources, entries.get(key)));
  }

  private unknown(node: Syntax, sources = [node], former?: Value): Value {
    return { line: node.line, data: once(() => this.placeholderOf(sources, former && toJson(former))) };
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.evaluationSteps)
      throw new Failure(say`its options take over ${LIMITS.evaluationSteps} steps to read`);
  }
}
