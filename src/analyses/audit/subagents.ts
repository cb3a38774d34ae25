// What each subagent really has.
import { remember } from "../../base/collections";
import type { Prose } from "../../base/prose";
import { channelNamed } from "../../claude/channels";
import type { Permissions } from "../../claude/permissions";
import { MCP } from "../../claude/rule-list";
import { isMcpTool } from "../../claude/rules";
import { writingToolsOf } from "../../claude/writing-tools";
import { type Place, placeAt } from "../../config/document";
import { TRUE_SPELLINGS } from "../../facts/definitions";
import { mayPredate, SINCE } from "../../facts/release";
import { BUILT_IN_AGENTS, TOOLS } from "../../facts/tools";
import type { PolicyOptions } from "../change";
import { routeToWriting } from "../diff/calls/agent-tools";
import type { Principal, Who } from "./principals";
import type { Searcher } from "./searcher";

export interface Subagent extends Who {
  /** A built-in agent has none. */
  place?: Place;
  foreground: string[];
  background: string[];
  /** The MCP tools that it lists, or `*` for all. They may write, whatever its other tools. */
  mcp: string[];
  /** Without one, it is read-only. */
  routeToWriting?: Prose;
  /** `older-releases`: it opts out, but a release that the policy permits ignores that. */
  claudeMd: "yes" | "no" | "older-releases";
}

const known = new WeakMap<Permissions, string[]>();

const toolsIn = (permissions: Permissions): string[] =>
  remember(known, permissions, () => [...TOOLS.keys()].filter((tool) => permissions.has(channelNamed(tool))));

function mcpToolsOf(permissions: Permissions): string[] {
  const { only } = permissions.actor.limits;
  if (!permissions.has(channelNamed(MCP))) return [];
  return only?.filter((name) => isMcpTool(name) && name !== "mcp__*") ?? ["*"];
}

export function subagentsOf(principals: Principal[], { oldestRelease }: PolicyOptions, searcher: Searcher): Subagent[] {
  return principals
    .filter(({ who, isRepeat }) => who.as.startsWith("agent:") && !isRepeat)
    .map(({ who, model, permissions: own }) => {
      const permissions = searcher.hostOf(own);
      const name = who.as.slice("agent:".length);
      const agent = permissions.session.project.agents.get(name);
      const writers = writingToolsOf(permissions);
      const optsOut = TRUE_SPELLINGS.includes(String(agent?.document.data.omitClaudeMd).toLowerCase());
      const whenOptedOut = mayPredate(SINCE.omitClaudeMd, oldestRelease) ? "older-releases" : "no";
      return {
        ...who,
        place: agent && placeAt(agent, "tools"),
        foreground: toolsIn(permissions),
        background: toolsIn(searcher.hostOf(model.permissionsOf(who.as, { ...who, background: true }) ?? own)),
        mcp: mcpToolsOf(permissions),
        routeToWriting: writers.length > 0 ? routeToWriting(writers) : undefined,
        claudeMd: optsOut ? whenOptedOut : !agent && BUILT_IN_AGENTS.get(name)?.skipsClaudeMd ? "no" : "yes",
      };
    });
}
