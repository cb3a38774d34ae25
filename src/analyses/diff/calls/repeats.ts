// Folds repeats after the search. A finding goes only if one with the same origin, at least as grave, is reported.
// So a wrong fold can print a line twice, or leave a principal unnamed. It cannot turn the check green.
import { idOf, remember } from "../../../base/collections";
import type { Declared } from "../../../config/document";
import type { Cause } from "./cause";
import { DEFAULT_SUBAGENT } from "./principals";

/** A cause's level, its severity, and each tool and target that it opens, as numbers. Higher is graver. */
export type Measures = ReadonlyMap<string, number>;

const lineKey = (line: Declared<string> | undefined): string =>
  line ? [idOf(line.document), line.path, line.value].join("\0") : "";

export class Repeats {
  private readonly reported = new Map<string, Map<string, number>>();

  /** Whether the cause was reported with measures as high, for this principal or one that it inherits from, here or at the root. */
  isRepeat({ pair, origin }: Cause, host: string, measures: Measures): boolean {
    const modes = [pair.before, pair.after].map(({ actor }) => lineKey(actor.mode));
    const edit = origin === "tools" ? `tools ${host}` : origin === "mode" ? `mode ${modes}` : lineKey(origin);
    const keyOf = (as: string, cwd: string): string => [edit, as, cwd, pair.isReversed === true].join("\0");
    // A callback that is skipped is news, even where a person's prompt is skipped too.
    const commands = pair.launch?.promptCommands?.flatMap((name) => [`skill:${name}`, `skill:/${name}`]) ?? [];
    const inheritsFrom =
      pair.launch?.prompts === "canUseTool" ? [] : ["main", DEFAULT_SUBAGENT, host, pair.as, ...commands];
    const earlier = inheritsFrom.flatMap((as) =>
      ["", pair.touched ?? pair.cwd].flatMap((cwd) => this.reported.get(keyOf(as, cwd)) ?? []),
    );
    const isCovered = ([name, amount]: [string, number]): boolean =>
      earlier.some((it) => (it.get(name) ?? -1) >= amount);
    if ([...measures].every(isCovered)) return true;

    const own = remember(this.reported, keyOf(pair.as, pair.cwd), () => new Map<string, number>());
    for (const [name, amount] of measures) own.set(name, Math.max(amount, own.get(name) ?? amount));
    return false;
  }
}
