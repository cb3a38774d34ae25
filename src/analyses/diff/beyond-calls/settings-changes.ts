import { groupBy } from "../../../base/collections";
import type { Document } from "../../../config/document";
import { type Config, LAYERS, type Settings } from "../../../config/types";
import type { Change } from "../../change";
import type { KeyOwner, KeyValues } from "./keys";
import type { TreeEdits } from "./tree-edits";

/** One folder's settings files on each side of a change, weakest first. */
export interface SettingsChange {
  folder: string;
  base: Settings[];
  head: Settings[];
  keyValues: KeyValues;
  keyOwner: KeyOwner;
}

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
export function changedFolders(change: Change, edits: TreeEdits): Pick<SettingsChange, "folder" | "base" | "head">[] {
  const [before, after] = [settingsByFolder(change.base), settingsByFolder(change.head)];
  const contentOf = (files: Settings[]): string => files.map(({ path, id }) => `${path}\0${id}`).join("\0");
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((folder) => {
    const [base = [], head = []] = [before.get(folder), after.get(folder)];
    if (contentOf(base) === contentOf(head) || (head.length === 0 && !edits.keepsFolder(folder))) return [];
    return [{ folder, base, head }];
  });
}
