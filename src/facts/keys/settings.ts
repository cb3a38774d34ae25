// What a change to each settings key means. A key that is missing here is reported for review.
import { HOOK_EVENTS } from "../hook-events";
import { variableFact } from "./env";
import { OUTSIDE_FILESYSTEM, OUTSIDE_NETWORK, OUTSIDE_SANDBOX, OUTSIDE_SETTINGS } from "./outside";
import {
  allowlist,
  each,
  grants,
  group,
  guards,
  IGNORED,
  type KeyFact,
  locks,
  noted,
  opens,
  type Switch,
  shifts,
  UNKNOWN,
  USER_ONLY,
  widens,
} from "./vocabulary";

const helper = (when: string): KeyFact => widens("high", `A command runs by itself ${when}`, { shows: "command" });
const commandBox = (when: string): KeyFact =>
  group({ command: helper(when), ...each(null, "type padding refreshInterval hideVimModeIndicator") });

const onlyTightens = true;
const leastLayer = "local";
const DISABLE: Partial<Switch> = { order: ["disable", "unset"], unset: "unset", onlyTightens };
const ON: Partial<Switch> = { unset: true };

export const HOOKS = group({}, (event) => (HOOK_EVENTS.has(event) ? null : UNKNOWN));

export const SETTINGS = group({
  permissions: group({
    ...each(null, "allow ask deny additionalDirectories defaultMode disableAutoMode"),
    ...each(null, "blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories"),
    disableBypassPermissionsMode: locks("high", "Anybody can start a session with no permission checks", DISABLE),
    ...each(
      USER_ONLY,
      `denyInsteadOfPrompting blockReadsExemptPaths workingDirectoriesAsGiven workingDirectoriesExclude
      webFetchAllowRulesSkipAsk`,
    ),
  }),
  hooks: HOOKS,
  env: group({}, variableFact),
  agent: shifts("medium", "The main conversation runs with another prompt, tools and hooks", { shows: "text" }),
  ...each(null, "sandbox disableAllHooks disableAutoMode extraKnownMarketplaces additionalMarketplaces"),
  ...each(null, "enableAllProjectMcpServers enabledMcpjsonServers"),

  ...each(helper("to fetch credentials"), "apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh"),
  ...each(helper("to make request headers"), "otelHeadersHelper proxyAuthHelper"),
  ...each(commandBox("to draw the status line"), "statusLine subagentStatusLine"),
  fileSuggestion: commandBox("to suggest files"),

  allowedHttpHookUrls: allowlist("high", "HTTP hooks can send session data to more places", { kind: "hook" }),
  httpHookAllowedEnvVars: allowlist("high", "HTTP hooks can send more environment variables", { kind: "hook" }),
  allowedMcpServers: allowlist("high", "More MCP servers can be used", { kind: "mcp-server" }),
  ...each(
    guards("high", "A blocked MCP server can be used again", { kind: "mcp-server" }),
    "deniedMcpServers disabledMcpjsonServers",
  ),
  enabledPlugins: group({}, (id) =>
    opens("high", "A plugin runs its own hooks and servers", {
      kind: "plugin",
      mayGuard: /^[^@]*(guard|secur|safe|protect|policy|hookify)/i.test(id),
    }),
  ),
  skillOverrides: group({}, () =>
    opens("medium", "A hidden skill can be used again", {
      order: ["off", "user-invocable-only", "name-only", "on"],
      unset: "on",
    }),
  ),

  skipDangerousModePermissionPrompt: opens("high", "Bypass mode starts with no warning", { leastLayer }),
  useAutoModeDuringPlan: opens("medium", "Auto mode can approve commands while planning", { ...ON, leastLayer }),
  syncClaudeAiSkills: opens("medium", "Skills from claude.ai load", { ...ON, leastLayer }),
  syncClaudeAiPlugins: opens("medium", "Plugins from claude.ai load", { ...ON, leastLayer }),
  disableClaudeAiConnectors: locks("medium", "Connectors from claude.ai can be used", { onlyTightens }),
  isolatePeerMachines: locks("medium", "Messages go to other machines with no prompt", { onlyTightens }),
  disableArtifact: locks("medium", "Session output can be published as an artifact", { onlyTightens }),
  enableArtifact: opens("medium", "Session output can be published as an artifact", { ...ON, onlyTightens }),
  remoteControlAtStartup: opens("medium", "Remote Control can start with a session", { ...ON, onlyTightens }),
  crossSessionInbound: opens("medium", "Other sessions can send this one instructions", {
    order: ["refuse", "hold", "accept"],
    unset: "accept",
    onlyTightens,
  }),
  disableSkillShellExecution: locks("high", "Skills can run shell commands as they load"),
  disableWorkflows: locks("medium", "Workflows can run, and their subagents edit with no prompt"),
  enableWorkflows: opens("medium", "Workflows can run, and their subagents edit with no prompt", ON),
  ultracode: opens("medium", "Claude starts workflows by itself"),
  workflowKeywordTriggerEnabled: opens("low", "A keyword in a prompt starts a workflow", ON),
  disableBundledSkills: locks("low", "Claude Code's bundled skills can be used"),
  disableAgentView: locks("medium", "Sessions can run in the background"),
  disableRemoteControl: locks("medium", "A session can be driven from another device"),
  disableDeepLinkRegistration: locks("medium", "A link can open a session with a prompt filled in", DISABLE),
  skipWebFetchPreflight: opens("medium", "WebFetch reaches hosts on Anthropic's blocklist"),
  autoUploadSessions: opens("high", "Sessions are uploaded to claude.ai"),
  autoMemoryDirectory: widens("high", "Claude writes its memory to another folder, with no prompt", { shows: "text" }),
  remote: group({ defaultEnvironmentId: shifts("medium", "Cloud sessions run in another environment") }),
  worktree: group({
    bgIsolation: opens("medium", "Background sessions edit the main checkout", {
      order: ["worktree", "none"],
      unset: "worktree",
    }),
    symlinkDirectories: grants("medium", "Worktrees can write to a folder of the main checkout"),
    location: USER_ONLY,
    ...each(null, "baseRef sparsePaths"),
  }),

  ...each(
    noted("This changes how Claude is instructed, and grants nothing"),
    "claudeMdExcludes outputStyle language includeGitInstructions autoMemoryEnabled autoDreamEnabled",
  ),
  ...each(
    noted("This changes how Claude Code works, and grants nothing"),
    `companyAnnouncements prUrlTemplate plansDirectory cleanupPeriodDays fileCheckpointingEnabled availableModels
    enforceAvailableModels modelOverrides minimumVersion autoUpdatesChannel
    defaultShell respectGitignore attribution includeCoAuthoredBy attributionProject desktopSessionCleanupPeriodDays
    autoContinueAtUsageLimit daemonColdStart`,
  ),
  mcpServers: IGNORED,
  ...OUTSIDE_SETTINGS,
  ...each(
    null,
    `advisorModel alwaysThinkingEnabled effortLevel fallbackModel fastMode fastModePerSessionOptIn model
    showThinkingSummaries switchModelsOnFlag autoCompactEnabled autoCompactWindow skillListingBudgetFraction
    skillListingMaxDescChars autoScrollEnabled axScreenReader editorMode emojiCompletionEnabled keybindingFlavor
    prefersReducedMotion promptSuggestionEnabled respondToBashCommands showClearContextOnPlanAccept showTurnDuration
    spinnerTipsEnabled spinnerTipsOverride spinnerVerbs syntaxHighlightingDisabled terminalProgressBarEnabled
    terminalTitleFromRename theme tui verbose viewMode voice voiceEnabled wheelScrollAccelerationEnabled
    workflowSizeGuideline teammateMode agentPushNotifEnabled awaySummaryEnabled inputNeededNotifEnabled
    preferredNotifChannel feedbackSurveyRate bashEditDiffEnabled bashOutputMaxChars taskOutputMaxChars feedbackDrafts
    maxProseWidth promptCacheTtl subagentPromptCacheTtl maxEffortLevel modelSettings timeFormat timeZone
    precomputeCompactionEnabled idleCompaction showMessageTimestamps todoFeatureEnabled defaultView`,
  ),
});

