// Everything that can be written with no prompt.
import { remember } from "../../base/collections";
import { CHANNELS } from "../../claude/channels";
import { grantsOf, lineBehind } from "./grants";
import type { Principal, Who } from "./principals";
import type { RuledCall, Searcher } from "./searcher";

/** What one rule, mode or directory opens. The call is the first principal's. */
export interface Writable extends RuledCall {
  /** It reaches any path that is not denied or protected. */
  isAnywhere: boolean;
  principals: Who[];
}

export function writablePaths(principals: Principal[], searcher: Searcher): Writable[] {
  const rows = new Map<string, Writable>();
  const channels = CHANNELS.filter(({ family }) => family === "write");
  for (const { who, permissions, isRepeat, channel, step, set } of grantsOf(principals, channels)) {
    for (const clause of step.decision === "allow" ? set.items : []) {
      const source = lineBehind(clause, step, permissions);
      const key = `${step.name}\0${source?.value}`;
      const known = rows.get(key)?.principals ?? [];
      // The main thread's grant is not listed again for those who inherit it.
      const isInherited =
        known[0]?.as === "main" && known[0].setup === who.setup && (known[0].cwd === who.cwd || isRepeat);
      if (
        known.at(-1) === who ||
        isInherited ||
        (isRepeat && known.some(({ as, setup }) => as === who.as && setup === who.setup))
      )
        continue;
      const isAnywhere = clause.pattern.prefix.length <= 1;
      const highest = searcher.decidedBy(permissions, channel, step, clause, {
        examples: isAnywhere ? undefined : [],
      });
      if (highest?.ruling.decision !== "allow") continue;
      const ruling = { decision: step.decision, step: step.name, source };
      remember(rows, key, () => ({ call: highest.call, ruling, isAnywhere, principals: [] })).principals.push(who);
    }
  }
  const weight = ({ isAnywhere, ruling }: Writable): number => (isAnywhere ? 0 : ruling.step === "memory" ? 2 : 1);
  return [...rows.values()].sort((a, b) => weight(a) - weight(b));
}
