import { type Prose, say } from "../../../base/prose";
import type { Settings } from "../../../config/types";
import { SETTINGS } from "../../../facts/keys/settings";
import { asNote, type Finding, finding } from "../../finding";
import { hookFindings } from "./hooks";
import { isLiveGuard, titleOf } from "./hooks/handlers";
import { keyEdits, keyValuesOf, valuesAt } from "./keys";
import { asksFirst } from "./modes";
import type { Scripts } from "./scripts/scripts";
import type { SettingsChange } from "./settings-changes";
import { tableFindings } from "./settings-keys";

/** The keys that a table explains, and the hooks. */
export const settingsFindings = (change: SettingsChange, scripts: Scripts): Finding[] => [
  ...tableFindings(change),
  ...settingsHookFindings(change, scripts),
];

export function settingsHookFindings({ folder, base, head, keyValues }: SettingsChange, scripts: Scripts): Finding[] {
  const hooksOf = (files: Settings[]): Settings["hooks"] => files.flatMap(({ hooks }) => hooks);
  const hooks = hookFindings({ type: "settings", folder, base: hooksOf(base), head: hooksOf(head) }, scripts);
  const disabling = valuesAt(keyValues, ["disableAllHooks"]);
  const staysOff = [disabling.base, disabling.head].every((values) => values.at(-1)?.value === true);
  const isManagedOnly = head.some(({ isFromPolicy, document }) => isFromPolicy && document.data.allowManagedHooksOnly);
  const offSwitch = staysOff ? "disableAllHooks" : isManagedOnly ? "allowManagedHooksOnly" : undefined;
  return offSwitch ? hooks.map((each) => switchedOff(each, offSwitch)) : hooks;
}

const switchedOff = ({ id, message, ...rest }: Finding, key: string): Finding =>
  finding({ ...rest, ...asNote(say`${message} For now, ${key} keeps this hook off.`), identity: [id] });

/** The guards in a settings file, other than its rules: what would widen if it said nothing. */
export function lostGuards({ document, hooks, layer, permissions }: Settings): Prose[] {
  const keyValues = keyValuesOf([document], []);
  const locks = keyEdits(SETTINGS, keyValues, { kind: "setting", reach: "", layerOf: () => layer })
    .filter(({ direction }) => direction === "widened")
    .map(({ path }) => say`${path.join(".")}`);
  const hasSandbox = valuesAt(keyValues, ["sandbox", "enabled"]).base.at(-1)?.value === true;
  return [
    ...hooks.filter(isLiveGuard).map((hook) => say`the ${titleOf(hook)}`),
    ...(hasSandbox ? [say`the sandbox`] : []),
    ...(asksFirst(permissions.mode) ? [say`${permissions.mode.value} mode`] : []),
    ...(permissions.disabledModes?.includes("auto") ? [say`${"disableAutoMode"}`] : []),
    ...locks,
  ];
}
