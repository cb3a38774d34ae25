// Everything that a change does which no single tool call can show.

import { listingOf } from "../../../config/places";
import type { Config } from "../../../config/types";
import { MARKETPLACE_KEYS } from "../../../facts/project-files";
import { HELPER_KEY } from "../../../facts/scripts";
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import { definitionFindings } from "./definitions";
import { claudeFileFindings, managedServerFindings } from "./files";
import { instructionFindings } from "./imports";
import { settingsModeFindings } from "./modes";
import { changedFolders, differsBeyondRules, settingsChangeOf, withoutVoiding } from "./settings-changes";
import { TreeEdits } from "./tree-edits";
import { unreadableFindings } from "./unreadable";

/** Whether it has a hook, server, helper, plugin or marketplace, or a skill that runs a command as it loads. */
const startsCode = ({ settings, agents, skills, servers, plugins, launches, snapshot }: Config): boolean =>
  servers.length + plugins.length + launches.length + listingOf(snapshot).places.marketplace.size > 0 ||
  agents.some((agent) => agent.hooks.length + agent.servers.length > 0) ||
  skills.some(({ hooks, injected }) => hooks.length + injected.length > 0) ||
  settings.some(
    ({ hooks, document }) =>
      hooks.length > 0 ||
      Object.keys(document.data).some((key) => HELPER_KEY.test(key) || MARKETPLACE_KEYS.includes(key)),
  );

export async function findingsBeyondCalls(given: Change): Promise<Finding[]> {
  const change = { ...given, head: withoutVoiding(given) };
  const { base, head, policyOptions } = change;
  // Many repositories start no code, and many changes touch only rules. What judges the rest loads only when needed.
  const code = startsCode(base) || startsCode(head) ? await import("./code") : undefined;
  const scripts = await code?.scriptsOf(given);
  const edits = scripts?.edits ?? new TreeEdits(base, head);
  const settings = changedFolders(change, edits).map(async (files) => {
    const settingsChange = settingsChangeOf(files, scripts);
    const modes = settingsModeFindings(settingsChange, policyOptions.oldestRelease);
    const hasBothLayers = new Set([...files.base, ...files.head].map(({ layer }) => layer)).size > 1;
    const moves =
      files.folder === "" && hasBothLayers
        ? (await import("./subfolders")).subfolderFindings(settingsChange, scripts)
        : [];
    if (!differsBeyondRules(files)) return [...modes, ...moves];
    const keys = (await import("./settings-keys")).settingsKeyFindings(settingsChange, policyOptions.oldestRelease);
    return [...(code && scripts ? code.withSettingsCode(keys, settingsChange, scripts) : keys), ...modes, ...moves];
  });
  const found = await Promise.all([
    ...settings,
    definitionFindings(change),
    code && scripts ? code.codeFindings(change, scripts) : [],
    // This looks at the whole repository, and so runs once, with its own configuration.
    head.setup ? [] : instructionFindings(edits),
    claudeFileFindings(change, edits),
  ]);
  return [
    ...found.flat(),
    ...managedServerFindings(base, head),
    ...unreadableFindings(base.unreadable, [...head.unreadable, ...edits.unreadable], policyOptions.forbid.length > 0),
  ];
}
