// Does this deny hold what it names? We respell the operation, and ask for the decision on each spelling.
import { ours, say } from "../../base/prose";
import { callOf, channelNamed } from "../../claude/channels";
import { RANK } from "../../claude/decision";
import type { Permissions } from "../../claude/permissions";
import { ruleTarget } from "../../claude/targets";
import { placeOf } from "../../config/document";
import type { RuleText } from "../../config/types";
import { wildcard } from "../../engine/patterns/pattern";
import { type RuledCall, Searcher } from "../audit/searcher";
import { rulesToCheck, spellingOf, whyUseless } from "./rules";
import { type Spelling, spellingsOf } from "./spellings";
import { swap } from "./suggestions";
import type { Context, Trap } from "./trap";

/** The spelling's own call or, where an allow rule needs other operands, the one that the engine finds. */
function callsOf({ tool, subject, search }: Spelling, permissions: Permissions, searcher: Searcher): RuledCall[] {
  const [channel, { cwd }] = [channelNamed(tool), permissions.places];
  const call = callOf(channel, channel.subject === "path" ? `${cwd}/${subject}` : subject, cwd);
  const ruling = permissions.decide(call);
  const isGranted = (start: string): boolean =>
    permissions
      .order(channel)
      .rows.some(
        ({ name, sets }) => name === "allow" && sets.some((set) => set.meeting(wildcard([start, ""])).length > 0),
      );
  const mayLeak = search && RANK[ruling.decision] < RANK.classifier && isGranted(search.start);
  const found = mayLeak ? searcher.highest(permissions, ruleTarget(search.rule), [channel]).highest : undefined;
  // A rule such as `git * status` can match a push by its star alone. It was not written to approve one.
  const isMeant = search && found?.ruling.source?.value.startsWith(`Bash(${search.start}`);
  return [{ call, ruling }, ...(found && isMeant ? [found] : [])];
}

function leakOf(rule: RuleText, spelling: Spelling, { call, ruling }: RuledCall): Trap | undefined {
  const { tool, how, betterRule, replacesRule } = spelling;
  const { decision, step, source } = ruling;
  const shown = `${tool}(${typeof call.input.command === "string" ? call.input.command : spelling.subject})`;
  const onlyPrompts = replacesRule && decision === "ask" && step !== "ask";
  if (RANK[decision] < RANK.classifier && !onlyPrompts) return undefined;
  // A rule that spells the call out approves it on purpose.
  if (source?.value === shown) return undefined;
  const approval = source
    ? say`is approved by ${source.value}`
    : ours(decision === "allow" ? "needs no approval" : "is left to a classifier");
  return {
    kind: "leaky-deny",
    ...placeOf(rule),
    about: spellingOf(rule),
    rule: spellingOf(rule),
    message: say`The deny rule ${rule.value} misses ${ours(how)}: ${shown} ${onlyPrompts ? say`only asks` : approval}.`,
    advice: replacesRule ? say`Write ${betterRule}.` : say`Deny ${betterRule} too, or approve less.`,
    edit: replacesRule ? swap(rule.value, betterRule) : undefined,
  };
}

/** `as` is the principal whose rules these are. Each rule's first leak is shown. */
export function leakyDenies(rules: readonly RuleText[], as: string, cwd: string, context: Context): Trap[] {
  const { model } = context;
  const searcher = new Searcher();
  return rulesToCheck(rules, context).flatMap((rule): Trap[] => {
    const spellings = spellingsOf(rule.value);
    const permissions = spellings.length > 0 && !whyUseless(rule.value, "deny") && model.permissionsOf(as, { cwd });
    if (!permissions) return [];
    for (const spelling of spellings) {
      const calls = callsOf(spelling, permissions, searcher);
      const leak = calls.map((call) => leakOf(rule, spelling, call)).find(Boolean);
      if (leak) return [leak];
    }
    return [];
  });
}
