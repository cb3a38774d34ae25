// An ask rule that spells a command out also beats a deny rule on what wraps that command.
// With `Bash(sudo *)` denied, the new ask rule `Bash(just db)` makes `sudo just db` ask. No table holds that call.
import { rememberPair } from "../../../base/collections";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { RANK } from "../../../claude/decision";
import type { Permissions } from "../../../claude/permissions";
import type { Clause } from "../../../claude/rule-list";
import type { Session } from "../../../claude/session";
import { wrapperAround } from "../../../claude/shell/parts";
import { type Declared, placeOf } from "../../../config/document";
import type { Config } from "../../../config/types";
import { FILLER } from "../../../engine/patterns/pattern";
import { type Finding, finding } from "../../finding";
import { exampleOf } from "./examples";
import type { PrincipalPair } from "./principals";

/** `sudo ` for `Bash(sudo *)`, or `CI=anything ` for `Bash(CI=*)`. */
function deniedWrappers({ lists }: Permissions): string[] {
  const rules = lists.deny.flatMap((list) => list.scoped("Bash").items);
  const wrappers = rules.flatMap(({ pattern }) =>
    pattern.isLiteral ? [] : wrapperAround(`${pattern.sample} ${FILLER}`),
  );
  return [...new Set(wrappers)].filter(Boolean).slice(0, LIMITS.deniedWrappers);
}

/** The new ask rules that spell a command out, and the denied wrappers that they may get past. */
interface Candidates {
  asks: Clause[];
  wrappers: string[];
}

const known = new WeakMap<Session, Map<string, Candidates>>();

function candidatesOf({ before, after }: PrincipalPair): Candidates {
  const added = after.lists.ask
    .flatMap((list) => (before.lists.ask.includes(list) ? [] : list.exactCommands().items))
    .filter(({ pattern }) => !before.exactGuard([pattern.prefix]));
  const wrappers = added.length > 0 ? deniedWrappers(before) : [];
  return { asks: wrappers.length > 0 ? added : [], wrappers };
}

/** A rule that is found goes into `reported`, so that the principals who inherit it do not repeat it. */
export function wrappedAskFindings(pair: PrincipalPair, config: Config, reported: Set<Declared<string>>): Finding[] {
  const { before, after } = pair;
  const key = `${before.guardsKey()} ${after.guardsKey()}`;
  const { asks, wrappers } = rememberPair(known, after.session, key, () => candidatesOf(pair));
  return asks.flatMap(({ pattern: { prefix: command }, source }) => {
    // Where the bare command was denied too, the tables show the rise.
    if (!source || reported.has(source) || before.ruling("Bash", command).step === "deny") return [];
    const rise = wrappers
      .map((wrapper) => ({ tool: "Bash", input: { command: wrapper + command } }))
      .map((call) => ({ call, before: before.decide(call), after: after.decide(call) }))
      .find((it) => it.after.source === source && RANK[it.after.decision] > RANK[it.before.decision]);
    if (!rise) return [];
    reported.add(source);
    const deny = rise.before.source?.value ?? "";
    return finding({
      kind: "command",
      direction: "widened",
      severity: "medium",
      ...placeOf(source),
      principal: pair.as === "main" ? undefined : pair.as,
      folder: pair.cwd || undefined,
      message: say`Ask rule ${source.value} added: it spells a command out, so it comes before the deny rule ${deny}. Claude can now run ${rise.call.input.command} if a person agrees.`,
      fix: { advice: say`To keep that refused, write the ask rule as ${`Bash(${command} *)`}.` },
      example: exampleOf([rise], pair, config),
      identity: ["wrapped", command, pair.cwd],
    });
  });
}
