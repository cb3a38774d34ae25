interface HookEvent {
  /** When it fires, to follow "runs". */
  when: string;
  /** A hook that approves can also block. One that objects sends Claude back to work, or keeps it from compacting. */
  power?: "approves" | "blocks" | "objects";
  /** What the matcher is held against. Without one, the matcher is ignored. */
  matches?: "tool" | "name";
}

export const HOOK_EVENTS: ReadonlyMap<string, HookEvent> = new Map<string, HookEvent>([
  ["PreToolUse", { when: "before a tool call", power: "approves", matches: "tool" }],
  ["PermissionRequest", { when: "at a permission prompt", power: "approves", matches: "tool" }],
  ["Elicitation", { when: "when an MCP server asks a question", power: "approves", matches: "name" }],
  ["ElicitationResult", { when: "when an MCP server gets its answer", power: "approves", matches: "name" }],
  ["PreModelSwitch", { when: "before the model changes", power: "blocks", matches: "name" }],
  ["UserPromptSubmit", { when: "on each prompt", power: "blocks" }],
  ["UserPromptExpansion", { when: "when a slash command expands", power: "blocks", matches: "name" }],
  ["PreSkillShellCommand", { when: "before a skill's shell command", power: "blocks", matches: "name" }],
  ["ConfigChange", { when: "when the configuration changes", power: "blocks", matches: "name" }],
  ["PermissionDenied", { when: "after a refused call", matches: "tool" }],
  ["PostToolUse", { when: "after a tool call", matches: "tool" }],
  ["PostToolUseFailure", { when: "after a failed tool call", matches: "tool" }],
  ["PostToolBatch", { when: "after a batch of tool calls" }],
  ["Stop", { when: "when Claude stops", power: "objects" }],
  ["StopFailure", { when: "when a turn fails", matches: "name" }],
  ["Interrupt", { when: "when a person interrupts" }],
  ["SubagentStart", { when: "when a subagent starts", matches: "name" }],
  ["SubagentStop", { when: "when a subagent stops", power: "objects", matches: "name" }],
  ["TeammateIdle", { when: "when a teammate goes idle", power: "objects" }],
  ["TaskCreated", { when: "when a task is created", power: "objects" }],
  ["TaskCompleted", { when: "when a task is completed", power: "objects" }],
  ["PreCompact", { when: "before compaction", power: "objects", matches: "name" }],
  ["PostCompact", { when: "after compaction", matches: "name" }],
  ["PostModelSwitch", { when: "after the model changes", matches: "name" }],
  ["SessionStart", { when: "when a session starts", matches: "name" }],
  ["SessionEnd", { when: "when a session ends", matches: "name" }],
  ["Setup", { when: "at set-up", matches: "name" }],
  ["CwdChanged", { when: "when the directory changes" }],
  ["DirectoryAdded", { when: "when a directory is added", matches: "name" }],
  ["FileChanged", { when: "when a watched file changes", matches: "name" }],
  ["InstructionsLoaded", { when: "when instructions load", matches: "name" }],
  ["Notification", { when: "on a notification", matches: "name" }],
  ["MessageDisplay", { when: "when a message is shown" }],
  ["WorktreeCreate", { when: "to create a worktree" }],
  ["WorktreeRemove", { when: "to remove a worktree" }],
]);

/** A handler's fields that say when it runs and how firmly it guards. All others say what it runs. */
export const HANDLER_TERMS = ["if", "timeout", "async", "asyncRewake", "once", "continueOnBlock", "onFailure"];
export const HANDLER_COSMETICS = ["statusMessage", "name"];

/** Seconds, by the handler's type. */
export const defaultTimeout = (event: string, type: unknown): number =>
  type === "agent" ? 60 : type === "prompt" || event === "UserPromptSubmit" ? 30 : 600;
