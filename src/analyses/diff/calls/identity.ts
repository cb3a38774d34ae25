// What a finding's id holds on to. It ignores moves and respellings, and changes when the grant grows.
import { remember, rememberPair } from "../../../base/collections";
import { digestOf } from "../../../base/json";
import type { Channel } from "../../../claude/channels";
import type { Pattern } from "../../../engine/patterns/pattern";
import { PatternSet } from "../../../engine/patterns/pattern-set";
import { isConcern } from "../../finding";
import type { Changed } from "../../witness";
import type { Assessment } from "./assessment";
import type { Cause } from "./cause";
import { type Models, type PrincipalPair, pairOf, reversed } from "./principals";
import type { Questions, TableChange } from "./questions";

interface EditedClause {
  pattern: Pattern;
  text: string;
}

export class Identities {
  private readonly indexes = new WeakMap<TableChange, Map<boolean, PatternSet<EditedClause>>>();
  private readonly digests = new WeakMap<readonly EditedClause[], string>();

  constructor(
    private readonly questions: Questions,
    private readonly models: Models,
  ) {}

  of(cause: Cause, assessment: Assessment, skipsCallback: boolean): unknown[] {
    const { changed, pair } = cause;
    const [{ channel, clause }] = changed;
    const [witness] = assessment.witnesses;
    if (channel.parameter && witness) {
      const [guard] = pair.after.parameterRulings(witness.call);
      return [channel.tool, channel.parameter, clause.pattern.key, guard?.decision, pair.cwd];
    }
    const keys = changed.map((each) => `${each.channel.name} ${each.row.name} ${each.clause.pattern.key}`);
    return [
      keys.sort(),
      assessment.grant,
      isConcern(assessment) && this.overlappingEdits(cause),
      pair.cwd,
      skipsCallback,
    ];
  }

  /** The change's other edits that shape what a cause grants: guards that it adds, and grants under a lifted guard. */
  private overlappingEdits({ pair, changed: [{ channel, clause, how }] }: Cause): string[] {
    const main = pair.as === "main" ? undefined : pairOf(this.models, { as: "main", cwd: pair.cwd, mode: pair.mode });
    const digest = (group: readonly EditedClause[]): string =>
      remember(this.digests, group, () => digestOf(group.map(({ text }) => text).sort()));
    const around = (own: PrincipalPair, inherited?: PrincipalPair): (PatternSet<EditedClause> | undefined)[] => [
      this.edits(channel, true, reversed(own), inherited && reversed(inherited)),
      how === "removed" ? this.edits(channel, false, own, inherited) : undefined,
    ];
    return [...around(pair, pair.launch ? undefined : main), ...(main ? around(main) : [])].flatMap(
      (edits) => edits?.groupsMeeting(clause.pattern).map(digest) ?? [],
    );
  }

  /** A principal's removed clauses on a channel, or its others, less those that it inherits. */
  private edits(
    channel: Channel,
    areRemoved: boolean,
    pair: PrincipalPair,
    inherited?: PrincipalPair,
  ): PatternSet<EditedClause> | undefined {
    const question = this.questions.on(channel, pair, this.questions.hostsOf(pair) !== undefined);
    if (!question || (inherited && question === this.questions.on(channel, inherited))) return undefined;
    const isInherited = ({ index, clause: { pattern }, how }: Changed): boolean => {
      const row = (how === "removed" ? inherited?.before : inherited?.after)?.order(channel).rows[index];
      return !!row && row.name !== "tools" && how !== "raised" && row.sets.some((set) => set.withKey(pattern.key));
    };
    return rememberPair(this.indexes, question, areRemoved, () => {
      const own = question.changed.filter((each) => (each.how === "removed") === areRemoved && !isInherited(each));
      return new PatternSet(
        own.map(({ row, clause: { pattern } }) => ({ pattern, text: `${row.name} ${pattern.key}` })),
      );
    });
  }
}
