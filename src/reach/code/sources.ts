// What a name in JavaScript or Python may have been given: by an assignment, a loop, a pattern or a caller.
import { groupBy, remember } from "../../base/collections";
import type { Scopes } from "../syntax/scopes";
import {
  descendants,
  isAssignment,
  keyOf,
  lastName,
  made,
  madeLiteral,
  objectOf,
  type Syntax,
  targetsOf,
} from "../syntax/syntax";
import { indirectCallsTo } from "./indirect-calls";
import { CALLS_FOR_ITEMS } from "./libraries";
import { importedCalls, type Module } from "./modules";
import type { Names } from "./names";

/** The `value` of a node that stands for each item of its child. */
export const EACH_ITEM = "item";

/** The key of what a pattern such as `{ a, ...b }` takes from a value. */
export const ANY_PART = "…";

export const eachItem = (list: Syntax): Syntax => ({ ...made("other", list, list), value: EACH_ITEM });
const member = (object: Syntax, key: string): Syntax => made("member", object, object, madeLiteral(key, object));
const itemsFrom = (list: Syntax, start: number): Syntax =>
  made("member", list, list, { ...made("other", list, madeLiteral(start, list)), value: "slice " });

/** Follows some functions for one of their calls each. */
export interface Callers {
  picked: ReadonlyMap<Syntax, Syntax>;
  /** The functions whose parameters were needed. */
  needed: Set<Syntax>;
}

export class Sources {
  private readonly known = new Map<Syntax[], Syntax[]>();
  private readonly calls = new Map<Syntax, Syntax[]>();

  constructor(private readonly names: Names) {}

  bindingsOf(name: Syntax): Syntax[] {
    const { scopes } = this.names.moduleOf(name);
    const bindings = loopsOf(scopes).inComprehensions.get(name) ?? scopes.variableOf(name).bindings;
    if (bindings.length < 2 || !bindings.some(isLoop)) return bindings;
    // In Python, two loops may share a variable.
    this.names.count(bindings.length);
    const around = scopes.ancestorsOf(name);
    const isOtherLoop = (it: Syntax): boolean => isLoop(it) && !around.includes(scopes.parents.get(it) ?? it);
    return bindings.some((it) => isLoop(it) && !isOtherLoop(it)) ? bindings.filter((it) => !isOtherLoop(it)) : bindings;
  }

  of(name: Syntax, callers?: Callers): Syntax[] {
    const bindings = this.bindingsOf(name);
    const given = (): Syntax[] =>
      bindings.flatMap((binding) =>
        isAssignment(binding) ? assignedBy(binding, name) : this.passedFor(binding, name, callers),
      );
    return callers && !bindings.every(isAssignment) ? given() : remember(this.known, bindings, given);
  }

  /** The calls of a function. `list.forEach(f)` counts as one that passes an item. */
  callsOf(callable: Syntax): Syntax[] {
    return remember(this.calls, callable, () => {
      const home = this.names.moduleOf(callable);
      const { scopes, unused } = home;
      const { byCallback } = loopsOf(scopes);
      const loops = [callable, callable.value].flatMap((key) => (key && byCallback.get(key)) || []);
      return [
        ...scopes.callsTo(callable.value).filter((call) => !unused.has(call) && !importedCalls(home).has(call)),
        ...indirectCallsTo(callable.value, scopes),
        ...loops.flatMap(({ children: [callee] }) => {
          const list = objectOf(callee);
          return list && !unused.has(list) ? made("call", list, callable, eachItem(list)) : [];
        }),
        ...(scopes.parents.get(callable)?.kind === "call" ? [] : this.callsFromOthers(callable, home)),
      ];
    });
  }

  /** A file that imports `home` may give the function any name, and may call a method on any object. */
  private callsFromOthers(callable: Syntax, home: Module): Syntax[] {
    const { modules, structures } = this.names;
    const declared = String(home.scopes.parents.get(callable)?.children[0]?.value);
    const isMethod = declared.startsWith("this.");
    const isConstructor = /^this\.(constructor|__init__)$/.test(declared);
    const called = isConstructor ? home.scopes.ancestorsOf(callable).find(({ kind }) => kind === "class") : callable;
    this.names.count(modules.length / 64);
    return modules.flatMap((other) => {
      const named =
        other === home
          ? []
          : [...other.scopes.callsTo(callable.value), ...indirectCallsTo(callable.value, other.scopes)];
      const isImporter = home.importers.has(other);
      const candidates = isImporter ? [...new Set([...named, ...importedCalls(other)])] : named;
      this.names.count(candidates.length / 4);
      return candidates.filter((call) => {
        const [callee = call] = call.children;
        if (other.unused.has(call)) return false;
        const isOnObject = !!objectOf(callee) || String(callee.value).startsWith("this.");
        if (isMethod && isImporter && isOnObject && !importedCalls(other).has(call)) return true;
        return structures.of(callee).some((it) => it === called);
      });
    });
  }

