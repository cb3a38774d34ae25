// Scripts that move, and whose comments or messages change on the way.
import type { Reached } from "../../../../reach";
import { depthOfEdit } from "../../../../reach/layout";
import type { Scripts } from "./scripts";

/** Past this many pairs, a script must keep its bytes or its name to be known again. */
const MOST_PAIRS = 400;

/** For each of `added` that has the logic of one of `gone`, that one's path. */
export async function formerPathsOf(
  gone: Reached[],
  added: Reached[],
  { base, head }: Scripts["configs"],
): Promise<Map<string, string>> {
  const formerPaths = new Map<string, string>();
  if (gone.length * added.length > MOST_PAIRS) return formerPaths;
  const [before, after] = await Promise.all([
    base.snapshot.read(gone.map(({ path }) => path)),
    head.snapshot.read(added.map(({ path }) => path)),
  ]);
  const unclaimed = new Set(gone);
  for (const script of added) {
    for (const former of unclaimed) {
      const [was, now] = [before.get(former.path), after.get(script.path)];
      if (!was || !now || former.language !== script.language) continue;
      if ((await depthOfEdit(script, was, now)) === "logic") continue;
      formerPaths.set(script.path, former.path);
      unclaimed.delete(former);
      break;
    }
  }
  return formerPaths;
}
