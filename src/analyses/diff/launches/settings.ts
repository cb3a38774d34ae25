// A launch's own hooks, servers and settings keys go through the same checks as the project's.

import { say } from "../../../base/prose";
import { placeAt } from "../../../config/document";
import { loadedBy } from "../../../config/project";
import type { Launch, Settings } from "../../../config/types";
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import { marketplaceFindings } from "../beyond-calls/marketplaces";
import { sandboxFindings } from "../beyond-calls/sandbox";
import type { Scripts } from "../beyond-calls/scripts/scripts";
import { serverFindings } from "../beyond-calls/servers";
import { settingsFindings } from "../beyond-calls/settings";
import { settingsChangeOf } from "../beyond-calls/settings-changes";
import type { LaunchDraft } from "./options";
import { spelled } from "./wording";

export function compareSettings(
  base: Launch | undefined,
  head: Launch,
  change: Change,
  scripts: Scripts,
): LaunchDraft[] {
  function keysAndHooks(before: Settings[], after: Settings[]): Finding[] {
    if (before.map(({ id }) => id).join() === after.map(({ id }) => id).join()) return [];
    const settingsChange = settingsChangeOf({ folder: "", base: before, head: after }, scripts, "user");
    const { keyValues, keyOwner } = settingsChange;
    const sandbox = sandboxFindings(keyValues, keyOwner, change.policyOptions.oldestRelease);
    return [...settingsFindings(settingsChange, scripts), ...sandbox, ...marketplaceFindings(settingsChange)];
  }

  const servers = { base: base?.servers ?? [], head: head.servers, approvalOf: () => "approved" as const };
  const own = [
    ...keysAndHooks(base?.settings ?? [], head.settings),
    ...(servers.base.length + servers.head.length > 0 ? serverFindings(servers, scripts) : []),
  ];
  // What a change of `settingSources` brings in. Both sides use the head's files, since edits to those are reported elsewhere.
  const inherited = keysAndHooks(loadedBy(base ?? head, change.head), loadedBy(head, change.head)).map((it) => ({
    ...it,
    ...placeAt(head, "settingSources"),
    side: "head" as const,
    message: say`${spelled(head, "settingSources")} now loads other settings files. ${it.message}`,
  }));
  return [...own, ...inherited].map(({ id, ...rest }) => ({ ...rest, identity: [id] }));
}
