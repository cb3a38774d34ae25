// Everything that a change does which no single tool call can show.

import type { Change } from "../../change";
import type { Finding } from "../../finding";
import { definitionFindings } from "./definitions";
import { claudeFileFindings, managedServerFindings } from "./files";
import { lostGuardFindings } from "./hooks/principals";
import { instructionFindings } from "./imports";
import { injectedFindings } from "./injected";
import { entryFindings } from "./marketplace-entries";
import { marketplaceFindings } from "./marketplaces";
import { settingsModeFindings } from "./modes";
import { pluginFindings } from "./plugins";
import { sandboxFindings } from "./sandbox";
import { scriptFindings } from "./scripts";
import { scriptsOf } from "./scripts/scripts";
import { withGuardVariables } from "./scripts/variables";
import { approvalFindings, serverApprovalsIn } from "./server-approvals";
import { serverFindings } from "./servers";
import { settingsChangeOf, settingsFindings } from "./settings";
import { changedFolders } from "./settings-changes";
import { unreadableFindings } from "./unreadable";

export async function findingsBeyondCalls(given: Change): Promise<Finding[]> {
  const scripts = await scriptsOf(given);
  const { edits } = scripts;
  const change = { ...given, head: scripts.configs.head };
  const { base, head, policyOptions } = change;
  const settings = changedFolders(change, edits)
    .map((files) => settingsChangeOf(files, scripts))
    .flatMap((settingsChange) => [
      ...withGuardVariables(settingsFindings(settingsChange, scripts), settingsChange, scripts),
      ...settingsModeFindings(settingsChange, policyOptions.oldestRelease),
      ...sandboxFindings(settingsChange.keyValues, settingsChange.keyOwner, policyOptions.oldestRelease),
      ...approvalFindings(settingsChange),
      ...marketplaceFindings(settingsChange),
    ]);
  const awaited = await Promise.all([
    scriptFindings(scripts),
    // These look at the whole repository, and so run once, with its own configuration.
    ...(head.setup ? [] : [entryFindings(change, edits), instructionFindings(edits)]),
  ]);
  return [
    ...settings,
    ...serverFindings({ base: base.servers, head: head.servers, approvalOf: serverApprovalsIn(head) }, scripts),
    ...definitionFindings(change, scripts),
    ...lostGuardFindings(change, edits),
    ...(await injectedFindings(change, scripts)),
    ...awaited.flat(),
    ...(await pluginFindings(change, scripts)),
    ...(await claudeFileFindings(change, edits)),
    ...managedServerFindings(base, head),
    ...unreadableFindings(base.unreadable, [...head.unreadable, ...edits.unreadable], policyOptions.forbid.length > 0),
  ];
}
