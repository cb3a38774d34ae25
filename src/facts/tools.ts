/** What a tool can do. The first three make an agent more than read-only. */
export type Power = "writes" | "executes" | "delegates" | "fetches" | "acts" | "reads" | "none";

interface ToolFacts {
  power: Power;
  /** What its rules' specifiers match, and the input field that holds it. */
  subject?: { kind: "command" | "path" | "host" | "name"; field: string };
  /** It runs with no rule. */
  isHarmless?: boolean;
  /** Only some platforms, plans or models have it, so no example call can be promised. */
  isOptional?: boolean;
  /** Which subagents never get it. */
  lostBy?: "all" | "background";
  /** Input fields that a deny or ask rule can match, as in `Agent(model:opus)`. */
  parameters?: readonly string[];
}

const path = (field: string): ToolFacts["subject"] => ({ kind: "path", field });
const command: ToolFacts["subject"] = { kind: "command", field: "command" };
const SHELL_PARAMETERS = ["timeout", "description", "run_in_background", "dangerouslyDisableSandbox"];
const INERT = { power: "none", isHarmless: true, isOptional: true } as const;
const INERT_FOREGROUND = { ...INERT, lostBy: "background" } as const;
const ACTS_FOREGROUND = { ...INERT_FOREGROUND, power: "acts" } as const;

/** The built-in tools. Where several could show a finding, the earliest here does. */
export const TOOLS: ReadonlyMap<string, ToolFacts> = new Map<string, ToolFacts>([
  ["Write", { power: "writes", subject: path("file_path") }],
  ["Edit", { power: "writes", subject: path("file_path"), parameters: ["replace_all"] }],
  ["NotebookEdit", { power: "writes", subject: path("notebook_path"), isOptional: true }],
  ["Bash", { power: "executes", subject: command, parameters: SHELL_PARAMETERS }],
  ["PowerShell", { power: "executes", subject: command, parameters: SHELL_PARAMETERS, isOptional: true }],
  ["Monitor", { power: "executes", subject: command, isOptional: true }],
  [
    "Agent",
    {
      power: "delegates",
      subject: { kind: "name", field: "subagent_type" },
      isHarmless: true,
      parameters: ["model", "isolation", "run_in_background", "mode"],
    },
  ],
  ["Skill", { power: "acts", subject: { kind: "name", field: "skill" } }],
  ["WebFetch", { power: "fetches", subject: { kind: "host", field: "url" } }],
  ["WebSearch", { power: "fetches" }],
  ["Read", { power: "reads", subject: path("file_path") }],
  ["Grep", { power: "reads", subject: path("path") }],
  ["Glob", { power: "reads", subject: path("path") }],
  ["Workflow", { power: "delegates", isOptional: true, lostBy: "all" }],
  ["Artifact", { power: "acts", isOptional: true }],
  ["EnterWorktree", { ...INERT, power: "acts" }],
  ["SendMessage", { ...INERT, power: "acts" }],
  ["ShareOnboardingGuide", { power: "acts", isOptional: true, lostBy: "background" }],
  ["CronCreate", ACTS_FOREGROUND],
  ["RemoteTrigger", ACTS_FOREGROUND],
  ["SendUserFile", ACTS_FOREGROUND],
  ["LSP", { ...INERT_FOREGROUND, power: "reads" }],
  ["ReadMcpResourceTool", { ...INERT_FOREGROUND, power: "reads" }],
  ...["ExitWorktree", "TaskStop", "TodoWrite", "ToolSearch"].map((name) => [name, INERT] as const),
  ...["CronDelete", "CronList", "ListAgents", "ListMcpResourcesTool", "PushNotification", "ReportFindings"]
    .concat("TaskCreate", "TaskGet", "TaskList", "TaskUpdate")
    .map((name) => [name, INERT_FOREGROUND] as const),
  ...["AskUserQuestion", "EndConversation", "EnterPlanMode", "ExitPlanMode", "ScheduleWakeup", "WaitForMcpServers"].map(
    (name) => [name, { ...INERT, lostBy: "all" }] as const,
  ),
]);

const FLAG = { values: ["true"], areAll: true };

/** Typical values of those parameters. A flag that is false asks for nothing, so only `true` counts. */
export const PARAMETER_VALUES: ReadonlyMap<string, { values: string[]; areAll?: boolean }> = new Map([
  ["run_in_background", FLAG],
  ["dangerouslyDisableSandbox", FLAG],
  ["replace_all", FLAG],
  ["model", { values: ["opus", "sonnet", "haiku"], areAll: false }],
  ["isolation", { values: ["worktree"], areAll: false }],
  ["timeout", { values: ["600000"], areAll: false }],
]);

export const TOOL_ALIASES: ReadonlyMap<string, string> = new Map([["Task", "Agent"]]);

/** Tools of earlier releases, which many files still name. */
export const RETIRED_TOOLS =
  "MultiEdit LS NotebookRead TodoRead BashOutput KillShell KillBash SlashCommand TaskOutput".split(" ");

/** They exist only where Bash does not. */
export const SEARCH_TOOLS = ["Grep", "Glob"];

/** What `memory:` adds to an agent's tools. */
export const MEMORY_TOOLS = ["Read", "Write", "Edit"];

const RESEARCHER = { disallowedTools: ["Write", "Edit", "NotebookEdit", "Agent"], skipsClaudeMd: true as const };

/** What runs when a call or a skill names no agent. */
export const DEFAULT_AGENT = "general-purpose";

export const BUILT_IN_AGENTS = new Map<string, { tools?: string[]; disallowedTools?: string[]; skipsClaudeMd?: true }>([
  [DEFAULT_AGENT, {}],
  ["claude", {}],
  ["Explore", RESEARCHER],
  ["Plan", RESEARCHER],
  ["statusline-setup", { tools: ["Read", "Edit"] }],
]);

export const canWrite = (power: Power): boolean => power === "writes" || power === "executes" || power === "delegates";
