// Allow rules that never decide a call, because deny and ask rules come first.
import { distinctBy, groupBy, remember } from "../../base/collections";
import { listed, ours, say } from "../../base/prose";
import { type Channel, callOf, channelNamed } from "../../claude/channels";
import { clausesOn } from "../../claude/coverage";
import type { Ruling } from "../../claude/decision";
import { Permissions } from "../../claude/permissions";
import { RuleList } from "../../claude/rule-list";
import { splitRule } from "../../claude/rules";
import { Session } from "../../claude/session";
import { placeOf } from "../../config/document";
import type { RuleText } from "../../config/types";
import { TOO_COMPLEX } from "../../engine/patterns/budget";
import type { Language } from "../../engine/patterns/language";
import { intendedLanguage, type Pattern } from "../../engine/patterns/pattern";
import { unblockedWitness } from "../../engine/patterns/witness";
import { spellingOf } from "./rules";
import type { Ground, Trap } from "./trap";

const guardsOnly = new WeakMap<Session, Permissions>();

/** The session without its allow rules, which there is no need to parse. */
const guardsOf = (session: Session): Permissions =>
  remember(guardsOnly, session, () => {
    const sources = session.sources.map((source) => ({ ...source, allow: [] }));
    return new Permissions(new Session(session.project, sources, session.context.links), { limits: {} });
  });

/** The guards that between them hold every call of `pattern`. None, if any call gets through. */
function shadowOn(channel: Channel, pattern: Pattern, guards: Permissions): Ruling[] {
  const rulings: Ruling[] = [];
  const guardOf = (subject: string): Language | undefined => {
    const { ruling, clause } = guards.match(channel.name, subject);
    if (ruling.step !== "deny" && ruling.step !== "ask") return undefined;
    rulings.push(ruling);
    return clause.pattern.language();
  };
  return guardOf(pattern.sample) && unblockedWitness(intendedLanguage(pattern), guardOf) === undefined ? rulings : [];
}

export function shadowedRules(rules: readonly RuleText[], folder: string, { model, budget }: Ground): Trap[] {
  if (rules.length === 0) return [];
  const guards = guardsOf(model.session(folder));
  const { session } = guards;
  return [...groupBy(rules, ({ value }) => channelNamed(splitRule(value).tool).name)].flatMap(([name, own]) => {
    const channel = channelNamed(name);
    const allow = new RuleList(own, "allow", session.context);
    const permissions = new Permissions(session, { limits: {}, allow });
    return [...groupBy(clausesOn(allow, channel), ({ source }) => source)].flatMap(([rule, clauses]): Trap[] => {
      const shadows = budget.attempt(() => clauses.map(({ pattern }) => shadowOn(channel, pattern, guards)));
      if (!rule || shadows === TOO_COMPLEX || shadows.some((rulings) => rulings.length === 0)) return [];
      // A rule that spells out a whole list of commands can beat an ask rule.
      if (permissions.decide(callOf(channel, clauses[0].pattern.sample, session.places.cwd)).decision === "allow")
        return [];
      const winners = distinctBy(shadows.flat(), ({ source }) => source);
      const names = winners.map(({ step, source }) => say`the ${ours(step)} rule ${source?.value ?? ""}`);
      const sparesShell = channel.subject === "path" && winners.some(({ step }) => step === "ask");
      const scope = sparesShell ? say`no ${channel.tool} call` : say`nothing`;
      return [
        {
          kind: "shadowed-rule",
          ...placeOf(rule),
          about: spellingOf(rule),
          message: say`The allow rule ${rule.value} approves ${scope}: all that it matches is decided first by ${listed(names, 3)}.`,
          advice: say`Remove it. Narrowing the other rule instead would be a widening.`,
        },
      ];
    });
  });
}
