import { posix } from "node:path";
import { once, remember } from "../base/collections";
import type { Declared } from "../config/document";
import { isDisabled, loadedBy, mainAgentOf, projectAt } from "../config/project";
import type { Config, Launch, PermissionSettings, RuleText, Settings, Skill } from "../config/types";
import { BINDING_MODES, IGNORED_IN_SETTINGS, type Mode } from "../facts/modes";
import { DEFAULT_AGENT, SEARCH_TOOLS } from "../facts/tools";
import type { Call, Ruling } from "./decision";
import { ABSENT, type Actor, Permissions } from "./permissions";
import { PROJECT } from "./places";
import { type RuleList, sharedList } from "./rule-list";
import type { ListName } from "./rules";
import { isInRepository, Session } from "./session";
import { delegatesOf, limitsOfAgent, limitsOfBuiltIn, toolNames } from "./tool-limits";

type ModeLine = Declared<Mode> | undefined;

function firstUsable(modes: ModeLine[], sources: readonly PermissionSettings[]): ModeLine {
  return modes.find((mode) => mode && !isDisabled(mode.value, sources));
}

/** Strongest first. */
const modesIn = (files: readonly Settings[]): ModeLine[] =>
  files
    .filter(
      ({ layer, permissions: { mode } }) =>
        mode && !(isInRepository(layer) && IGNORED_IN_SETTINGS.includes(mode.value)),
    )
    .map(({ permissions }) => permissions.mode)
    .reverse();

/** Where and how a principal acts. */
export type Context = Pick<Call, "cwd" | "mode" | "background" | "touched">;

/** Every principal's decisions under one configuration. */
export class Model {
  private readonly sessions = new Map<string, Session>();
  private readonly principals = new Map<string, Permissions | null>();
  private readonly hosts = new Map<string, Permissions>();

  constructor(readonly config: Config) {}

  decide(call: Call): Ruling {
    return this.permissionsOf(call.as ?? "main", call)?.decide(call) ?? ABSENT;
  }

  session(cwd: string): Session {
    return remember(this.sessions, cwd, () => {
      const project = projectAt(this.config, cwd);
      const sources = project.settings.map(({ permissions }) => permissions);
      return new Session(project, sources, this.config.links);
    });
  }

  /** `undefined` when Claude Code does not load the principal. */
  permissionsOf(
    principal: string,
    { cwd = "", mode, background = false, touched }: Context = {},
  ): Permissions | undefined {
    const make = (): Permissions | undefined => {
      const [kind, name = ""] = principal.split(/:(.*)/s);
      const launch = this.launches().get(principal);
      if (launch) return this.launched(launch);
      const actor = this.actorOf(kind, name, { cwd, mode, background, touched });
      return actor && new Permissions(this.session(cwd), actor);
    };
    return (
      remember(this.principals, [principal, cwd, mode, background, touched].join("\0"), () => make() ?? null) ??
      undefined
    );
  }

  /** Whether a deny rule keeps the agent from being started. A forked skill runs in it all the same. */
  isDenied(agent: string, cwd: string): boolean {
    const denies = (list: RuleList): boolean => !!(list.whole("Agent").find(agent) ?? list.scoped("Agent").find(agent));
    return this.session(cwd).deny().some(denies);
  }

  /** Who runs a skill: the main thread, or the agent that it forks into. It has none of the skill's own rules. */
  hostOf(skill: Skill | undefined, { cwd = "", mode }: Context): Permissions {
    const session = this.session(cwd);
    const fork = skill?.forkedAs?.value;
    return remember(this.hosts, [fork, cwd, mode].join("\0"), () => {
      const main = mainActor(session, mode);
      const agent = fork && (subagentActor(session, fork, main) ?? subagentActor(session, DEFAULT_AGENT, main));
      return new Permissions(session, agent || main);
    });
  }

  private readonly launches = once(() => new Map(this.config.launches.map((it) => [it.principal, it])));

