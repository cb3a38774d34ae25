// One principal held against its former self.
import { remember } from "../../../base/collections";
import type { Model } from "../../../claude/model";
import type { Permissions } from "../../../claude/permissions";
import type { Agent, Launch, Skill } from "../../../config/types";
import type { Pair } from "../../pairs";

/** One principal's decisions, before and after. */
export interface Contest {
  as: string;
  /** The principal on the base, if another. */
  was?: string;
  cwd: string;
  before: Permissions;
  after: Permissions;
  /** The main thread's contest. What moves there too is reported there, once. */
  main?: Contest;
  agent?: Pair<Agent>;
  skill?: Pair<Skill>;
  launch?: Launch;
  /** Its own definition is the same on both sides. */
  isUnedited?: boolean;
  /** It runs from head to base. */
  isBackwards?: boolean;
}

export interface Models {
  base: Model;
  head: Model;
}

export function contestOf({ base, head }: Models, as: string, was: string, cwd: string): Contest | undefined {
  const before = base.permissionsOf(was, cwd);
  const after = head.permissionsOf(as, cwd);
  return before && after && { as, was: was === as ? undefined : was, cwd, before, after };
}

const modeOf = ({ mode, hasClassifier }: Permissions): string => `${mode} ${hasClassifier}`;

export const hasMainsMode = ({ main, before, after }: Contest): boolean =>
  main !== undefined && modeOf(before) === modeOf(main.before) && modeOf(after) === modeOf(main.after);

export const hasSameDirectories = ({ before, after }: Contest): boolean =>
  before.session.context.directories.join("\0") === after.session.context.directories.join("\0");

/** A skill has the tools and the mode of whoever runs it. An agent that a rule denies has no findings to defer to. */
export function keepsItsHost({ skill, main }: Contest): boolean {
  const fork = skill?.head?.forkedAs?.value;
  if (!skill || skill.base?.forkedAs?.value !== fork) return false;
  return fork === undefined || main?.after.ruling("Agent", fork).step !== "deny";
}

const reversals = new WeakMap<Contest, Contest>();

/** The same contest run backwards, in which a narrowing moves up. */
export function reversed(contest: Contest): Contest {
  return remember(reversals, contest, () => {
    const { before, after, main } = contest;
    const backwards = { ...contest, before: after, after: before, main: main && reversed(main), isBackwards: true };
    reversals.set(backwards, contest);
    return backwards;
  });
}
