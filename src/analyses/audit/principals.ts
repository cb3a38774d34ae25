import type { Model } from "../../claude/model";
import type { Permissions } from "../../claude/permissions";
import type { Definition, Hook } from "../../config/types";
import { BUILT_IN_AGENTS } from "../../facts/tools";

/** Who acts, and the folder in which Claude Code starts. */
export interface Who {
  as: string;
  cwd: string;
}

export interface Principal {
  who: Who;
  permissions: Permissions;
  /** The hooks that it has beside those of the settings. */
  hooks: readonly Hook[];
  /** A `canUseTool` callback answers in place of a person. */
  hasCallback?: boolean;
}

/** The main thread of each configured folder, then every agent, skill and launch where it is defined. */
export function principalsOf(model: Model): Principal[] {
  const { settings, agents, skills, launches } = model.config;
  const principal = (as: string, cwd: string, hooks: readonly Hook[] = [], hasCallback?: boolean): Principal[] => {
    const permissions = model.permissionsOf(as, cwd);
    return permissions ? [{ who: { as, cwd }, permissions, hooks, hasCallback }] : [];
  };
  const loaded = (kind: "agent" | "skill", definitions: readonly Definition[]): Principal[] =>
    definitions
      .filter((each) => model.session(each.folder).project[`${kind}s`].get(each.name) === each)
      .flatMap(({ name, folder, hooks }) => principal(`${kind}:${name}`, folder, hooks));
  const builtIn = [...BUILT_IN_AGENTS.keys()].filter((name) => !model.session("").project.agents.has(name));
  return [
    ...[...new Set(["", ...settings.map(({ folder }) => folder)])].flatMap((cwd) => principal("main", cwd)),
    ...loaded("agent", agents),
    ...builtIn.flatMap((name) => principal(`agent:${name}`, "")),
    ...loaded("skill", skills),
    ...launches.flatMap(({ kind, name, settings, prompts }) =>
      principal(
        `${kind}:${name}`,
        "",
        settings.flatMap(({ hooks }) => hooks),
        prompts === "canUseTool",
      ),
    ),
  ];
}
