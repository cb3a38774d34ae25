// What a value that cannot be read depends on, in a form that a reformatting leaves the same.
import { remember } from "../../../base/collections";
import { LIMITS } from "../../../base/limits";
import { PERMISSION_NAME } from "../../../facts/launches/sdk";
import type { Variable } from "../../../reach/syntax/scopes";
import { descendants, type Syntax } from "../../../reach/syntax/syntax";
import type { Evaluator } from "./evaluate";

/**
 * The core is what bears most directly on the value, so an edit there is more serious. It is the value's own code,
 * what its variables are set to, and any code further away that names a tool or a mode.
 */
type Extent = "all" | "core";

const namesPermission = (value: unknown): boolean => typeof value === "string" && PERMISSION_NAME.test(value);

const isCode = ({ module: { scopes } }: Evaluator, node: Syntax): boolean =>
  /^(function|class|call)$/.test((scopes.definitionOf(node) ?? node).kind);

/**
 * `sources` and all that they depend on. Variables are numbered, so a new name changes nothing.
 * Imported constants are followed from file to file, and imported functions only from the first.
 */
export function sourcesOfValue(evaluator: Evaluator, sources: Syntax[], extent: Extent, depth = 0): unknown[] {
  const { scopes } = evaluator.module;
  const { isAside = () => false } = evaluator.options;
  const outline: unknown[] = [];
  const pending = sources.map((node) => ({ nodes: [node], distance: depth }));
  const followed = new Set<Variable | string>();
  const numbers = new Map<Variable, number>();

  function add(nodes: Syntax[], distance: number): void {
    evaluator.spend(nodes.length);
    pending.push({ nodes, distance });
  }

  function followVariable(variable: Variable, distance: number): void {
    followed.add(variable);
    for (const binding of variable.bindings) {
      add([binding, ...scopes.conditionsOf(binding)], distance + 1);
      add(scopes.argumentsFor(binding), distance + 2);
    }
    for (const mutation of scopes.mutationsOf(variable)) add(scopes.sourcesOf(mutation), distance + 1);
  }

  function followImport(node: Syntax, isKept: boolean): void {
    const found = depth < LIMITS.importDepth ? evaluator.imported(node) : undefined;
    if (!found || (depth > 0 && isCode(found.evaluator, found.node))) return;
    const key = `${found.evaluator.module.file}:${found.node.line}:${found.node.value}`;
    if (followed.has(key)) return;
    followed.add(key);
    const inner = sourcesOfValue(found.evaluator, [found.node], extent, depth + 1);
    if (inner.length > 0 && (isKept || inner.flat(LIMITS.importDepth).some(namesPermission))) outline.push(inner);
  }

  function visit(node: Syntax, distance: number, isKept: boolean): void {
    evaluator.spend(1);
    const variable = node.kind === "name" ? scopes.variableOf(node) : undefined;
    if (variable && !followed.has(variable)) followVariable(variable, distance);
    if (isKept) {
      const number = variable && remember(numbers, variable, () => numbers.size);
      outline.push(node.kind, variable?.bindings.length ? number : node.kind === "function" ? "" : node.value);
    }
    followImport(node, isKept);
    for (const child of node.children) if (!isAside(child)) visit(child, distance, isKept);
    if (isKept) outline.push("end");
  }

  for (const { nodes, distance } of pending) {
    const isNamed = (node: Syntax): boolean => descendants(node).some(({ value }) => namesPermission(value));
    const isKept = extent === "all" || distance < 2 || nodes.some(isNamed);
    for (const node of nodes) if (!isAside(node)) visit(node, distance, isKept);
  }
  return outline;
}
