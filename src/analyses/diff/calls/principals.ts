// Every principal, in every folder and mode, with the one that it is compared with.

import { groupBy, once } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { foldersAbove } from "../../../base/paths";
import { say } from "../../../base/prose";
import type { Model } from "../../../claude/model";
import type { Permissions } from "../../../claude/permissions";
import { hasFolder } from "../../../config/places";
import { namesOf } from "../../../config/project";
import type { Agent, Config, Definition, Launch, Settings, Skill } from "../../../config/types";
import { LEFT_BY_A_PERSON, type Mode } from "../../../facts/modes";
import { BUILT_IN_AGENTS, DEFAULT_AGENT } from "../../../facts/tools";
import type { Change } from "../../change";
import { isEasierToStart, type Pair } from "../../pairs";
import { withFormerGrants } from "../launches/former-grants";
import { pairLaunches } from "../launches/pairs";

export interface Models {
  base: Model;
  head: Model;
}

/** Where a session runs. Without `mode`, it is in the mode that it starts in. */
interface SessionContext {
  cwd: string;
  mode?: Mode;
  /** A nested folder whose skills have loaded into a session at the root, as they do once a file there is touched. */
  touched?: string;
}

/** A principal, and what defines it on each side. */
export interface Principal extends SessionContext {
  as: string;
  /** The principal on the base, if another. */
  was?: string;
  agent?: Pair<Agent>;
  skill?: Pair<Skill>;
  launch?: Launch;
  baseLaunch?: Launch;
  /** What a widening is measured from, if the base's launch could do more than its options say. */
  formerLaunch?: Launch;
  /** Its own definition says the same on both sides. */
  isUnedited?: boolean;
  /** The base had this very skill too, behind another of the same name. */
  isUnshadowed?: boolean;
}

/** One principal's decisions, before and after. */
export interface PrincipalPair extends Principal {
  before: Permissions;
  after: Permissions;
  /** It runs from head to base, so that a narrowing rises. */
  isReversed?: boolean;
}

export const DEFAULT_SUBAGENT = `agent:${DEFAULT_AGENT}`;

export function pairOf({ base, head }: Models, principal: Principal): PrincipalPair | undefined {
  const { baseLaunch, formerLaunch = baseLaunch, was = principal.as } = principal;
  const before = formerLaunch && was !== "main" ? base.launched(formerLaunch) : base.permissionsOf(was, principal);
  const after = head.permissionsOf(principal.as, principal);
  return before && after && { ...principal, before, after };
}

export const reversed = (pair: PrincipalPair): PrincipalPair => ({
  ...pair,
  before: pair.after,
  after: pair.before,
  isReversed: !pair.isReversed,
});

const filesOf = ({ settings, agents, skills }: Config): (Settings | Definition)[] => [
  ...settings,
  ...agents,
  ...skills,
];

/** Each folder in which a session loads anything that changed. In any other, both sides are the same configuration. */
function changedFolders({ base, head }: Change): string[] {
  const [before, after] = [new Set(filesOf(base)), new Set(filesOf(head))];
  const all = [...before, ...after];
  const edited = all.filter((file) => !before.has(file) || !after.has(file));
  const here = new Set(edited.map(({ folder }) => folder));
  const loadsBelow = (file: Settings | Definition): boolean =>
    !("layer" in file) || (file.folder === "" && file.layer !== "project");
  const above = new Set(edited.filter(loadsBelow).map(({ folder }) => folder));
  if (JSON.stringify([...base.links]) !== JSON.stringify([...head.links])) above.add("");
  const isChanged = (folder: string): boolean =>
    here.has(folder) || [folder, ...foldersAbove(folder)].some((it) => above.has(it));
  const folders = [...new Set(["", ...all.map(({ folder }) => folder)])].filter(isChanged);

  // Nobody can start in a folder that is gone.
  const configured = new Set(["", ...[...after].map(({ folder }) => folder)]);
  return folders.filter((folder) => configured.has(folder) || hasFolder(head.snapshot, folder));
}

/** The root first. A starting mode that a person leaves in order to work hides nothing. */
export function sessionsOf(change: Change, { base, head }: Models): SessionContext[] {
  const folders = changedFolders(change);
  const withSkills = new Set(change.head.skills.flatMap(({ folder, plugin }) => (folder && !plugin ? folder : [])));
  const touched = [...withSkills].filter((folder) => folders.includes("") || folders.includes(folder));
  const places = [...folders.map((cwd) => ({ cwd })), ...touched.map((folder) => ({ cwd: "", touched: folder }))];
  if (places.length > LIMITS.folders) throw new Failure(say`it affects more than ${LIMITS.folders} nested projects`);
  return places.flatMap((place): SessionContext[] => {
    const isLeft = [base, head].some((model) => LEFT_BY_A_PERSON.includes(model.hostOf(undefined, place).mode));
    return isLeft ? [place, { ...place, mode: "default" }] : [place];
  });
}

