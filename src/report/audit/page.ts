// What the text and the Markdown report of an audit are made of.

import type { RuledCall } from "../../analyses/audit/furthest";
import type { Who } from "../../analyses/audit/principals";
import { ours, type Prose, say } from "../../base/prose";
import { isPortable } from "../../claude/channels";
import { type Ruling, STEPS } from "../../claude/decision";
import type { Target } from "../../claude/targets";
import { type Place, placeOf } from "../../config/document";
import { callText } from "../wording";

export interface Row {
  cells: Prose[];
  /** Sentences that explain the cells. */
  details: Prose[];
  isAlarming?: boolean;
}

export interface Table {
  title: string;
  /** One for each cell, and a last one for the details. */
  columns: string[];
  rows: Row[];
  /** The first column heads the rows below it. */
  isGrouped?: boolean;
  notes?: Prose[];
}

export interface Page {
  /** The command that made it. */
  title: string;
  /** The word that opens the last line. */
  result: [tone: "red" | "yellow" | "green", word: string];
  headline: Prose;
  tables: Table[];
  notices: Prose[];
}

export const targetName = ({ name, isBuiltIn }: Target): Prose => (isBuiltIn ? ours(name) : say`${name}`);
export const placeName = ({ file, line }: Place): string => `${file}:${line}`;

/** What must be installed. A plugin's agents and skills carry its name already. */
export const installedFor = ({ as, setup = {} }: Who): string | undefined =>
  setup.managed ?? setup.installs?.from ?? (as.split(":").length < 3 ? setup.plugin : undefined);

export function whoName(who: Who): Prose {
  const [{ as, cwd, mode }, installed] = [who, installedFor(who)];
  return say`${as}${cwd ? say` in ${cwd}` : []}${mode ? say` in ${ours(mode)} mode` : []}${installed ? say` with ${installed}` : []}`;
}

export const sentences = (...parts: (Prose | false | undefined)[]): Prose[] => parts.filter((part) => !!part);

export const sourceOf = ({ source, step }: Ruling): Prose =>
  source ? say`${source.value} at ${placeName(placeOf(source))}` : ours(STEPS[step]);

export const shownCall = ({ call }: RuledCall): string => (isPortable(call) ? callText(call) : call.tool);

/** An audit that does not fail has still not passed while some target can skip a person. */
export const resultOf = (blocks: boolean, isOpen: boolean): Page["result"] =>
  blocks ? ["red", "Failed"] : isOpen ? ["yellow", "Needs attention"] : ["green", "Passed"];
