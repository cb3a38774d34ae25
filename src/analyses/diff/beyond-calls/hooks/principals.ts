// A principal runs under the hooks of an agent, and loses them when another agent, or none, takes that place.
import { say } from "../../../../base/prose";
import { mainAgentOf, projectAt } from "../../../../config/project";
import type { Agent, Config, Hook, Project } from "../../../../config/types";
import { BUILT_IN_AGENTS, DEFAULT_AGENT } from "../../../../facts/tools";
import type { Change } from "../../../change";
import { type Finding, finding, type Site, siteOf } from "../../../finding";
import type { TreeEdits } from "../tree-edits";
import { actionOf, isLiveGuard, titleOf, whatItDoes, writtenOf } from "./handlers";
import { compareTerms } from "./terms";

interface AgentChange {
  principal: string;
  was?: Agent;
  now?: Agent;
  /** The line that picks the agent. */
  site?: Site;
}

function agentChanges({ skills }: Change, before: Project, after: Project): AgentChange[] {
  const [wasMain, main] = [mainAgentOf(before), mainAgentOf(after)];
  const mainOf = (project: Project): Agent | undefined => project.agents.get(mainAgentOf(project)?.value ?? "");
  const hostOf = (project: Project, fork: string | undefined): Agent | undefined =>
    fork === undefined
      ? undefined
      : (project.agents.get(fork) ?? (BUILT_IN_AGENTS.has(fork) ? undefined : project.agents.get(DEFAULT_AGENT)));
  const forks = skills.flatMap(({ base, head }): AgentChange[] => {
    if (!base?.forkedAs || !head || before.skills.get(base.name) !== base) return [];
    const site = base.forkedAs.value === head.forkedAs?.value ? undefined : siteOf(head.forkedAs, base.forkedAs);
    const now = head.forkedAs ? hostOf(after, head.forkedAs.value) : mainOf(after);
    return [{ principal: `skill:${head.name}`, was: hostOf(before, base.forkedAs.value), now, site }];
  });
  const agents = [...before.agents].filter(([name]) => after.agents.has(name) || BUILT_IN_AGENTS.has(name));
  return [
    {
      principal: "main",
      was: mainOf(before),
      now: mainOf(after),
      site: wasMain?.value === main?.value ? undefined : siteOf(main, wasMain),
    },
    ...forks,
    ...agents.map(([name, was]) => ({ principal: `agent:${name}`, was, now: after.agents.get(name) })),
  ];
}

export function lostGuardFindings(change: Change, edits: TreeEdits): Finding[] {
  const { base, head } = change;
  if (!base.agents.some(({ hooks }) => hooks.some(isLiveGuard))) return [];
  const successors = new Map(change.agents.map((pair) => [pair.base, pair.head]));
  const foldersOf = ({ settings, agents, skills }: Config): string[] =>
    [...settings, ...agents, ...skills].map(({ folder }) => folder);
  const folders = [...new Set(["", ...foldersOf(base), ...foldersOf(head)])].filter((folder) =>
    edits.keepsFolder(folder),
  );
  const findings = folders.flatMap((folder) => {
    const [before, after] = [projectAt(base, folder), projectAt(head, folder)];
    // An edit to one and the same agent is compared hook by hook elsewhere.
    const moved = agentChanges(change, before, after).filter(
      ({ was, now }) => was && (!now || successors.get(was) !== now),
    );
    return moved.flatMap(({ principal, was, now, site }) => {
      const skill = principal.startsWith("skill:") ? after.skills.get(principal.slice("skill:".length)) : undefined;
      const remaining = [now, skill, ...after.settings].flatMap((owner) => owner?.hooks ?? []);
      return (was?.hooks ?? [])
        .filter((hook) => isLiveGuard(hook) && !isCovered(hook, remaining))
        .map((hook) => {
          const who = principal === "main" ? say`The main thread` : say`${principal}`;
          return finding({
            ...(site ?? (now ? { file: now.document.file, line: 1 } : siteOf(undefined, hook.handler))),
            ...writtenOf([hook], []),
            kind: "hook",
            direction: "widened",
            severity: "high",
            principal,
            message: say`${who} no longer runs as the agent in ${was?.document.file ?? ""}, and so loses its ${titleOf(hook)} that ${whatItDoes(hook)}.`,
            identity: ["lost", was?.folder, hook.event, hook.matcher?.value, actionOf(hook)],
          });
        });
    });
  });
  return [...new Map(findings.map((it) => [it.id + it.principal, it])).values()];
}

function isCovered(guard: Hook, hooks: Hook[]): boolean {
  const [first, ...others] = hooks.filter((hook) => hook.event === guard.event && actionOf(hook) === actionOf(guard));
  return !!first && compareTerms([guard], [first, ...others], false)?.direction !== "widened";
}
