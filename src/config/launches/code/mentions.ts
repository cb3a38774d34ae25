// Which code may lead to `claude`. Only that is evaluated, so a large file that merely mentions it costs little.
import { groupBy } from "../../../base/collections";
import { PROGRAM, PROGRAM_VARIABLE } from "../../../facts/launches/command-line";
import { COMMAND_MENTION } from "../../../facts/launches/mentions";
import type { Scopes, Variable } from "../../../reach/syntax/scopes";
import { chainOf, type Syntax, targetsOf } from "../../../reach/syntax/syntax";

const namesClaude = ({ value }: Syntax): boolean =>
  typeof value === "string" && [COMMAND_MENTION, PROGRAM, PROGRAM_VARIABLE].some((it) => it.test(value));

/** What `parent` stores its other children in: the target of an assignment, or the list in `list.push(word)`. */
function holdersIn({ kind, children: [first] }: Syntax): Syntax[] {
  const stores = kind === "declare" || kind === "assign" || (kind === "call" && first?.kind === "member");
  return stores ? targetsOf(first).map((target) => chainOf(target).root) : [];
}

/** The nodes that hold the program's name or one of its own flags, directly or through variables and results. */
export function nodesMentioningClaude(scopes: Scopes): Set<Syntax> {
  const names = groupBy(
    scopes.nodes.filter(({ kind }) => kind === "name"),
    ({ value }) => value,
  );
  const followed = new Set<Variable>();
  const found = new Set(scopes.nodes.filter(namesClaude));
  const follow = (name: Syntax): void => {
    const variable = scopes.variableOf(name);
    if (followed.has(variable)) return;
    followed.add(variable);
    // A Python class names a field with and without `self`.
    const spellings = new Set([name.value, String(name.value).replace("this.", "")]);
    for (const use of [...spellings].flatMap((it) => names.get(it) ?? []))
      if (scopes.variableOf(use) === variable) found.add(use);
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
