// A launch's own hooks, servers and settings keys go through the same checks as the project's.
import { say } from "../../../base/prose";
import { placeAt } from "../../../config/document";
import { loadedBy } from "../../../config/project";
import type { Launch, Settings } from "../../../config/types";
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import { layersOf, type Subject } from "../surface/keys";
import { marketplaceFindings } from "../surface/marketplaces";
import { sandboxFindings } from "../surface/sandbox";
import { documentsOf } from "../surface/scopes";
import { helperRunner } from "../surface/scripts/invocations";
import type { Scripts } from "../surface/scripts/scripts";
import { serverFindings } from "../surface/servers";
import { settingsFindings } from "../surface/settings";
import type { Observation } from "./options";
import { spelled } from "./wording";

export function compareSettings(
  base: Launch | undefined,
  head: Launch,
  change: Change,
  scripts: Scripts,
): Observation[] {
  function keysAndHooks(before: Settings[], after: Settings[]): Finding[] {
    if (before.map(({ id }) => id).join() === after.map(({ id }) => id).join()) return [];
    const subject: Subject = {
      kind: "setting",
      reach: "",
      layerOf: () => "user",
      scriptsOf: (command) => scripts.fingerprint(helperRunner(command, "")),
    };
    const layers = layersOf(documentsOf(before), documentsOf(after));
    const scope = { folder: "", base: before, head: after, layers, subject };
    const sandbox = sandboxFindings(layers, subject, change.standards.oldestRelease);
    return [...settingsFindings(scope, scripts), ...sandbox, ...marketplaceFindings(scope)];
  }

  const servers = { base: base?.servers ?? [], head: head.servers, standingOf: () => "approved" as const };
  const own = [
    ...keysAndHooks(base?.settings ?? [], head.settings),
    ...(servers.base.length + servers.head.length > 0 ? serverFindings(servers, scripts) : []),
  ];
  // The head's files stand on both sides, because edits to them have findings of their own.
  const inherited = keysAndHooks(loadedBy(base ?? head, change.head), loadedBy(head, change.head)).map((it) => ({
    ...it,
    ...placeAt(head, "settingSources"),
    side: "head" as const,
    message: say`${spelled(head, "settingSources")} now loads other settings files. ${it.message}`,
  }));
  return [...own, ...inherited].map(({ id, ...rest }) => ({ ...rest, identity: [id] }));
}
