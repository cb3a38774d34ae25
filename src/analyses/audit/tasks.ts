// The approval targets that allow rules reach through the repository's tasks and scripts.
import { groupBy, rememberPair } from "../../base/collections";
import type { Permissions } from "../../claude/permissions";
import type { Clause, RuleList } from "../../claude/rule-list";
import { ANY_COMMAND, type Target } from "../../claude/targets";
import { ApprovedCalls, codeSourcesOf, mayRunCode } from "../approved/calls";
import { chainTo, targetsIn } from "../approved/targets";
import type { Principal } from "./principals";
import type { RuledCall, Searcher } from "./searcher";

/** A command that a rule matches, and the way from it to the target that `key` names. */
type Route = Required<Pick<RuledCall, "chain">> & { key: string; command: string };

/** A call with which a principal reaches the target through a task or script, and no person is asked. */
export type TaskCalls = (permissions: Permissions, target: Target) => RuledCall | undefined;

/** `named` are the targets that are not built in. */
export async function taskCallsOf(principals: Principal[], named: Target[], searcher: Searcher): Promise<TaskCalls> {
  const routes = new Map<RuleList, Map<string, Route[]>>();
  const searches = [...groupBy(principals, ({ model }) => model)].flatMap(([{ config }, own]) => {
    const approved = new ApprovedCalls(config);
    const folders = new Map(own.flatMap(({ who, permissions }) => permissions.lists.allow.map((it) => [it, who.cwd])));
    const approvesCode = ({ pattern }: Clause, folder: string): boolean =>
      mayRunCode(codeSourcesOf(pattern.sample), folder, config);
    const lists = [...folders]
      .map(([list, folder]) => ({
        list,
        folder,
        rules: list.scoped("Bash").items.filter((it) => approvesCode(it, folder)),
      }))
      .filter(({ rules }) => rules.length > 0);
    return lists.map(async ({ list, folder, rules }) => {
      const calls = await Promise.all(rules.map(({ pattern }) => approved.of({ pattern, folder })));
      const found = calls.flat().flatMap(({ command, reach, anyCommand }): Route[] => [
        ...targetsIn(reach, named).map(({ key, command: { step, words } }) => ({
          key,
          command,
          chain: chainTo(command, step, words),
        })),
        ...(anyCommand ? [{ key: ANY_COMMAND.name, ...anyCommand }] : []),
      ]);
      if (found.length > 0)
        routes.set(
          list,
          groupBy(found, ({ key }) => key),
        );
    });
  });
  await Promise.all(searches);

  if (routes.size === 0) return () => undefined;

  const known = new WeakMap<Permissions, Map<Route[], RuledCall[]>>();
  const allowedOf = (permissions: Permissions, candidates: Route[]): RuledCall[] =>
    rememberPair(known, permissions, candidates, () =>
      candidates.flatMap(({ command, chain }) => {
        const call = { tool: "Bash", input: { command } };
        const ruling = permissions.decide(call);
        return ruling.decision === "allow" ? { call, ruling, chain } : [];
      }),
    );
  return (permissions, { name }) =>
    permissions.lists.allow.flatMap((list) => {
      const candidates = routes.get(list)?.get(name);
      const decider = list === permissions.actor.allow ? permissions : searcher.hostOf(permissions);
      return candidates ? allowedOf(decider, candidates) : [];
    })[0];
}
