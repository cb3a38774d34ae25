// Folds repeats after the search. A finding goes only if one with the same origin, at least as grave, is reported.
// So a wrong fold can print a line twice, or leave a principal unnamed. It cannot turn the check green.
import { idOf, remember } from "../../../base/collections";
import type { Declared } from "../../../config/document";
import type { Cause } from "./cause";
import { DEFAULT_SUBAGENT } from "./principals";

/** How far a cause goes, in each respect that a finding reports: its level, its severity, each tool and each target. */
export type Extent = ReadonlyMap<string, number>;

const lineKey = (line: Declared<string> | undefined): string =>
  line ? [idOf(line.document), line.path, line.value].join("\0") : "";

export class Repeats {
  private readonly reported = new Map<string, Map<string, number>>();

  /** Whether the cause was reported as far, for this principal or one that it inherits from, here or at the root. */
  isRepeat({ pair, origin }: Cause, host: string, extent: Extent): boolean {
    const modes = [pair.before, pair.after].map(({ actor }) => lineKey(actor.mode));
    const edit = origin === "tools" ? `tools ${host}` : origin === "mode" ? `mode ${modes}` : lineKey(origin);
    const keyOf = (as: string, cwd: string): string => [edit, as, cwd, pair.isReversed === true].join("\0");
    // A callback that is skipped is news, even where a person's prompt is skipped too.
    const inheritsFrom = pair.launch?.prompts === "canUseTool" ? [] : ["main", DEFAULT_SUBAGENT, host, pair.as];
    const earlier = inheritsFrom.flatMap((as) =>
      ["", pair.touched ?? pair.cwd].flatMap((cwd) => this.reported.get(keyOf(as, cwd)) ?? []),
    );
    const isCovered = ([respect, amount]: [string, number]): boolean =>
      earlier.some((it) => (it.get(respect) ?? -1) >= amount);
    if ([...extent].every(isCovered)) return true;

    const own = remember(this.reported, keyOf(pair.as, pair.cwd), () => new Map<string, number>());
    for (const [respect, amount] of extent) own.set(respect, Math.max(amount, own.get(respect) ?? amount));
    return false;
  }
}
