// Which principals are compared, in which folders, and against whom.
import { groupBy } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import type { Agent, Definition, Launch, Skill } from "../../../config/types";
import { BUILT_IN_AGENTS, DEFAULT_AGENT } from "../../../facts/tools";
import type { Change } from "../../change";
import type { Pair } from "../../pairs";
import { pairLaunches } from "../launches/pairs";
import { type Contest, contestOf, hasSameDirectories, type Models } from "./contests";
import type { Shift } from "./shifts";

/** The root, and each folder in which a session would load something that changed. */
export function startingFolders({ base, head }: Change): string[] {
  const [before = [], after = []] = [base, head].map(({ settings, agents, skills }) => [
    ...settings,
    ...agents,
    ...skills,
  ]);
  const [wasThere, isThere] = [new Set(before), new Set(after)];
  const all = [...before, ...after];
  const edited = all.filter((file) => !wasThere.has(file) || !isThere.has(file));
  const reachesAll =
    edited.some((file) => file.folder === "" && "layer" in file && file.layer !== "project") ||
    JSON.stringify([...base.links]) !== JSON.stringify([...head.links]);
  const folders = [...new Set(["", ...(reachesAll ? all : edited).map(({ folder }) => folder)])];
  if (folders.length > LIMITS.folders) throw new Failure(say`it affects more than ${LIMITS.folders} nested projects`);
  return folders;
}

const values = (entries: readonly { value: string }[] | undefined): string[] | undefined =>
  entries?.map(({ value }) => value);

const AGENT = {
  kind: "agent",
  standIn: `agent:${DEFAULT_AGENT}`,
  terms: (agent: Agent): unknown[] => [values(agent.tools), agent.mode?.value, agent.memory !== undefined],
} as const;

const SKILL = {
  kind: "skill",
  standIn: "main",
  terms: (skill: Skill): unknown[] => [values(skill.allowedTools), skill.forkedAs?.value],
} as const;

interface Kind<D extends Definition> {
  kind: "agent" | "skill";
  standIn: string;
  terms(definition: D): unknown[];
}

/** The agents and skills whose calls may move otherwise than the main thread's. */
export class Principals {
  private readonly formerly: Map<Definition | undefined, Pair<Definition>[]>;
  private readonly hasAgentEdits: boolean;

  constructor(
    private readonly change: Change,
    private readonly models: Models,
  ) {
    this.hasAgentEdits = change.agents.some(({ base, head }) => base !== head);
    this.formerly = groupBy<Definition | undefined, Pair<Definition>>(
      [...change.agents, ...change.skills].filter(({ base, head }) => base !== head),
      ({ head }) => head,
    );
  }

  /** `shifts` are the main thread's. */
  under(main: Contest, shifts: readonly Shift[]): Contest[] {
    const [before, after] = [main.before.session.project, main.after.session.project];
    const haveSettingsChanged =
      before.settings.length !== after.settings.length || before.settings.some((file, i) => file !== after.settings[i]);
    // One more allow rule in the settings wakes no grant of a skill.
    const settingsMayWake =
      main.before.mode !== main.after.mode ||
      !hasSameDirectories(main) ||
      shifts.some(({ isNew, step }) => !isNew || step !== "allow");
    // Where the main thread is limited or plans, one subagent stands for all that inherit the settings.
    const isMainApart = main.after.hasClassifier || [...before.settings, ...after.settings].some(({ agent }) => agent);
    const builtIn = [...BUILT_IN_AGENTS.keys()].filter(
      (name) => !after.agents.has(name) && (before.agents.has(name) || (isMainApart && name === DEFAULT_AGENT)),
    );
    return [
      ...this.of(AGENT, before.agents, after.agents, main, ({ mode }) => haveSettingsChanged && mode !== undefined),
      ...builtIn.flatMap((name) =>
        this.contest(main, `agent:${name}`, `agent:${name}`, { agent: { base: before.agents.get(name) } }),
      ),
      ...this.of(
        SKILL,
        before.skills,
        after.skills,
        main,
        ({ allowedTools, forkedAs }) =>
          (settingsMayWake && allowedTools.length > 0) ||
          ((this.hasAgentEdits || haveSettingsChanged) && forkedAs !== undefined),
      ),
      ...(main.cwd === "" ? this.launches(main) : []),
    ];
  }

  private contest(main: Contest, as: string, was: string, rest: Partial<Contest>): Contest[] {
    const contest = contestOf(this.models, as, was, main.cwd);
    return contest ? [{ ...contest, main, ...rest }] : [];
  }

  private of<D extends Definition>(
    { kind, standIn, terms }: Kind<D>,
    before: ReadonlyMap<string, D>,
    after: ReadonlyMap<string, D>,
    main: Contest,
    mayWake: (unedited: D) => boolean,
  ): Contest[] {
    const termsOf = (definition: D): string => JSON.stringify([values(definition.disallowedTools), terms(definition)]);
    return [...after.values()].flatMap((head) => {
      const isBuiltIn = kind === "agent" && BUILT_IN_AGENTS.has(head.name);
      const formerName = before.has(head.name) || isBuiltIn ? head.name : this.formerly.get(head)?.[0]?.base?.name;
      const base = formerName === undefined ? undefined : before.get(formerName);
      const isSame = base === head || (base !== undefined && termsOf(base) === termsOf(head));
      const isEditedHere = !isSame && (head.folder === main.cwd || base?.folder === main.cwd);
      if (!isEditedHere && !mayWake(head)) return [];
      const was = base || isBuiltIn ? `${kind}:${formerName}` : standIn;
      return this.contest(main, `${kind}:${head.name}`, was, { [kind]: { base, head }, isUnedited: isSame });
    });
  }

  private launches(main: Contest): Contest[] {
    const nameOf = ({ kind, name }: Launch): string => `${kind}:${name}`;
    return pairLaunches(this.change.base.launches, this.change.head.launches).flatMap(({ base, head }) =>
      head ? this.contest(main, nameOf(head), base ? nameOf(base) : "main", { launch: head }) : [],
    );
  }
}
