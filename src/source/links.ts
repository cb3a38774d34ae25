import { LIMITS } from "../base/limits";
import { inFolder, parentOf } from "../base/paths";

export const leavesRepository = (resolved: string): boolean => /^(\/|\.\.(\/|$))/.test(resolved);

/** Where `path` finally leads: a path from the root, `../…` or an absolute one. `undefined` if it never ends. */
export function resolveLinks(path: string, targets: ReadonlyMap<string, string>): string | undefined {
  const namesOf = (text: string): string[] => text.split("/", LIMITS.pathNames + 1).reverse();
  const pending = namesOf(path);
  let resolved = "";
  let [hops, names] = [0, pending.length];
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (hops > LIMITS.linkHops || names > LIMITS.pathNames) return undefined;
    if (name === "" || name === ".") continue;
    if (name === ".." && !/^$|(^|\/)\.\.$/.test(resolved)) {
      resolved = parentOf(resolved);
      continue;
    }
    const next = inFolder(resolved, name);
    const target = targets.get(next);
    if (target?.startsWith("/")) return [target, ...pending.reverse()].join("/");
    if (target === undefined) resolved = next;
    else {
      const more = namesOf(target);
      pending.push(...more);
      names += more.length;
      hops++;
    }
  }
  return resolved;
}
