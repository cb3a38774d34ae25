import { groupBy } from "../../../base/collections";
import { canonical, isRecord, without } from "../../../base/json";
import type { Document } from "../../../config/document";
import { type Config, LAYERS, type Layer, type Settings } from "../../../config/types";
import type { Change } from "../../change";
import { type KeyOwner, type KeyValues, keyValuesOf } from "./keys";
import type { Scripts } from "./scripts/scripts";
import type { TreeEdits } from "./tree-edits";

/** One folder's settings files on each side of a change, weakest first. */
export interface SettingsChange {
  folder: string;
  base: Settings[];
  head: Settings[];
  keyValues: KeyValues;
  keyOwner: KeyOwner;
}

type SettingsFiles = Pick<SettingsChange, "folder" | "base" | "head">;

/** The head, but a settings file that the change makes invalid keeps its base content. That file has a finding of its own. */
export function withoutVoiding({ base, head }: Change): Config {
  const sound = new Map(base.settings.filter(({ fault }) => !fault).map((settings) => [settings.path, settings]));
  return { ...head, settings: head.settings.map((file) => (file.fault && sound.get(file.path)) || file) };
}

export const settingsByFolder = ({ settings }: Config): Map<string, Settings[]> =>
  groupBy(
    settings.toSorted((a, b) => LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer)),
    ({ folder }) => folder,
  );

export const documentsOf = (files: Settings[]): Document[] => files.map(({ document }) => document);

/** The folders whose settings differ. Nobody can start in one that is gone. */
export function changedFolders(change: Change, edits: TreeEdits): SettingsFiles[] {
  const [before, after] = [settingsByFolder(change.base), settingsByFolder(change.head)];
  const contentOf = (files: Settings[]): string => files.map(({ path, id }) => `${path}\0${id}`).join("\0");
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((folder) => {
    const [base = [], head = []] = [before.get(folder), after.get(folder)];
    if (contentOf(base) === contentOf(head) || (head.length === 0 && !edits.keepsFolder(folder))) return [];
    return [{ folder, base, head }];
  });
}

/** Whether the files differ in more than their lists of rules, which the comparison of calls covers. */
export function differsBeyondRules({ base, head }: SettingsFiles): boolean {
  const isRules = (key: string): boolean => /^(allow|ask|deny)$/.test(key);
  const restOf = ({ path, document: { data } }: Settings): unknown =>
    isRecord(data.permissions) ? [path, { ...data, permissions: without(data.permissions, isRules) }] : [path, data];
  return canonical(base.map(restOf)) !== canonical(head.map(restOf));
}

/** With `layer`, every file counts as being in that layer. */
export function settingsChangeOf(
  { folder, base, head }: SettingsFiles,
  scripts: Scripts | undefined,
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
      ...scripts?.helpersIn(folder),
    },
  };
}