export const SANDBOX_ENABLED = locks("high", "Shell commands can run outside the sandbox");
export const SANDBOX_AUTO_ALLOW = opens("high", "Any shell command that stays in the sandbox runs with no prompt");

export const SANDBOX = group({
  ...each(null, "enabled autoAllowBashIfSandboxed"),
  failIfUnavailable: locks("high", "Commands run unconfined where the sandbox cannot start"),
  allowUnsandboxedCommands: opens("high", "Claude can retry a command outside the sandbox", ON),
  excludedCommands: grants("high", "More commands run outside the sandbox", { entries: "command" }),
  enableWeakerNestedSandbox: opens("high", "The sandbox isolates processes less"),
  enableWeakerNetworkIsolation: opens("high", "Sandboxed commands have a way round the network limits"),
  allowNestedUserNamespaces: opens("medium", "Sandboxed commands can create namespaces", { ...ON, onlyTightens }),
  limits: opens("high", "The sandbox no longer limits files", { order: ["all", "network"], unset: "all" }),
  ignoreViolations: group({}, () => grants("low", "Some sandbox violations go unreported")),
  filesystem: group({
    ...each(grants("high", "Sandboxed commands can write to more paths", { entries: "path" }), "allowWrite"),
    ...each(guards("high", "Sandboxed commands can write to more paths", { entries: "path" }), "denyWrite"),
    allowRead: grants("medium", "Sandboxed commands can read more paths"),
    denyRead: guards("high", "Sandboxed commands can read more paths"),
    allow: grants("high", "Sandboxed commands can reach more paths"),
    ...each(guards("high", "Sandboxed commands can reach more paths"), "deny ask"),
    ...OUTSIDE_FILESYSTEM,
  }),
  network: group({
    ...each(grants("medium", "Sandboxed commands can reach more hosts", { entries: "domain" }), "allowedDomains allow"),
    ...each(guards("high", "Sandboxed commands can reach more hosts", { entries: "domain" }), "deniedDomains deny ask"),
    ...each(grants("high", "Sandboxed commands can reach more local services"), "allowUnixSockets allowMachLookup"),
    allowLocalPorts: grants("medium", "Sandboxed commands can reach more local ports"),
    trustGitOverSsh: grants("high", "Sandboxed git can use SSH keys with more hosts"),
    allowAllUnixSockets: opens("high", "Sandboxed commands can reach every local socket, Docker's included"),
    allowLocalBinding: opens("medium", "Sandboxed commands can listen on local ports"),
    covers: opens("high", "The network limits hold only for shell commands", {
      order: ["everything", "commands"],
      unset: "commands",
    }),
    ...each(
      widens("high", "Another proxy decides on, and can read, the sandbox's traffic"),
      "httpProxyPort socksProxyPort tlsTerminate",
    ),
    ...OUTSIDE_NETWORK,
  }),
  credentials: group({
    ...each(guards("high", "Sandboxed commands can read more credentials"), "files envVars"),
    ...each(USER_ONLY, "allowPlaintextInject awsPairs sigv4 preset"),
  }),
  ...OUTSIDE_SANDBOX,
});

