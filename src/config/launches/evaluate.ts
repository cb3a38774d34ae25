import { once, remember } from "../../base/collections";
import { Failure } from "../../base/failure";
import { LIMITS } from "../../base/limits";
import { say } from "../../base/prose";
import { camelCase } from "../../facts/launches/options";
import { COPYING_CALLS, RECORD_CALLS, TELLING_OPTIONS } from "../../facts/launches/sdk";
import type { Scopes, Variable } from "../../reach/syntax/scopes";
import { descendants, lastName, type Syntax } from "../../reach/syntax/syntax";
import { append, type Entries, entriesIn, REST, toJson, unread, type Value } from "./value";

/** Reads literals and constants without running anything. */
export class Evaluator {
  /** The nodes that are part of some other value. */
  readonly used = new Set<Syntax>();
  private readonly open = new Set<Syntax>();
  private readonly origins = new WeakMap<Value, Syntax>();
  private lookups = 0;
  private steps = 0;

  /** `isAside` picks out nodes that no unreadable value is taken to depend on. */
  constructor(
    private readonly scopes: Scopes,
    private readonly isAside: (node: Syntax) => boolean,
  ) {}

  evaluate(node: Syntax): Value {
    this.spend(1);
    if (this.lookups === 0) this.used.add(node);
    if (this.open.has(node)) return this.unknown(node);
    this.open.add(node);
    const value = this.read(node) ?? this.unknown(node);
    this.open.delete(node);
    if (value.data instanceof Map) remember(this.origins, value, () => node);
    return value;
  }

  /** The record that entries and spreads make. */
  record(parts: Syntax[], line: number): Value {
    const entries: Entries = new Map();
    for (const part of parts) {
      const [first = part, second = part] = part.kind === "entry" || part.kind === "spread" ? part.children : [];
      const { data } = this.evaluate(first);
      if (part.kind === "entry" && typeof data === "string") entries.set(data, this.evaluate(second));
      else if (data instanceof Map) this.merge(entries, data);
      else for (const key of this.keysOf(first)) this.obscure(entries, key, part, [part]);
    }
    return { data: entries, line };
  }

  /** `value`, less whatever the file later does to the variable that holds it. */
  afterMutations(value: Value, name: Syntax): Value {
    let result = value;
    for (const mutation of this.scopes.mutationsOf(this.scopes.variableOf(name))) {
      const { node, key } = mutation;
      const sources = this.scopes.sourcesOf(mutation);
      this.spend(sources.length);
      this.used.add(node);
      if (result.data instanceof Map) this.obscure(result.data, key ?? REST, node, sources);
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
    const taken = TELLING_OPTIONS.has(camelCase(name)) ? object : value;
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
    const definition = this.scopes.definitionOf(callee);
    const name = definition?.kind === "import" ? String(definition.value) : lastName(callee);
    if (definition?.kind === "function") {
      const returns = descendants(definition).filter((node) => this.returnsFrom(node, definition));
      const [result] = returns.length === 1 ? (returns[0]?.children ?? []) : [];
      return result && this.evaluate(result);
    }
    if (RECORD_CALLS.has(name)) return this.record(args, line);
    if (COPYING_CALLS.has(name) && args[0] && !args[1]) return this.evaluate(args[0]);
    const object = callee?.kind === "member" && name === "concat" ? callee.children[0] : undefined;
    return object && this.sum([object, ...args], line);
  }

  private returnsFrom(node: Syntax, callable: Syntax): boolean {
    this.spend(1);
    return node.kind === "return" && this.scopes.ancestorsOf(node).find(({ kind }) => kind === "function") === callable;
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

  private obscure(entries: Entries, key: string, node: Syntax, sources: Syntax[]): void {
    entries.set(key, this.unknown(node, sources, entries.get(key)));
  }

  private unknown(node: Syntax, sources = [node], former?: Value): Value {
    return { line: node.line, data: once(() => unread([former && toJson(former), this.outline(sources)])) };
  }

  /** `sources` and all that they depend on in the file. Variables are numbered, so a new name changes nothing. */
  private outline(sources: Syntax[]): unknown[] {
    const outline: unknown[] = [];
    const pending = [...sources];
    const numbers = new Map<Variable, number>();
    const add = (nodes: Syntax[]): void => {
      this.spend(nodes.length);
      pending.push(...nodes);
    };
    const numberOf = (variable: Variable): number =>
      remember(numbers, variable, () => {
        for (const it of variable.bindings) add([it, ...this.scopes.conditionsOf(it), ...this.scopes.argumentsFor(it)]);
        for (const it of this.scopes.mutationsOf(variable)) add(this.scopes.sourcesOf(it));
        return numbers.size;
      });
    const visit = (node: Syntax): void => {
      this.spend(1);
      const variable = node.kind === "name" ? this.scopes.variableOf(node) : undefined;
      const number = variable && numberOf(variable);
      outline.push(node.kind, variable?.bindings.length ? number : node.kind === "function" ? "" : node.value);
      for (const child of node.children) if (!this.isAside(child)) visit(child);
      outline.push("end");
    };
    for (const node of pending) if (!this.isAside(node)) visit(node);
    return outline;
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.evaluationSteps)
      throw new Failure(say`its options take over ${LIMITS.evaluationSteps} steps to read`);
  }
}
