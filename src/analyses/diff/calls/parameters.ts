// Guards on a call's other fields, such as `Agent(model:opus)`. Each names its own example.
import { say } from "../../../base/prose";
import { callOf, channelNamed } from "../../../claude/channels";
import { RANK } from "../../../claude/decision";
import type { RuleList } from "../../../claude/rule-list";
import { placeOf } from "../../../config/document";
import { DEFAULT_AGENT, TOOLS } from "../../../facts/tools";
import { type Finding, finding } from "../../finding";
import type { Contest } from "./contests";
import { exampleOf } from "./effects";

/** A subject that no other rule is likely to hold back. */
const PLAIN_SUBJECTS: Record<string, string> = { command: "true", name: DEFAULT_AGENT, path: "anything" };

const typed = (text: string): unknown => (/^(true|false|\d+)$/.test(text) ? JSON.parse(text) : text);

export function liftedParameters(contest: Contest): Finding[] {
  const { before, after, as } = contest;
  return [...TOOLS].flatMap(([tool, { parameters }]) => {
    if (!parameters) return [];
    const guardsOf = ({ lists, actor }: Contest["after"]): ReturnType<RuleList["parameters"]> =>
      (contest.main ? [actor.deny ?? []].flat() : [...lists.deny, ...lists.ask]).flatMap((list) =>
        list.parameters(tool),
      );
    return guardsOf(before).flatMap(({ name, pattern, source }) => {
      const channel = channelNamed(tool);
      const subject = PLAIN_SUBJECTS[channel.subject] ?? "";
      const plain = callOf(
        channel,
        channel.subject === "path" ? after.resolvePath(subject) : subject,
        after.places.cwd,
      );
      const call = { tool, input: { ...plain.input, [name]: typed(pattern.sample) } };
      const [was, now] = [before, after].map((side) => side.parameterRuling(call));
      if (!was || RANK[now?.decision ?? "allow"] <= RANK[was.decision]) return [];
      const move = { call, before: before.decide(call), after: after.decide(call) };
      const isShown = RANK[move.after.decision] > RANK[move.before.decision];
      return finding({
        kind: "tool",
        direction: isShown ? "widened" : "review",
        severity: "high",
        ...placeOf(source),
        side: "base",
        principal: contest.main && as,
        message: say`The rule ${source.value} no longer holds back ${tool} calls with that ${name}.`,
        example: isShown ? exampleOf(move, contest) : undefined,
        identity: [tool, name, pattern.key, now?.decision, contest.cwd],
      });
    });
  });
}
