// What a value that cannot be read depends on, in a form that a reformatting leaves the same.
import { remember } from "../../../base/collections";
import { LIMITS } from "../../../base/limits";
import { PERMISSION_NAME } from "../../../facts/launches/sdk";
import type { Scopes, Variable } from "../../../reach/syntax/scopes";
import { descendants, keyOf, type Syntax, targetsOf } from "../../../reach/syntax/syntax";
import type { Evaluator } from "./evaluate";

/**
 * "near" is the value's own code, what its variables are set to, and any code further away that names a tool or a mode.
 * For `tools.filter(isSafe)`, that is this call, `tools` and `isSafe`, but not a logger that `isSafe` calls.
 * "nearest" also leaves out the other names in `const { tools, title } = options`.
 */
type Extent = "all" | "near" | "nearest";

/** The value of the node for `{ tools, title }` as a target. */
export const RECORD_PATTERN = "ObjectPattern";

const namesPermission = (value: unknown): boolean => typeof value === "string" && PERMISSION_NAME.test(value);

const isCallableOrCall = ({ module: { scopes } }: Evaluator, node: Syntax): boolean =>
  /^(function|class|call)$/.test((scopes.definitionOf(node) ?? node).kind);

/** `hooks`, for `options` in `options.hooks`. A method, as in `options.entries()`, may use every member. */
function keyTakenFrom(name: Syntax, { parents }: Scopes): string | undefined {
  const member = parents.get(name);
  const outer = member && parents.get(member);
  const isMethod = outer?.kind === "call" && outer.children[0] === member;
  return member?.kind === "member" && !isMethod ? keyOf(member) : undefined;
}

/** The binding without the other names that it takes out of a record. What `...rest` holds depends on them. */
function ownPartOf(binding: Syntax, variable: Variable, scopes: Scopes): Syntax {
  const [target, ...values] = binding.children;
  if (target && /^(declare|assign|default)$/.test(binding.kind))
    return { ...binding, children: [ownPartOf(target, variable, scopes), ...values] };
  if (binding.value !== RECORD_PATTERN) return binding;
  const own = binding.children.filter((it) => targetsOf(it).some((name) => scopes.variableOf(name) === variable));
  return own.some(({ kind }) => kind === "spread") ? binding : { ...binding, children: own };
}

/**
 * `sources` and all that they depend on. Variables are numbered, so a new name changes nothing.
 * Imported constants are followed from file to file, and imported functions only from the first.
 */
export function sourcesOfValue(evaluator: Evaluator, sources: Syntax[], extent: Extent, depth = 0): unknown[] {
  const { scopes } = evaluator.module;
  const { isIgnored = () => false } = evaluator.options;
  const outline: unknown[] = [];
  const pending = sources.map((node) => ({ nodes: [node], distance: depth }));
  const followed = new Map<Variable, Set<string | undefined>>();
  const imported = new Set<string>();
  const numbers = new Map<Variable, number>();

  function add(nodes: Syntax[], distance: number): void {
    evaluator.spend(nodes.length);
    pending.push({ nodes, distance });
  }

  /** `key` is the one member that is taken from it. Changes to its other members are left out. */
  function followVariable(variable: Variable, key: string | undefined, distance: number): void {
    const keys = followed.get(variable);
    if (keys?.has(key) || keys?.has(undefined)) return;
    followed.set(variable, new Set(keys).add(key));
    for (const binding of keys ? [] : variable.bindings) {
      add(
        [extent === "nearest" ? ownPartOf(binding, variable, scopes) : binding, ...scopes.conditionsOf(binding)],
        distance + 1,
      );
      add(scopes.argumentsFor(binding), distance + 2);
    }
    for (const mutation of scopes.mutationsOf(variable))
      if ((key ?? mutation.key) === (mutation.key ?? key)) add(scopes.sourcesOf(mutation), distance + 1);
  }

  function followImport(node: Syntax, isKept: boolean): void {
    const found = depth < LIMITS.importDepth ? evaluator.imported(node) : undefined;
    if (!found || (depth > 0 && isCallableOrCall(found.evaluator, found.node))) return;
    const key = `${found.evaluator.module.file}:${found.node.line}:${found.node.value}`;
    if (imported.has(key)) return;
    imported.add(key);
    const inner = remember(found.evaluator.exportedSources, `${key}:${found.node.kind}:${extent}:${depth}`, () =>
      sourcesOfValue(found.evaluator, [found.node], extent, depth + 1),
    );
    if (inner.length > 0 && (isKept || inner.flat(LIMITS.importDepth).some(namesPermission))) outline.push(inner);
  }

  function visit(node: Syntax, distance: number, isKept: boolean): void {
    evaluator.spend(1);
    const variable = node.kind === "name" ? scopes.variableOf(node) : undefined;
    if (variable) followVariable(variable, extent === "all" ? undefined : keyTakenFrom(node, scopes), distance);
    if (isKept) {
      const number = variable && remember(numbers, variable, () => numbers.size);
      outline.push(node.kind, variable?.bindings.length ? number : node.kind === "function" ? "" : node.value);
    }
    followImport(node, isKept);
    for (const child of node.children) if (!isIgnored(child)) visit(child, distance, isKept);
    if (isKept) outline.push("end");
  }

  for (const { nodes, distance } of pending) {
    const isNamed = (node: Syntax): boolean => descendants(node).some(({ value }) => namesPermission(value));
    const isKept = extent === "all" || distance < 2 || nodes.some(isNamed);
    for (const node of nodes) if (!isIgnored(node)) visit(node, distance, isKept);
  }
  return outline;
}
