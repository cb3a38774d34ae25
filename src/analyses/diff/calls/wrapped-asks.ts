// An ask rule that spells a command out also beats a deny rule on what wraps that command.
// With `Bash(sudo *)` denied, the new ask rule `Bash(just db)` makes `sudo just db` ask. No table holds that call.
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { RANK } from "../../../claude/decision";
import type { Permissions } from "../../../claude/permissions";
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

/** A rule that is found goes into `reported`, so that the principals who inherit it do not repeat it. */
export function wrappedAskFindings(pair: PrincipalPair, config: Config, reported: Set<Declared<string>>): Finding[] {
  const { before, after } = pair;
  const added = after.lists.ask
    .flatMap((list) => (before.lists.ask.includes(list) ? [] : list.exactCommands().items))
    .filter(({ pattern, source }) => source && !reported.has(source) && !before.exactGuard([pattern.prefix]));
  const wrappers = added.length > 0 ? deniedWrappers(before) : [];
  return added.flatMap(({ pattern: { prefix: command }, source }) => {
    // Where the bare command was denied too, the tables show the rise.
    if (!source || wrappers.length === 0 || before.ruling("Bash", command).step === "deny") return [];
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
