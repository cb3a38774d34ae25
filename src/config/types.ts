import type { Prose } from "../base/prose";
import type { Mode } from "../facts/modes";
import type { Snapshot } from "../source/snapshot";
import type { Declared, Document } from "./document";

/** A rule as written, such as `Bash(git *)`. */
export type RuleText = Declared<string>;

/** Why Claude Code does not read a file, and the line at fault. */
export interface Fault {
  line: number;
  reason: Prose;
}

/** Something that is written down, and that Claude Code passes over. */
export interface Dropped {
  at: Declared<unknown>;
  /** Such as "this hook". */
  what: Prose;
  why: Prose;
  advice?: Prose;
}

interface ConfigFile {
  /** The folder whose `.claude/` holds it; "" is the repository's root. */
  folder: string;
  /** Where Claude Code finds it. This differs from `document.file` behind a link. */
  path: string;
  /** The blob's id. */
  id: string;
  document: Document;
}

/** A file that was found, before it is parsed. `file` is `path` with links resolved. */
export type Source = Omit<ConfigFile, "document"> & { file: string };

/** What one source of settings says about calls. */
export interface PermissionSettings {
  allow: RuleText[];
  ask: RuleText[];
  deny: RuleText[];
  mode?: Declared<Mode>;
  /** Modes that nobody may then use, whichever source sets them. */
  disabledModes?: Mode[];
  directories: Declared<string>[];
  readFence?: Declared<true>;
  writeFence?: Declared<true>;
  /** `allowManagedPermissionRulesOnly`, which only the managed layer can set. */
  managedRulesOnly?: Declared<true>;
}

/** Where settings come from, weakest first. A launch's own settings rank between `local` and `managed`. */
export const LAYERS = ["user", "project", "local", "managed"] as const;
export type Layer = (typeof LAYERS)[number];

/** A voided file has a `fault`, and says nothing: its lists and `document.data` are empty. */
export interface Settings extends ConfigFile {
  /** The user and managed layers apply in every folder. */
  layer: Layer;
  /** It comes from the policy's `managed-settings`, and so is the same on both sides of a change. */
  isFromPolicy?: true;
  fault?: Fault;
  dropped: Dropped[];
  permissions: PermissionSettings;
  /** The agent that runs as the main thread. */
  agent?: Declared<string>;
  hooks: Hook[];
}

/** One handler of one event. */
export interface Hook {
  event: string;
  matcher: Declared<string> | undefined;
  handler: Declared<Record<string, unknown>>;
}

export interface Server {
  folder: string;
  name: string;
  definition: Declared<Record<string, unknown>>;
  /** It starts with no prompt, whatever the settings say. */
  isApproved?: true;
}

/** A Markdown file that defines a principal. `document` is its frontmatter. */
export interface Definition extends ConfigFile {
  name: string;
  description: string;
  body: string;
  bodyLine: number;
  hooks: Hook[];
  disallowedTools: RuleText[];
  dropped: Dropped[];
  /** The plugin that brings it, if one does. Its `name` then starts with the plugin's. */
  plugin?: string;
  /** The line of a `---` inside a value, which ends the frontmatter early. */
  cutAt?: number;
}

export interface Agent extends Definition {
  /** Without the key, the agent has every tool. */
  tools: RuleText[] | undefined;
  mode?: Declared<Mode>;
  memory?: Declared<string>;
  servers: Server[];
}

/** A skill or a command. */
export interface Skill extends Definition {
  kind: "skill" | "command";
  /** A `name` in its frontmatter, which also starts it unless another skill has that name. */
  alias?: string;
  allowedTools: RuleText[];
  modelMayInvoke: boolean;
  /** It loads only once Claude has touched a file that matches one of these. */
  paths: string[];
  /** With `context: fork`, the agent that runs it. */
  forkedAs?: Declared<string>;
  /** Shell commands in the body, which run as it loads. */
  injected: { command: string; line: number }[];
  /** The body still loads, but with no grant and no hook. Frontmatter that cannot be parsed sets no limit either. */
  fault?: Fault;
}

/** A command that a plugin starts with no prompt. */
export interface PluginProgram {
  kind: "language server" | "monitor";
  name: string;
  definition: Declared<Record<string, unknown>>;
}

/** A plugin that the repository holds. Its agents, skills and servers join the lists in `Config`. */
export interface Plugin {
  folder: string;
  name: string;
  /** The folder that holds its files. */
  root: string;
  /** The marketplace's entry that leads to it. */
  entry?: Declared<unknown>;
  manifest?: Declared<unknown>;
  /** With an invalid manifest Claude Code loads none of it. Its parts are still listed, since a repair brings them in. */
  fault?: Fault;
  hooks: Hook[];
  /** The `modules` of its hooks files, which make it a mod. */
  modules: Declared<unknown>[];
  programs: PluginProgram[];
  /** The few settings that a plugin may set. */
  settings: Declared<unknown>[];
  /** The files that it puts on the PATH, and its workflows. */
  scripts: Record<"bin" | "workflows", Pick<Source, "path" | "file">[]>;
  dropped: Dropped[];
}

