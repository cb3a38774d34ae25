import { emptyDocument } from "../config/document";
import { Budget } from "../engine/patterns/budget";
import { intendedLanguage } from "../engine/patterns/pattern";
import { unblockedWitness } from "../engine/patterns/witness";
import { CHANNELS, type Channel } from "./channels";
import { PROJECT } from "./places";
import { type Clause, RuleList } from "./rule-list";

/** Rules from outside Claude Code's files, such as a policy's, read as a deny list would be. */
export function guardList(rules: readonly string[], cwd = PROJECT): RuleList {
  const document = emptyDocument("");
  const texts = rules.map((value, index) => ({ value, document, path: [index] }));
  return new RuleList(texts, "deny", { cwd, directories: [], links: new Map() });
}

/** The calls that a list names on a channel. Bare `Bash` names commands, not the files that they touch. */
export function clausesOn(list: RuleList, { name, tool, ruleTool }: Channel): Clause[] {
  return [...(name === tool ? list.whole(tool).items : []), ...list.scoped(ruleTool).items];
}

/** Whether `rules` between them match every call that `rule` matches. Too hard a question counts as no. */
export function covers(rules: readonly string[], rule: string): boolean {
  if (rules.includes(rule)) return true;
  const [whole, part] = [guardList(rules), guardList([rule])];
  const isCovered = (channel: Channel, { pattern }: Clause): boolean =>
    unblockedWitness(intendedLanguage(pattern), (subject) =>
      (whole.whole(channel.tool).find(subject) ?? whole.scoped(channel.ruleTool).find(subject))?.pattern.language(),
    ) === undefined;
  const named = CHANNELS.flatMap((channel) => clausesOn(part, channel).map((clause) => ({ channel, clause })));
  const answer = new Budget().attempt(() => named.every(({ channel, clause }) => isCovered(channel, clause)));
  return named.length > 0 && answer === true;
}
