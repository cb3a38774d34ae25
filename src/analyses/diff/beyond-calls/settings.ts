import { type Prose, say } from "../../../base/prose";
import type { Layer, Settings } from "../../../config/types";
import { HOOKS_OFF, HOOKS_ON, RENAMED_PLUGIN, SETTINGS } from "../../../facts/keys/settings";
import { type Group, group } from "../../../facts/keys/vocabulary";
import { asNote, type Finding, finding } from "../../finding";
import { hookFindings } from "./hooks";
import { isLiveGuard, titleOf } from "./hooks/handlers";
import { keyEdits, keyFindings, keyValuesOf, valuesAt } from "./keys";
import { renamedPlugins } from "./marketplaces";
import { asksFirst } from "./modes";
import { helperRunner } from "./scripts/invocations";
import type { Scripts } from "./scripts/scripts";
import { editOfHelper } from "./scripts/spelling";
import type { SettingsChange } from "./settings-changes";
import { documentsOf } from "./settings-changes";

/** The keys that a table explains, and the hooks. */
export function settingsFindings(
  { folder, base, head, keyValues, keyOwner }: SettingsChange,
  scripts: Scripts,
): Finding[] {
  const hooksOf = (files: Settings[]): Settings["hooks"] => files.flatMap(({ hooks }) => hooks);
  const hooks = hookFindings({ type: "settings", folder, base: hooksOf(base), head: hooksOf(head) }, scripts);
  const disabling = valuesAt(keyValues, ["disableAllHooks"]);
  const [wasOff, isOff] = [disabling.base, disabling.head].map((values) => values.at(-1)?.value === true);
  const isManagedOnly = head.some(({ isFromPolicy, document }) => isFromPolicy && document.data.allowManagedHooksOnly);
  const offSwitch = isOff && wasOff ? "disableAllHooks" : isManagedOnly ? "allowManagedHooksOnly" : undefined;
  const plugins = SETTINGS.keys.enabledPlugins as Group;
  const renamed = Object.fromEntries([...renamedPlugins(keyValues)].map((id) => [id, RENAMED_PLUGIN]));
  const table = group({ ...SETTINGS.keys, enabledPlugins: group(renamed, plugins.other) }, SETTINGS.other);
  return [
    ...keyFindings(table, keyValues, keyOwner),
    ...keyFindings(isOff ? HOOKS_OFF : HOOKS_ON, disabling, keyOwner),
    ...(offSwitch ? hooks.map((each) => dormant(each, offSwitch)) : hooks),
  ];
}

const dormant = ({ id, message, ...rest }: Finding, key: string): Finding =>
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

/** With `layer`, every file counts as being in that layer. */
export function settingsChangeOf(
  { folder, base, head }: Pick<SettingsChange, "folder" | "base" | "head">,
  scripts: Scripts,
  layer?: Layer,
): SettingsChange {
  const layerByDocument = new Map([...base, ...head].map((file) => [file.document, file.layer]));
  return {
    folder,
    base,
    head,
    keyValues: keyValuesOf(documentsOf(base), documentsOf(head)),
    keyOwner: {
      kind: "setting",
      reach: folder,
      layerOf: (document) => layer ?? layerByDocument.get(document),
      scriptsOf: (command) => scripts.fingerprint(helperRunner(command, folder)),
      editOfCommand: (was, now) => editOfHelper(was, now, folder, scripts),
    },
  };
}
