import { posix } from "node:path";
import { remember } from "../base/collections";
import type { Declared } from "../config/document";
import { isDisabled, loadedBy, mainAgentOf, projectAt, skillNamed } from "../config/project";
import type { Config, Launch, PermissionSettings, Project, Skill } from "../config/types";
import { BINDING_MODES, IGNORED_IN_SETTINGS, type Mode } from "../facts/modes";
import { DEFAULT_AGENT, SEARCH_TOOLS } from "../facts/tools";
import type { Call, Ruling } from "./decision";
import { ABSENT, type Actor, Permissions } from "./permissions";
import { PROJECT } from "./places";
import { RuleList } from "./rule-list";
import { Session } from "./session";
import { delegatesOf, limitsOfAgent, limitsOfBuiltIn, toolNames } from "./tool-limits";

type ModeLine = Declared<Mode> | undefined;

function firstUsable(modes: ModeLine[], sources: readonly PermissionSettings[]): ModeLine {
  return modes.find((mode) => mode && !isDisabled(mode.value, sources));
}

const projectModes = ({ settings }: Project): ModeLine[] =>
  settings
    .map(({ permissions }) => permissions.mode)
    .filter((mode) => mode && !IGNORED_IN_SETTINGS.includes(mode.value))
    .reverse();

/** Every principal's decisions under one configuration. */
export class Model {
  private readonly sessions = new Map<string, Session>();
  private readonly principals = new Map<string, Permissions | null>();

  constructor(readonly config: Config) {}

  decide(call: Call): Ruling {
    return this.permissionsOf(call.as ?? "main", call.cwd, call.background)?.decide(call) ?? ABSENT;
  }

  session(cwd: string): Session {
    return remember(this.sessions, cwd, () => {
      const project = projectAt(this.config, cwd);
      const sources = project.settings.map(({ permissions }) => permissions);
      return new Session(project, sources, this.config.links);
    });
  }

  /** `undefined` when Claude Code does not load the principal. */
  permissionsOf(principal: string, cwd = "", background = false): Permissions | undefined {
    const make = (): Permissions | undefined => {
      const [kind, name = ""] = principal.split(/:(.*)/s);
      const launch = this.config.launches.find((each) => each.kind === kind && each.name === name);
      if (launch) return this.launched(launch);
      const actor = this.actorOf(kind, name, this.session(cwd), background);
      return actor && new Permissions(this.session(cwd), actor);
    };
    return remember(this.principals, `${principal}\0${cwd}\0${background}`, () => make() ?? null) ?? undefined;
  }

  private actorOf(kind: string | undefined, name: string, session: Session, background: boolean): Actor | undefined {
    if (kind === "main" && name === "") return mainActor(session);
    const skill = kind === "skill" && skillNamed(session.project, name);
    if (skill) return skillActor(session, skill);
    const actor = kind === "agent" ? subagentActor(session, name, background) : undefined;
    const isDenied = actor && this.permissionsOf("main", session.project.cwd)?.ruling("Agent", name).step === "deny";
    return isDenied ? { limits: { only: [] } } : actor;
  }

  private launched(launch: Launch): Permissions {
    const { permissions, userSettings, settingSources, tools } = launch;
    const all = projectAt(this.config, "");
    const settings = loadedBy(launch, this.config);
    const definitions = settingSources.includes("project") ? all : { agents: new Map(), skills: new Map() };
    const project = { ...all, ...definitions, settings };
    const sources = [...userSettings, ...settings.map((file) => file.permissions), ...permissions];
    const session = new Session(project, sources, this.config.links);
    const modes = [...permissions, ...projectModes(project).map((mode) => ({ mode })), ...userSettings];
    const mode = firstUsable(
      modes.map((source) => source.mode),
      sources,
    );
    const only = tools?.map(({ value }) => value);
    const isSearchAllowed = toolNames(permissions[0]?.allow ?? []).some((name) => SEARCH_TOOLS.includes(name));
    const searchTools = isSearchAllowed ? SEARCH_TOOLS : only;
    const limits = { ...mainActor(session).limits, ...(only && { only, keepsMcp: true }), searchTools };
    return new Permissions(session, { mode, limits });
  }
}

/** The `agent` setting lends the main thread an agent's tools, but not its mode. */
function mainActor({ project, sources }: Session): Actor {
  const mode = firstUsable(projectModes(project), sources);
  const name = mainAgentOf(project)?.value ?? "";
  const agent = project.agents.get(name);
  const limits = agent ? { ...limitsOfAgent(agent), delegates: delegatesOf(agent.tools) } : limitsOfBuiltIn(name);
  return { mode, limits: limits ?? {} };
}

function subagentActor(session: Session, name: string, background: boolean): Actor | undefined {
  const agent = session.project.agents.get(name);
  const limits = agent ? limitsOfAgent(agent) : limitsOfBuiltIn(name);
  if (!limits) return undefined;
  const inherited = mainActor(session).mode;
  const mayChoose =
    agent?.mode?.value !== "bypassPermissions" && !(inherited && BINDING_MODES.includes(inherited.value));
  const mode = firstUsable([mayChoose ? agent?.mode : undefined, inherited], session.sources);
  return { mode, limits: { ...limits, subagent: background ? "background" : "foreground" } };
}

function skillActor(session: Session, skill: Skill): Actor {
  const fork = skill.forkedAs?.value;
  const host =
    fork === undefined
      ? undefined
      : (subagentActor(session, fork, false) ?? subagentActor(session, DEFAULT_AGENT, false));
  const variables = new Map([
    ["CLAUDE_PROJECT_DIR", session.places.cwd],
    ["CLAUDE_SKILL_DIR", posix.join(PROJECT, posix.dirname(skill.path))],
  ]);
  const context = { ...session.context, variables };
  return {
    ...(host ?? mainActor(session)),
    allow: new RuleList(skill.allowedTools, "allow", context),
    deny: new RuleList(skill.disallowedTools, "deny", context),
  };
}
