import { Failure } from "../../base/failure";
import { LIMITS } from "../../base/limits";
import { say } from "../../base/prose";
import type { Model } from "../../claude/model";
import type { Permissions } from "../../claude/permissions";
import type { Hook, Setup } from "../../config/types";
import { LEFT_BY_A_PERSON, type Mode } from "../../facts/modes";
import { BUILT_IN_AGENTS } from "../../facts/tools";
import type { Example } from "../finding";

/** Who acts, and the folder in which Claude Code starts. */
export interface Who {
  as: string;
  cwd: string;
  /** The mode that a person has switched to. */
  mode?: Mode;
  /** What somebody must install first. */
  setup?: Setup;
}

/** As an example call names its caller. */
export const callerOf = ({ as, cwd, mode, setup }: Who): Pick<Example, "as" | "cwd" | "mode"> & Setup => ({
  as,
  ...(cwd && { cwd }),
  ...(mode && { mode }),
  ...setup,
});

export interface Principal {
  who: Who;
  model: Model;
  permissions: Permissions;
  /** The hooks that it has beside those of the settings. */
  hooks: readonly Hook[];
  /** A `canUseTool` callback answers in place of a person. */
  hasCallback?: boolean;
  /** A skill that runs in a subagent. */
  isForked?: boolean;
  /** It is also listed where it is defined, in the mode that sessions start in, and with nothing installed. */
  isRepeat?: boolean;
}

/** Every principal, in each configured folder, in the mode that it starts in and in the one that a person works in. */
export function principalsOf(model: Model): Principal[] {
  const { settings, agents, skills, launches, setup } = model.config;
  const withSettings = new Set(["", ...settings.map(({ folder }) => folder)]);
  const folders = new Set([...withSettings, ...[...agents, ...skills].map(({ folder }) => folder)]);
  const all: Principal[] = [];
  function add(who: Who, isDefinedHere: boolean, rest: Partial<Principal> = {}): void {
    const permissions = model.permissionsOf(who.as, who);
    const isRepeat = !isDefinedHere || !!who.mode;
    if (permissions) all.push({ who: { ...who, setup }, model, permissions, hooks: [], isRepeat, ...rest });
    if (all.length > LIMITS.auditedPrincipals)
      throw new Failure(
        say`This repository has more than ${LIMITS.auditedPrincipals} principals, counted for each folder. Leave some out with ${"ignore-paths"}.`,
      );
  }
  for (const cwd of folders) {
    const { project } = model.session(cwd);
    const isLeft = LEFT_BY_A_PERSON.includes(model.hostOf(undefined, { cwd }).mode);
    for (const context of isLeft ? [{ cwd }, { cwd, mode: "default" as const }] : [{ cwd }]) {
      add({ as: "main", ...context }, withSettings.has(cwd) && !setup);
      for (const { name, folder, hooks } of project.agents.values())
        add({ as: `agent:${name}`, ...context }, folder === cwd, { hooks });
      for (const name of BUILT_IN_AGENTS.keys())
        if (!project.agents.has(name)) add({ as: `agent:${name}`, ...context }, cwd === "" && !setup);
      for (const [name, { folder, hooks, forkedAs }] of project.skills)
        add({ as: `skill:${name}`, ...context }, folder === cwd, { hooks, isForked: !!forkedAs });
    }
  }
  for (const { principal, settings, prompts } of launches) {
    const hooks = settings.flatMap((file) => file.hooks);
    add({ as: principal, cwd: "" }, true, { hooks, hasCallback: prompts === "canUseTool" });
  }
  return all.sort((a, b) => Number(a.isRepeat) - Number(b.isRepeat));
}
