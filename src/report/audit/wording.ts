// The words that several of an audit's tables use.

import type { Who } from "../../analyses/audit/principals";
import type { RuledCall } from "../../analyses/audit/searcher";
import { ours, type Prose, say } from "../../base/prose";
import { isPortable } from "../../claude/channels";
import { type Ruling, STEPS } from "../../claude/decision";
import type { Target } from "../../claude/targets";
import { placeOf } from "../../config/document";
import type { Page } from "../page";
import { callText, placeName } from "../wording";

export const targetName = ({ name, isBuiltIn }: Target): Prose => (isBuiltIn ? ours(name) : say`${name}`);

/** What must be installed. A plugin's agents and skills carry its name already. */
export const installedFor = ({ as, setup = {} }: Who): string | undefined =>
  setup.managed ?? setup.installs?.from ?? (as.split(":").length < 3 ? setup.plugin : undefined);

export function whoName(who: Who): Prose {
  const [{ as, cwd, mode }, installed] = [who, installedFor(who)];
  return say`${as}${cwd ? say` in ${cwd}` : []}${mode ? say` in ${ours(mode)} mode` : []}${installed ? say` with ${installed}` : []}`;
}

export const sourceOf = ({ source, step }: Ruling): Prose =>
  source ? say`${source.value} at ${placeName(placeOf(source))}` : ours(STEPS[step]);

export const shownCall = ({ call }: RuledCall): string => (isPortable(call) ? callText(call) : call.tool);

/** An audit that does not fail has still not passed while some target can skip a person. */
export const resultOf = (blocks: boolean, isOpen: boolean): Page["result"] =>
  blocks ? ["red", "Failed"] : isOpen ? ["yellow", "Needs attention"] : ["green", "Passed"];