  private passedFor(parameter: Syntax, name: Syntax, callers: Callers | undefined): Syntax[] {
    const { scopes } = this.names.moduleOf(parameter);
    const callable = scopes.callableOf(parameter);
    if (!callable) return [];
    callers?.needed.add(callable);
    const picked = callers?.picked.get(callable);
    const position = callable.children[0]?.children.indexOf(parameter) ?? 0;
    const passed = (picked ? [picked] : this.callsOf(callable)).flatMap((call): Syntax[] => {
      const args = scopes.argumentsFor(parameter, [call]);
      const places = new Map(call.children.slice(1).map((arg, place) => [arg, place]));
      this.names.count(places.size);
      const before = (arg: Syntax): number => position - (places.get(arg) ?? 0);
      const rest = (arg: Syntax): Syntax => (before(arg) > 0 ? made("spread", arg, itemsFrom(arg, before(arg))) : arg);
      if (parameter.kind === "spread")
        return [made("list", call, ...args.filter(({ kind }) => kind !== "entry").map(rest))];
      return args.flatMap((arg) => {
        if (arg.kind === "spread") return before(arg) >= 0 ? member(arg, String(before(arg))) : [];
        return arg.kind === "entry" ? arg.children.slice(1) : arg;
      });
    });
    const isLeftOut = picked && passed.length === 0 && parameter.kind !== "default";
    return isLeftOut ? [madeLiteral(null, parameter)] : takenBy(parameter, name, passed);
  }
}

const isLoop = ({ children: [, value] }: Syntax): boolean =>
  value?.kind === "other" && /^(for|ForOfStatement)$/.test(String(value.value));

function assignedBy(binding: Syntax, name: Syntax): Syntax[] {
  const [target, value] = binding.children;
  if (!target || !value || binding.value === "+=") return [];
  return takenBy(target, name, [isLoop(binding) ? { ...value, value: EACH_ITEM } : value]);
}

/** The part of each value that a pattern, such as `{ a: [b] }`, gives to `name`. */
function takenBy(pattern: Syntax, name: Syntax, values: Syntax[]): Syntax[] {
  const [first, second] = pattern.children;
  if (!first) return values;
  if (pattern.kind === "spread") return takenBy(first, name, values);
  if (pattern.kind === "default") return takenBy(first, name, second ? [...values, second] : values);
  const position = pattern.children.findIndex((it) => targetsOf(it).some(({ value }) => value === name.value));
  const part = pattern.children[position];
  if (!part) return values;
  const isList = pattern.kind === "list" || /^(ArrayPattern|list_pattern)/.test(String(pattern.value));
  const taken = (value: Syntax): Syntax => {
    if (!isList) return member(value, keyOf(part) ?? ANY_PART);
    return part.kind === "spread" ? itemsFrom(value, position) : member(value, String(position));
  };
  return takenBy(part.kind === "entry" ? (part.children[1] ?? part) : part, name, values.map(taken));
}

interface Loops {
  /** Calls such as `list.forEach(f)`, by the function or its name. */
  byCallback: ReadonlyMap<unknown, Syntax[]>;
  /** For each `a` in Python's `[f(a) for a in b]`, the loop as a binding. */
  inComprehensions: ReadonlyMap<Syntax, Syntax[]>;
}

const loops = new WeakMap<Scopes, Loops>();

const loopsOf = (scopes: Scopes): Loops =>
  remember(loops, scopes, () => {
    const clauses = scopes.ofKind("other").filter(({ value }) => value === "for_in_clause for in");
    const uses = clauses.flatMap((clause) => {
      const [target = clause, list = clause] = clause.children;
      const byName = new Map(
        targetsOf(target).map((it) => [it.value, [made("declare", clause, target, eachItem(list))]]),
      );
      return descendants(scopes.parents.get(clause) ?? clause).flatMap((it): [Syntax, Syntax[]][] => {
        const binding = it.kind === "name" && byName.get(it.value);
        return binding ? [[it, binding]] : [];
      });
    });
    const calls = CALLS_FOR_ITEMS.flatMap((name) => scopes.callsTo(name));
    return {
      byCallback: groupBy(calls, ({ children: [, callback] }) =>
        callback?.kind === "name" ? lastName(callback) : callback,
      ),
      inComprehensions: new Map(uses),
    };
  });
