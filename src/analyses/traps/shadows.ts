// Allow rules that never decide a call, because deny and ask rules come first.
import { distinctBy, groupBy, remember } from "../../base/collections";
import { listed, ours, say } from "../../base/prose";
import { type Channel, callOf, channelNamed } from "../../claude/channels";
import { clausesOn } from "../../claude/coverage";
import type { Ruling } from "../../claude/decision";
import type { Step } from "../../claude/order";
import { Permissions } from "../../claude/permissions";
import { type Clause, RuleList } from "../../claude/rule-list";
import { splitRule } from "../../claude/rules";
import { Session } from "../../claude/session";
import { placeOf } from "../../config/document";
import type { RuleText } from "../../config/types";
import type { Budget } from "../../engine/patterns/budget";
import { asAdded, findWitness } from "../witness";
import { spellingOf } from "./rules";
import type { Context, Trap } from "./trap";

const guardsOnly = new WeakMap<Session, Permissions>();

/** The session without its allow rules, which there is no need to parse. */
const guardsOf = (session: Session): Permissions =>
  remember(guardsOnly, session, () => {
    const sources = session.ruleSources.map((source) => ({ ...source, allow: [], managedRulesOnly: undefined }));
    return new Permissions(new Session(session.project, sources, session.context.links), { limits: {} });
  });

const isGuard = ({ name }: Step): boolean => name === "deny" || name === "ask";

/** The guards that between them take every call of the clause. None, if it decides any. */
function shadowOn(permissions: Permissions, channel: Channel, clause: Clause, budget: Budget): Ruling[] {
  const { rows } = permissions.order(channel);
  const row = rows.find(({ sets }) => sets.some(({ items }) => items.includes(clause)));
  if (!row) return [];
  const changed = asAdded(permissions, channel, row, clause);
  const { rise, isTooComplex, takenBy = [] } = findWitness({ after: permissions }, changed, { examples: [] }, budget);
  const rulings = [...takenBy].map(({ pattern }): Ruling | undefined => {
    const [guard] = rows
      .filter(isGuard)
      .flatMap(({ name, decision, sets }) =>
        sets.flatMap((set) => set.withKey(pattern.key) ?? []).map(({ source }) => ({ decision, step: name, source })),
      );
    return guard;
  });
  return rise || isTooComplex || rulings.includes(undefined) ? [] : rulings.filter((ruling) => !!ruling);
}

export function shadowedRules(rules: readonly RuleText[], folder: string, { model, budget }: Context): Trap[] {
  if (rules.length === 0) return [];
  const guards = guardsOf(model.session(folder));
  const { session } = guards;
  return [...groupBy(rules, ({ value }) => channelNamed(splitRule(value).tool).name)].flatMap(([name, own]) => {
    const channel = channelNamed(name);
    const allow = new RuleList(own, "allow", session.context);
    const permissions = new Permissions(session, { limits: {}, allow });
    return [...groupBy(clausesOn(allow, channel), ({ source }) => source)].flatMap(([rule, clauses]): Trap[] => {
      // Most rules decide their own sample, which is quick to see.
      if (!rule || !clauses.every(({ pattern }) => isGuard(guards.order(channel).match(pattern.sample).row))) return [];
      const shadows = clauses.map((clause) => shadowOn(permissions, channel, clause, budget));
      if (shadows.some((rulings) => rulings.length === 0)) return [];
      // A rule that spells out a whole list of commands can beat an ask rule.
      if (permissions.decide(callOf(channel, clauses[0].pattern.sample, session.places.cwd)).decision === "allow")
        return [];
      const winners = distinctBy(shadows.flat(), ({ source }) => source);
      const names = winners.map(({ step, source }) => say`the ${ours(step)} rule ${source?.value ?? ""}`);
      const sparesShell = channel.subject === "path" && winners.some(({ step }) => step === "ask");
      const scope = sparesShell ? say`no ${channel.tool} call` : say`nothing`;
      const message = say`The allow rule ${rule.value} approves ${scope}: all that it matches is decided first by ${listed(names, 3)}.`;
      const advice = say`Remove it. Narrowing the other rule instead would be a widening.`;
      const about = spellingOf(rule);
      return [{ kind: "shadowed-rule", ...placeOf(rule), about, rule: about, message, advice }];
    });
  });
}
