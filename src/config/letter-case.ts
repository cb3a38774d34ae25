// On macOS and Windows, `.Claude/Settings.json` is the settings file. We model Linux, so such a file is for a person to judge.
import { say } from "../base/prose";
import type { Snapshot } from "../source/snapshot";
import { readSkill } from "./definitions";
import type { Reader } from "./reader";
import type { Skill } from "./types";

const CONFIGURATION =
  /(?:^|\/)(?:\.mcp\.json$|\.claude(?:$|\/(?:settings(?:\.local)?\.json$|(?:agents|commands|skills)$|(?:agents|commands)\/.{0,4096}\.[mM][dD]$|skills\/[^/]+(?:\/SKILL\.md)?$)))/s;
const IN_ANY_CASE = new RegExp(CONFIGURATION, "isu");

const isHarmless = (skill: Skill): boolean =>
  skill.allowedTools.length + skill.hooks.length + skill.injected.length === 0;

export const isInOtherCase = (path: string): boolean => !CONFIGURATION.test(path) && IN_ANY_CASE.test(path);

export function refuseOtherCases(reader: Reader, paths: readonly string[], snapshot: Snapshot): void {
  for (const path of paths) {
    const id = snapshot.idOf(path);
    // `skill.md` is a common slip, and most skills are only prose.
    const placed = { path, file: path, id, folder: "", name: "", kind: "skill" as const };
    if (/\/skill\.md$/i.test(path) && reader.parse<typeof placed, Skill>("skill", placed, readSkill).every(isHarmless))
      continue;
    reader.tree.refuse(path, id, say`its name is in another letter case, which only macOS and Windows would load`);
  }
}
