import type { Config, Hook } from "../../config/types";
import { ownSettings } from "../change";

export interface OwnedHook {
  hook: Hook;
  folder: string;
  principal?: string;
}

/** Every hook that runs a command. */
export function ownedHooks(config: Config): OwnedHook[] {
  const { plugins, agents, skills, launches } = config;
  const of = ({ hooks, folder }: { hooks: Hook[]; folder: string }, principal?: string): OwnedHook[] =>
    hooks.filter(({ handler }) => handler.value.type === "command").map((hook) => ({ hook, folder, principal }));
  const hasHooks = ({ hooks }: { hooks: Hook[] }): boolean => hooks.length > 0;
  return [
    ...[...ownSettings(config), ...plugins].flatMap((owner) => of(owner)),
    ...agents.filter(hasHooks).flatMap((agent) => of(agent, `agent:${agent.name}`)),
    ...skills.filter(hasHooks).flatMap((skill) => of(skill, `skill:${skill.name}`)),
    ...launches.flatMap(({ principal, settings: own }) => own.flatMap((file) => of(file, principal))),
  ];
}
