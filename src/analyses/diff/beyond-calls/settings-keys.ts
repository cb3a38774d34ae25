// The keys of a settings file, other than its rules, its mode and its hooks.
import { HOOKS_OFF, HOOKS_ON, SETTINGS } from "../../../facts/keys/settings";
import { type Group, group } from "../../../facts/keys/vocabulary";
import type { Finding } from "../../finding";
import { keyFindings, valuesAt } from "./keys";
import { marketplaceFindings, renamedPlugins } from "./marketplaces";
import { sandboxFindings } from "./sandbox";
import { approvalFindings } from "./server-approvals";
import type { SettingsChange } from "./settings-changes";

/** Those that one table explains. */
export function tableFindings({ keyValues, keyOwner }: SettingsChange): Finding[] {
  const disabling = valuesAt(keyValues, ["disableAllHooks"]);
  const plugins = SETTINGS.keys.enabledPlugins as Group;
  const table = group(
    { ...SETTINGS.keys, enabledPlugins: group(renamedPlugins(keyValues), plugins.other) },
    SETTINGS.other,
  );
  return [
    ...keyFindings(table, keyValues, keyOwner),
    ...keyFindings(disabling.head.at(-1)?.value === true ? HOOKS_OFF : HOOKS_ON, disabling, keyOwner),
  ];
}

export const settingsKeyFindings = (change: SettingsChange, oldestRelease: string | undefined): Finding[] => [
  ...tableFindings(change),
  ...sandboxFindings(change.keyValues, change.keyOwner, oldestRelease),
  ...approvalFindings(change),
  ...marketplaceFindings(change),
];
