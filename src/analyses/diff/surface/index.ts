// Everything that a change does which no single tool call can show.
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import { definitionFindings } from "./definitions";
import { claudeFileFindings, managedServerFindings, unreadableFindings } from "./files";
import { lostGuardFindings } from "./hooks/principals";
import { instructionFindings } from "./imports";
import { injectedFindings } from "./injected";
import { layersOf } from "./keys";
import { entryFindings } from "./marketplace-entries";
import { marketplaceFindings } from "./marketplaces";
import { settingsModeFindings } from "./modes";
import { pluginFindings } from "./plugins";
import { sandboxFindings } from "./sandbox";
import { changedFolders, documentsOf, type Scope } from "./scopes";
import { scriptFindings } from "./scripts";
import { helperRunner } from "./scripts/invocations";
import { type Scripts, scriptsOf } from "./scripts/scripts";
import { withGuardVariables } from "./scripts/variables";
import { approvalFindings, standingsIn } from "./server-approvals";
import { serverFindings } from "./servers";
import { settingsFindings } from "./settings";

export async function surfaceFindings(given: Change): Promise<Finding[]> {
  const scripts = await scriptsOf(given);
  const { edits } = scripts;
  const change = { ...given, head: scripts.configs.head };
  const { base, head, standards } = change;
  const settings = changedFolders(change, edits)
    .map((files) => scopeOf(files, scripts))
    .flatMap((scope) => [
      ...withGuardVariables(settingsFindings(scope, scripts), scope, scripts),
      ...settingsModeFindings(scope, standards.oldestRelease),
      ...sandboxFindings(scope.layers, scope.subject, standards.oldestRelease),
      ...approvalFindings(scope),
      ...marketplaceFindings(scope),
    ]);
  const awaited = await Promise.all([
    scriptFindings(scripts),
    // These look at the whole repository, and so run once, with its own configuration.
    ...(head.setup ? [] : [entryFindings(change, edits), instructionFindings(edits)]),
  ]);
  return [
    ...settings,
    ...serverFindings({ base: base.servers, head: head.servers, standingOf: standingsIn(head) }, scripts),
    ...definitionFindings(change, scripts),
    ...lostGuardFindings(change, edits),
    ...injectedFindings(change, scripts),
    ...awaited.flat(),
    ...(await pluginFindings(change, scripts)),
    ...claudeFileFindings(head, edits),
    ...managedServerFindings(base, head),
    ...unreadableFindings(base.unreadable, [...head.unreadable, ...edits.unreadable], standards.forbid.length > 0),
  ];
}

function scopeOf({ folder, base, head }: Pick<Scope, "folder" | "base" | "head">, scripts: Scripts): Scope {
  const layerByDocument = new Map([...base, ...head].map(({ document, layer }) => [document, layer]));
  return {
    folder,
    base,
    head,
    layers: layersOf(documentsOf(base), documentsOf(head)),
    subject: {
      kind: "setting",
      reach: folder,
      layerOf: (document) => layerByDocument.get(document),
      scriptsOf: (command) => scripts.fingerprint(helperRunner(command, folder)),
    },
  };
}