export const AUTO_MODE_LOCK = locks("high", "Auto mode can approve calls in place of a person", DISABLE);
export const HOOKS_OFF = opens("high", "No hook runs, so none can block a call", { kind: "hook" });
export const HOOKS_ON = locks("high", "Hooks that were switched off run again", { kind: "hook" });
export const ALL_SERVERS = opens("high", "Every server in .mcp.json, now or later, starts with no prompt");
export const APPROVED_SERVERS = grants("high", "More MCP servers start with no prompt");
export const SERVER_COSMETICS = ["timeout", "alwaysLoad", "name", "title"];
/** The keys of a server that Claude Code or the SDK may act on. `...` is a spread in source code. */
export const SERVER_KEY = /^(type|command|args|env|cwd|url|headers|headersHelper|oauth|tools|disabled|\.\.\.)$/;

export const PLUGIN_FROM_OTHER_SOURCE = opens(
  "high",
  "A plugin of this name was enabled before, but this marketplace has another source. Unless that was only renamed, other code runs",
  { kind: "plugin" },
);

export const RENAMED_PLUGIN = opens("medium", "It was enabled before, from the same source under another name", {
  kind: "plugin",
});

const source = widens("high", "Its plugins come from another place, under names that people have already enabled");
export const MARKETPLACE = group(
  { source, autoUpdate: opens("medium", "Its plugins update with no review") },
  () => source,
);
