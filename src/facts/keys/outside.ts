// Keys that Claude Code ignores in a repository, and honours in a person's own settings or an administrator's.
import { arrayOf } from "../../base/json";
import {
  allowlist,
  each,
  grants,
  group,
  guards,
  type KeyFact,
  type KeyTable,
  locks,
  noted,
  onlyFrom,
  opens,
  shifts,
  UNKNOWN,
  USER_ONLY,
  widens,
} from "./vocabulary";

const from = (layer: "user" | "managed", table: KeyTable): KeyTable =>
  Object.fromEntries(Object.entries(table).map(([key, fact]) => [key, fact && onlyFrom(layer, fact)]));

const HARMLESS = noted("This changes how Claude Code works, and grants nothing");
const MANAGED_ONLY = shifts("medium", "It is an administrator's control, so check what the new value permits");
const program = (what: string): KeyFact => widens("high", `Another program ${what}`, { shows: "text" });

/** A list without `$defaults` takes the place of the built-in rules, so even adding one can widen. */
const classifierDenies = (rules: unknown): KeyFact =>
  arrayOf(rules).includes("$defaults")
    ? guards("high", "Auto mode's classifier blocks less")
    : shifts("high", "These take the place of the built-in rules by which auto mode's classifier blocks");

export const OUTSIDE_SETTINGS: KeyTable = {
  ...from("user", {
    autoMode: group(
      {
        allow: grants("high", "Auto mode's classifier approves more"),
        environment: grants("medium", "Auto mode's classifier trusts more"),
        classifyAllShell: locks("medium", "Commands that a rule allows skip auto mode's classifier"),
      },
      (key, rules) => (/^(soft|hard)_deny$/.test(key) ? classifierDenies(rules) : UNKNOWN),
    ),
    processWrapper: program("starts Claude Code's background processes"),
    customHeadersHelper: program("makes the headers of each request"),
    sshHostCommands: widens("high", "Commands run by themselves on SSH hosts"),
    sshConfigs: widens("medium", "The desktop app offers sessions on other machines"),
    ...each(USER_ONLY, "pluginConfigs spellcheck disableReplyCheck disableWindowsBashCommandSplit"),
    ...each(
      HARMLESS,
      "skipAutoPermissionPrompt askUserQuestionTimeout dialogExpiry footerLinksRegexes vimInsertModeRemaps modelPicker",
    ),
  }),
  ...from("managed", {
    allowManagedPermissionRulesOnly: locks("high", "Every repository's and person's own allow rules take effect"),
    allowManagedHooksOnly: locks("high", "Every repository's and plugin's hooks run", { kind: "hook" }),
    allowManagedMcpServersOnly: locks("high", "Anybody can add to the allowed MCP servers", { kind: "mcp-server" }),
    managedMcpServers: widens("high", "MCP servers start on every machine", { kind: "mcp-server" }),
    allowAllClaudeAiMcps: opens("medium", "Connectors from claude.ai load beside the managed servers"),
    allowClaudeInChromeWithManagedMcp: opens("medium", "Claude can drive Chrome beside the managed servers"),
    ...each(
      allowlist("high", "Plugins can be installed from more marketplaces", { kind: "plugin" }),
      "strictKnownMarketplaces allowedMarketplaces",
    ),
    blockedMarketplaces: guards("high", "A blocked marketplace can be used again", { kind: "plugin" }),
    strictPluginOnlyCustomization: guards("high", "Repositories can bring their own skills, agents, hooks or servers"),
    disableCommandPluginSources: locks("high", "A marketplace can run a command to make a plugin", { kind: "plugin" }),
    disableSideloadFlags: locks("high", "Plugins, agents and servers can be loaded from the command line"),
    ...each(widens("high", "Other plugins run on every machine", { kind: "plugin" }), "prependPlugins appendPlugins"),
    pluginRedirects: widens("high", "Whoever enabled one plugin gets another", { kind: "plugin" }),
    channelsEnabled: opens("high", "Servers can push messages from outside into a session"),
    allowedChannelPlugins: allowlist("high", "More plugins can push messages into a session"),
    policyHelper: shifts("high", "What that program prints replaces all the managed settings"),
    forceRemoteSettingsRefresh: locks("high", "Sessions start without the server's current settings"),
    forceLoginGatewayUrl: shifts("critical", "People sign in at another gateway", { shows: "origin" }),
    downloadsMirrorUrl: widens("critical", "Claude Code updates itself from another place", { shows: "origin" }),
    allowedProviders: allowlist("high", "Prompts can go to more providers"),
    sshHostAllowlist: allowlist("medium", "The desktop app can start sessions on more machines"),
    disableBrowserExternalNavigation: locks("medium", "The desktop app's browser can leave localhost"),
    disableMobileSimulatorTools: locks("medium", "Claude can drive the iOS Simulator"),
    ...each(
      MANAGED_ONLY,
      `parentSettingsBehavior managedSourcesBehavior wslInheritsWindowsSettings desktopMcpServersListScope
      gatewayInternalNetworks inferenceIdpOidc allowNestedModelAccessUnderForceLogin browserExternalPageTools
      requiredMinimumVersion requiredMaximumVersion`,
    ),
    ...each(
      HARMLESS,
      `claudeMd pluginTrustMessage pluginSuggestionMarketplaces attributionProjectPolicy availableModelsMatch
      deniedModels modelPricing lockedEffortLevel`,
    ),
  }),
  // Anywhere else, these only preselect a way to sign in.
  ...each(
    {
      ...onlyFrom("managed", shifts("high", "People may be able to sign in with other accounts")),
      otherwise: HARMLESS,
    },
    "forceLoginMethod forceLoginOrgUUID",
  ),
};

export const OUTSIDE_SANDBOX: KeyTable = {
  ...from("user", {
    allowAppleEvents: opens("high", "Sandboxed commands can drive other apps on macOS"),
    allowNewRepositories: USER_ONLY,
    ripgrep: program("searches files"),
  }),
  ...from("managed", {
    ...each(program("enforces the sandbox"), "bwrapPath socatPath"),
    allowManagedExcludedCommandsOnly: locks("high", "Anybody can exempt commands from the sandbox"),
  }),
};

export const OUTSIDE_FILESYSTEM: KeyTable = {
  disabled: onlyFrom("user", opens("high", "The sandbox no longer limits files")),
  allowManagedReadPathsOnly: onlyFrom("managed", locks("high", "Anybody can open more paths to sandboxed commands")),
};

export const OUTSIDE_NETWORK: KeyTable = {
  strictAllowlist: onlyFrom("user", locks("high", "A person can approve hosts that are not listed")),
  allowManagedDomainsOnly: onlyFrom("managed", locks("high", "Anybody can open more hosts to sandboxed commands")),
};