  private actorOf(kind: string | undefined, name: string, context: Context & { cwd: string }): Actor | undefined {
    const session = this.session(context.cwd);
    const main = this.hostOf(undefined, context).actor;
    if (kind === "main" && name === "") return main;
    const skill = kind === "skill" && this.session(context.touched ?? context.cwd).skill(name);
    if (skill) return { ...this.hostOf(skill, context).actor, ...this.rulesOf(skill, session) };
    const actor = kind === "agent" ? subagentActor(session, name, main, context.background) : undefined;
    return actor && this.isDenied(name, context.cwd) ? { limits: { only: [] } } : actor;
  }

  private rulesOf(skill: Skill, session: Session): Pick<Actor, "allow" | "deny"> {
    const plugin = skill.plugin && this.config.plugins.find(({ name }) => name === skill.plugin);
    const variables = new Map([
      ["CLAUDE_PROJECT_DIR", session.places.cwd],
      ["CLAUDE_SKILL_DIR", posix.join(PROJECT, posix.dirname(skill.path))],
    ]);
    if (plugin) variables.set("CLAUDE_PLUGIN_ROOT", posix.resolve(PROJECT, plugin.root));
    const listOf = (texts: RuleText[], name: ListName): RuleList | undefined =>
      texts.length > 0 ? sharedList([texts], name, { ...session.context, variables }) : undefined;
    return {
      allow: session.managedRulesOnly ? undefined : listOf(skill.allowedTools, "allow"),
      deny: listOf(skill.disallowedTools, "deny"),
    };
  }

  launched(launch: Launch): Permissions {
    const { permissions, userSettings, settingSources, tools } = launch;
    const all = this.session("").project;
    const settings = loadedBy(launch, this.config);
    const definitions = settingSources.includes("project") ? all : { agents: new Map(), skills: new Map() };
    const project = { ...all, ...definitions, settings };
    const sources = [...userSettings, ...settings.map((file) => file.permissions), ...permissions];
    const session = new Session(project, sources, this.config.links);
    const modeOf = (source: PermissionSettings): ModeLine => source.mode;
    const mode = firstUsable([...permissions.map(modeOf), ...modesIn(settings), ...userSettings.map(modeOf)], sources);
    const only = tools?.map(({ value }) => value);
    const isSearchAllowed = toolNames(permissions[0]?.allow ?? []).some((name) => SEARCH_TOOLS.includes(name));
    const searchTools = isSearchAllowed ? SEARCH_TOOLS : only;
    const limits = { ...mainActor(session).limits, ...(only && { only, keepsMcp: true }), searchTools };
    // A slash command's grants last for the turn, which is all that a launch has.
    const skills = session.skillsStartedBy(launch.promptCommands);
    const allowedTools = skills.flatMap((skill) => skill.allowedTools);
    const allow = skills[0] && this.rulesOf({ ...skills[0], allowedTools }, session).allow;
    return new Permissions(session, { mode, limits, allow });
  }
}

/** The `agent` setting lends the main thread an agent's tools, but not its mode. */
function mainActor({ project, sources }: Session, wanted?: Mode): Actor {
  const switchedTo = wanted && !isDisabled(wanted, sources) ? wanted : undefined;
  const mode = switchedTo ? undefined : firstUsable(modesIn(project.settings), sources);
  const name = mainAgentOf(project)?.value ?? "";
  const agent = project.agents.get(name);
  const limits = agent ? { ...limitsOfAgent(agent), delegates: delegatesOf(agent.tools) } : limitsOfBuiltIn(name);
  return { mode, switchedTo, limits: limits ?? {} };
}

function subagentActor(session: Session, name: string, main: Actor, background = false): Actor | undefined {
  const agent = session.project.agents.get(name);
  const limits = agent ? limitsOfAgent(agent) : limitsOfBuiltIn(name);
  if (!limits) return undefined;
  const inherited = main.mode?.value ?? main.switchedTo ?? "default";
  const mayChoose = agent?.mode?.value !== "bypassPermissions" && !BINDING_MODES.includes(inherited);
  const mode = firstUsable([mayChoose ? agent?.mode : undefined, main.mode], session.sources);
  return {
    mode,
    switchedTo: main.switchedTo,
    limits: { ...limits, subagent: background ? "background" : "foreground" },
  };
}
