// The calls that go through another name, as after `run = partial(subprocess.run, check=True)`.
import { groupBy, remember } from "../../base/collections";
import type { Scopes } from "../syntax/scopes";
import { alternativesOf, lastName, objectOf, type Syntax } from "../syntax/syntax";

/** The direct calls that `call` may amount to. None, if it is one itself. */
export function directCallsOf(call: Syntax, scopes: Scopes): Syntax[] {
  const [callee, ...args] = call.children;
  const value = scopes.definitionOf(callee);
  if (value?.kind === "choice") return alternativesOf(value).map((it) => ({ ...call, children: [it, ...args] }));
  if (value?.kind === "name") return [{ ...call, children: [value, ...args] }];
  const [maker, first, ...given] = value?.kind === "call" ? value.children : [];
  const target = lastName(maker) === "bind" ? objectOf(maker) : lastName(maker) === "partial" ? first : undefined;
  // A keyword argument takes no place among the others.
  const [keywords, placed] = [given.filter(isKeyword), given.filter((it) => !isKeyword(it))];
  return target ? [{ ...call, children: [target, ...placed, ...args, ...keywords] }] : [];
}

const isKeyword = ({ kind }: Syntax): boolean => kind === "entry";

const byName = new WeakMap<Scopes, ReadonlyMap<unknown, Syntax[]>>();

/** Those of a file that amount to a call of the function `name`. */
export const indirectCallsTo = (name: unknown, scopes: Scopes): Syntax[] =>
  remember(byName, scopes, () => {
    const calls = scopes.ofKind("call").flatMap((call) => directCallsOf(call, scopes));
    return groupBy(calls, ({ children: [callee] }) => callee?.kind === "name" && lastName(callee));
  }).get(name) ?? [];
