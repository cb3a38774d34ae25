// Which code may lead to `claude`. Only that is evaluated, so a large file that merely mentions it costs little.
import { groupBy, remember } from "../../../base/collections";
import { PROGRAM, PROGRAM_VARIABLE } from "../../../facts/launches/command-line";
import { COMMAND_MENTION } from "../../../facts/launches/mentions";
import type { Scopes, Variable } from "../../../reach/syntax/scopes";
import { chainOf, isAssignment, lastName, type Syntax, targetsOf } from "../../../reach/syntax/syntax";

const namesClaude = ({ value }: Syntax): boolean =>
  typeof value === "string" && [COMMAND_MENTION, PROGRAM, PROGRAM_VARIABLE].some((it) => it.test(value));

/** What a node stores its other children in: the target of an assignment, or the list in `list.push(word)`. */
function holdersIn(node: Syntax): Syntax[] {
  const [first] = node.children;
  const stores = isAssignment(node) || (node.kind === "call" && first?.kind === "member");
  return stores ? targetsOf(first).map((target) => chainOf(target).root) : [];
}

/** The nodes that hold the program's name or one of its own flags, directly or through variables and results. */
export const nodesMentioningClaude = (scopes: Scopes): Set<Syntax> => remember(known, scopes, () => search(scopes));

const known = new WeakMap<Scopes, Set<Syntax>>();

function search(scopes: Scopes): Set<Syntax> {
  // A Python class names a field with and without `self`.
  const unresolved = groupBy(scopes.ofKind("name"), lastName);
  const uses = new Map<Variable, Syntax[]>();
  const found = new Set(scopes.nodes.filter(namesClaude));
  const follow = (name: Syntax): void => {
    for (const use of unresolved.get(lastName(name)) ?? []) remember(uses, scopes.variableOf(use), () => []).push(use);
    unresolved.delete(lastName(name));
    const variable = scopes.variableOf(name);
    for (const use of uses.get(variable) ?? []) found.add(use);
    uses.delete(variable);
  };
  // A Set visits what is added while it is iterated.
  for (const node of found) {
    const parent =
      node.kind === "return"
        ? scopes.ancestorsOf(node).find(({ kind }) => kind === "function")
        : scopes.parents.get(node);
    if (!parent || (parent.kind === "function" && node.kind !== "return")) continue;
    found.add(parent);
    for (const holder of holdersIn(parent)) if (holder.kind === "name") follow(holder);
  }
  return found;
}
