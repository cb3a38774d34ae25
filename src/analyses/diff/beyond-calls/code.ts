// The findings about code that Claude Code starts: hooks, servers, plugins, and the scripts behind them.
import { settingsAt } from "../../../config/project";
import type { Config, Definition, Hook } from "../../../config/types";
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import { type Edited, edited } from "./definitions";
import { hookFindings } from "./hooks";
import { actionOf } from "./hooks/handlers";
import { lostGuardFindings } from "./hooks/principals";
import { injectedFindings } from "./injected";
import { entryFindings } from "./marketplace-entries";
import { pluginFindings } from "./plugins";
import { scriptFindings } from "./scripts";
import { homeCopyFindings } from "./scripts/home-copies";
import type { Scripts } from "./scripts/scripts";
import { withGuardVariables } from "./scripts/variables";
import { serverApprovalsIn } from "./server-approvals";
import { serverFindings } from "./servers";
import { settingsHookFindings } from "./settings";
import type { SettingsChange } from "./settings-changes";

export { scriptsOf } from "./scripts/scripts";

/** Adds to `keys`, the findings about the other keys of these settings. */
export const withSettingsCode = (keys: Finding[], change: SettingsChange, scripts: Scripts): Finding[] => [
  ...withGuardVariables(keys, change, scripts),
  ...settingsHookFindings(change, scripts),
];

/** A command that names a skill's or a plugin's own folder is other code in each of them. */
const settingsHooksAt = ({ settings }: Config, folder: string): Hook[] =>
  settingsAt(settings, folder)
    .flatMap(({ hooks }) => hooks)
    .filter((hook) => !/CLAUDE_(SKILL|PLUGIN)_/.test(actionOf(hook)));

export async function codeFindings(change: Change, scripts: Scripts): Promise<Finding[]> {
  const { base, head } = change;
  const hooksOf = (
    type: "agent" | "skill",
    { base: was, head: now }: Edited<Definition>,
    tools?: string[],
  ): Finding[] =>
    hookFindings(
      {
        type,
        folder: now.folder,
        principal: `${type}:${now.name}`,
        base: was?.hooks ?? [],
        head: now.hooks,
        inherited: now.hooks.length > 0 ? settingsHooksAt(base, now.folder) : [],
        tools,
      },
      scripts,
    );
  const found = await Promise.all([
    serverFindings({ base: base.servers, head: head.servers, approvalOf: serverApprovalsIn(head) }, scripts),
    edited(change.agents).flatMap((pair) => {
      const servers = { principal: `agent:${pair.head.name}`, base: pair.base?.servers ?? [], head: pair.head.servers };
      // An agent with a memory gets the tools to keep it, whatever it lists.
      const tools = pair.head.memory ? undefined : pair.head.tools?.map(({ value }) => value);
      return [
        ...hooksOf("agent", pair, tools),
        ...serverFindings({ ...servers, approvalOf: () => "approved" }, scripts),
      ];
    }),
    edited(change.skills).flatMap((pair) => hooksOf("skill", pair)),
    lostGuardFindings(change, scripts.edits),
    injectedFindings(change, scripts),
    scriptFindings(scripts),
    homeCopyFindings(scripts),
    // This looks at the whole repository, and so runs once, with its own configuration.
    head.setup ? [] : entryFindings(change, scripts.edits),
    pluginFindings(change, scripts),
  ]);
  return found.flat();
}