const values = (entries: readonly { value: string }[] | undefined): string[] | undefined =>
  entries?.map(({ value }) => value);

/** All in an agent's file that bears on its decisions. */
export const agentTerms = (agent: Agent | undefined): string =>
  JSON.stringify(agent && [values(agent.tools), values(agent.disallowedTools), agent.mode?.value, !!agent.memory]) ??
  "";

const skillTerms = ({ path, allowedTools, disallowedTools, forkedAs }: Skill): string =>
  JSON.stringify([path, values(allowedTools), values(disallowedTools), forkedAs?.value]);

export class Principals {
  private readonly renamed: Map<Definition | undefined, Pair<Definition>[]>;
  private readonly baseSkills = once(() => new Set(this.change.base.skills));

  constructor(
    private readonly change: Change,
    private readonly models: Models,
  ) {
    const edited = [...change.agents, ...change.skills].filter(({ base, head }) => base !== head);
    this.renamed = groupBy<Definition | undefined, Pair<Definition>>(edited, ({ head }) => head);
  }

  /** Those whom others inherit from come first: the main thread, then the default subagent. */
  in(context: SessionContext): Principal[] {
    if (context.touched) return this.skills(context).filter(({ skill }) => skill?.head?.folder === context.touched);
    return [{ ...context, as: "main" }, ...this.agents(context), ...this.skills(context)];
  }

  /**
   * A launch starts at the root, and nobody is there to switch its mode. A new one is compared with the main thread.
   * An unchanged one can move only with the root's configuration.
   */
  launches(sessions: readonly SessionContext[]): Principal[] {
    const isRootChanged = sessions.some(({ cwd, touched }) => cwd === "" && !touched);
    return pairLaunches(this.change.base, this.change.head).flatMap(({ base, head, unstarted }) => {
      if (!head || (base === head && !isRootChanged)) return [];
      const formerLaunch = base && withFormerGrants(base, head, this.models.base);
      const was = base?.principal ?? "main";
      return {
        as: head.principal,
        was: was === head.principal ? undefined : was,
        cwd: "",
        launch: head,
        baseLaunch: base ?? unstarted,
        formerLaunch,
      };
    });
  }

  private formerName(name: string, head: Definition | undefined, before: ReadonlyMap<string, Definition>): string {
    const base = this.renamed.get(head)?.[0]?.base ?? head;
    if (!base || before.get(name)?.path === base.path) return name;
    // In a nested project, its old name may have been another definition's. A copy that hid it counts as itself.
    const former = namesOf(base).find((it) => before.get(it)?.id === base.id);
    return former && (!before.has(name) || base.name === head?.name) ? former : name;
  }

  /** An agent that could not be started before is compared with the default one, or else with the main thread. */
  private agents(context: SessionContext): Principal[] {
    const { base, head } = this.models;
    const { cwd } = context;
    const [before, after] = [base.session(cwd).project.agents, head.session(cwd).project.agents];
    const existed = (name: string): boolean =>
      (before.has(name) || BUILT_IN_AGENTS.has(name)) && !base.isDenied(name, cwd);
    const comparedWith = existed(DEFAULT_AGENT) ? DEFAULT_SUBAGENT : "main";
    return [...new Set([...BUILT_IN_AGENTS.keys(), ...after.keys()])].flatMap((name) => {
      if (head.isDenied(name, cwd)) return [];
      const now = after.get(name);
      const former = BUILT_IN_AGENTS.has(name) ? name : this.formerName(name, now, before);
      const principal = { ...context, as: `agent:${name}` };
      if (!existed(former)) return { ...principal, was: comparedWith, agent: { head: now } };
      const agent = { base: before.get(former), head: now };
      const isUnedited = agent.base === now || agentTerms(agent.base) === agentTerms(now);
      return { ...principal, was: former === name ? undefined : `agent:${former}`, agent, isUnedited };
    });
  }

  /** A skill that was not there, or was switched off, is compared with the main thread. */
  private skills(context: SessionContext): Principal[] {
    const folder = context.touched ?? context.cwd;
    const [before, after] = [this.models.base.session(folder), this.models.head.session(folder)];
    return [...after.project.skills].map(([name, head]) => {
      const former = this.formerName(name, head, before.project.skills);
      const namesake = before.project.skills.has(former) ? before.skill(former) : undefined;
      const base = namesake && isEasierToStart(namesake, head) ? undefined : namesake;
      const was = !base ? "main" : former === name ? undefined : `skill:${former}`;
      const isUnedited = base === head || (base !== undefined && skillTerms(base) === skillTerms(head));
      const isUnshadowed = base !== undefined && base.path !== head.path && this.baseSkills().has(head);
      return { ...context, as: `skill:${name}`, was, skill: { base, head }, isUnedited, isUnshadowed };
    });
  }
}
