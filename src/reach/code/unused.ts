// The functions of a JavaScript file that cannot run.
import { groupBy, once } from "../../base/collections";
import type { Scopes } from "../syntax/scopes";
import { descendants, type Syntax } from "../syntax/syntax";

/** All the nodes of each function that is not exported, and whose name the code holds only once. */
export function unusedNodes(scopes: Scopes, text: string): Set<Syntax> {
  // These reach a function by a name that is computed.
  if (scopes.ofKind("name").some(({ value }) => /^(eval|globalThis|global)$/.test(String(value)))) return new Set();
  const uses = groupBy([...scopes.ofKind("name"), ...scopes.ofKind("literal")], ({ value }) => value);
  const isExported = (node: Syntax): boolean =>
    scopes
      .ancestorsOf(node)
      .slice(0, 2)
      .some(({ value }) => /^Export/.test(String(value)));
  const words = once(() => groupBy(text.replace(/^[ \t]*\/\/.*/gm, "").match(/[\w$]+/g) ?? [], (word) => word));
  const unused = scopes.ofKind("declare").filter((node) => {
    const [name, value] = node.children;
    if (name?.kind !== "name" || value?.kind !== "function" || uses.get(name.value)?.length !== 1) return false;
    // The tree leaves out some uses, such as those in JSX.
    const word = String(name.value);
    return !word.startsWith("this.") && !isExported(node) && words().get(word)?.length === 1;
  });
  return new Set(unused.flatMap((node) => descendants(node)));
}
