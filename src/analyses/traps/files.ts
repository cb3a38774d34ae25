// Files that Claude Code reads in part or not at all.
import { groupBy } from "../../base/collections";
import { listed, say } from "../../base/prose";
import { placeAt } from "../../config/document";
import type { Config, Definition, Fault, Settings } from "../../config/types";
import type { Trap } from "./trap";

export function notLoaded(file: string, fault: Fault | undefined, what = say`all of this file`): Trap[] {
  if (!fault) return [];
  const message = say`Claude Code ignores ${what}: ${fault.reason}.`;
  const advice = say`Repair it. Whatever it grants then comes into force, which is a widening.`;
  return [{ kind: "not-loaded", file, line: fault.line, about: "", variant: file, message, advice }];
}

/** A README among the agents is not meant to be one. */
export const skippedFiles = ({ skipped }: Config): Trap[] =>
  skipped.flatMap(({ file, fault }) =>
    /(?:^|\/)(?:[A-Z_-]+(?<!SKILL)|_[^/]*)\.md$/.test(file) ? [] : notLoaded(file, fault),
  );

export function localSettings({ layer, path, folder }: Settings): Trap[] {
  const message = say`This file is meant for one person. Committed, it applies to everybody, and outranks ${"settings.json"}.`;
  const caveat =
    folder === ""
      ? say` Sessions that start in a subfolder load only this one of the two, so moving a deny or ask rule, a guard or the sandbox needs an approval.`
      : [];
  const advice = say`Move what all should share to ${"settings.json"}, then untrack this file and ignore it.${caveat}`;
  return layer === "local" ? [{ kind: "local-settings", file: path, line: 1, about: "", message, advice }] : [];
}

export function cutFrontmatter({ cutAt, body, document }: Definition): Trap[] {
  if (cutAt === undefined || !/^---\s*?$/m.test(body)) return [];
  const message = say`The frontmatter ends at the ${"---"} on this line, so every key after it is ignored.`;
  const advice = say`Write ${"--"} or a dash. The later keys then apply, and any that grants is a widening.`;
  const edit = (line: string): string => (line.startsWith("description:") ? line.replace(/-{3,}/g, "--") : line);
  return [{ kind: "cut-frontmatter", file: document.file, line: cutAt, about: "", message, advice, edit }];
}

export function duplicateAgents({ agents }: Config): Trap[] {
  return [...groupBy(agents, ({ folder, name }) => `${folder}\0${name}`).values()].flatMap((namesakes): Trap[] => {
    const files = [...new Set(namesakes.map(({ document }) => document.file))];
    if (files.length < 2) return [];
    const last = namesakes.at(-1) ?? namesakes[0];
    const message = say`${listed(files)} are each called ${last.name}. Claude Code loads one, by the order in which it finds them.`;
    const advice = say`Give each a name of its own.`;
    return [{ kind: "duplicate-agent", ...placeAt(last, "name"), about: last.name, message, advice }];
  });
}