/** A place that starts Claude Code with options of its own: a workflow step, Agent SDK code, or a script. */
export interface Launch {
  kind: "workflow" | "sdk" | "script";
  /** Unique in the repository, and the same after a reformatting. */
  name: string;
  /** `KIND:NAME`. */
  principal: string;
  /**
   * A "wrapper" is another action or a reusable workflow, whose own steps we cannot see.
   * "options" look like the SDK's, in a file that does not start it.
   */
  form: "action" | "wrapper" | "command" | "sdk" | "options";
  /** It is a command with all the flags that are only sometimes passed. The same command without them is a launch too. */
  isOptional?: boolean;
  /** The slash commands with which its prompt may start. "" stands for a prompt that starts with none. */
  promptCommands?: string[];
  /** The action may wait for a mention. On some events there can be none. */
  starts?: "on a mention" | "never";
  /** It is a step of the action, read as a release before v1. */
  isBeforeV1?: boolean;
  /** The same step read as the other of v0 and v1, if only its inputs say which it is. */
  onOtherRelease?: Launch;
  /** The workflow jobs that lead to it, as `FILE/JOB`. */
  jobs: string[];
  /** What is written for it and has no effect. */
  dropped: Dropped[];
  document: Document;
  /** Its options, then its own settings. The first that sets a mode wins. */
  permissions: PermissionSettings[];
  /** Its own settings, and its environment. */
  settings: Settings[];
  servers: Server[];
  /** These rank below the project's: their rules join, and their mode counts last. */
  userSettings: PermissionSettings[];
  /** The built-in tools that it has, if they are limited. */
  tools: RuleText[] | undefined;
  /** Which of the repository's settings files it loads. */
  settingSources: readonly ("project" | "local")[];
  /** What becomes of a call that asks: the `canUseTool` callback answers, or nobody does and it is refused. */
  prompts: "canUseTool" | "refused";
}

/** Something in a configuration path that we cannot read, and so cannot vouch for. */
export interface Unreadable {
  path: string;
  line: number;
  /** Changes when what stands there changes. */
  id: string;
  reason: Prose;
  /** Its text is in the repository, and is past one of our limits. A link or a submodule is not. */
  isPastLimit?: true;
  /** A link to a path among the committed folders at which nothing stands. Most such links are simply wrong. */
  isBrokenLink?: boolean;
}

export interface Skipped {
  file: string;
  fault: Fault;
}

/** What a person must do before a configuration applies. An example call carries it. */
export interface Setup {
  /** The folder of the plugin to enable. */
  plugin?: string;
  /** The file to install as managed settings. */
  managed?: string;
  /** The folder to copy into place. */
  installs?: { from: string; to: string };
}

/** Everything that configures Claude Code in one snapshot, under one setup. */
export interface Config {
  snapshot: Snapshot;
  /** Absent for the repository's own configuration, which applies as it is. */
  setup?: Setup;
  /** The files that were read as settings, definitions or hooks, whether or not they are valid. */
  files: string[];
  settings: Settings[];
  agents: Agent[];
  skills: Skill[];
  servers: Server[];
  /** A `managed-mcp.json`. While one is installed, no other MCP server can be added. */
  managedServerFile?: string;
  plugins: Plugin[];
  launches: Launch[];
  /** The releases of Claude Code that the searched files pin. */
  pins?: Declared<string>[];
  /** How many files were not searched for launches, past the limit on a search of the whole tree. */
  unsearched?: number;
  /** Agent, skill, server and plugin files that Claude Code does not load. */
  skipped: Skipped[];
  /** The entries of server files that it passes over. */
  dropped: Dropped[];
  unreadable: Unreadable[];
  /** Each link in the snapshot, and its target as written. `resolveLinks` follows them. */
  links: ReadonlyMap<string, string>;
}

/** The repository's own configuration, then those that have a `setup`. */
export type Configs = [own: Config, ...others: Config[]];

/** What Claude Code loads when it starts in `cwd`. Later settings override earlier ones; names are unique. */
export interface Project {
  cwd: string;
  settings: Settings[];
  agents: ReadonlyMap<string, Agent>;
  skills: ReadonlyMap<string, Skill>;
}

export interface LoadOptions {
  isIgnored?: (path: string) => boolean;
  /** The two sides of a change. Without it, launches are searched for in the whole tree. */
  change?: { base: Snapshot; head: Snapshot };
  /** Absent unless the policy names `sdk-files`. */
  isSdkFile?: (path: string) => boolean;
  /** The policy's `treat-as`. Each test is absent unless the policy has globs for it. */
  treatAs?: {
    isManagedSettings?: (file: string) => boolean;
    isUserFolder?: (folder: string) => boolean;
    isProjectFolder?: (folder: string) => boolean;
  };
  /** The `managed-settings` of each policy, the strongest last. Values have their JSON types. */
  managedSettings?: readonly Document[];
}
