import { changing, EXECUTABLE, KEYS, type OptionFact, THROUGH_VARIABLE } from "./options";

/** claude-code-action and its base action. A fork counts too, so that a switch to one is compared. */
export const ACTION = /^[^/]+\/claude-code(-base)?-action(\/base-action)?$/i;

/** Inputs and secrets that show another action or workflow with `claude` in its name to start Claude Code. */
export const WRAPPER_INPUT =
  /^(anthropic|claude).*(key|token)$|^((dis)?allowed[-_]tools|prompt|settings|allowed_non_write_users)$/i;

/** The first release that starts in auto mode when no mode is set, unless one of the inputs is. */
export const AUTO_MODE = {
  since: "v1.0.273",
  unless: [
    "allowed_bots",
    "allowed_non_write_users",
    "path_to_claude_code_executable",
    "use_bedrock",
    "use_vertex",
    "use_foundry",
  ],
} as const;

/** The releases before v1. */
export const LEGACY_RELEASE = /^(beta|v0|eap$)/;

/** v1 and later, which `main` is too. */
export const CURRENT_RELEASE = /^(v[1-9]|main$)/;

/** What the action adds in front of `claude_args` when it answers a mention or tracks progress. */
export const ACTION_GRANTS = {
  mode: "acceptEdits",
  /** Earlier releases set no mode. They allow `editTools` and `pushTool`. */
  modeSince: "v1.0.72",
  editTools: ["Edit", "Write"],
  pushTool: "Bash(git push:*)",
  readTools: ["Glob", "Grep", "Read"],
  commentTool: "mcp__github_comment__update_claude_comment",
  /** Before v1, it allows `ciTools` only with `additional_permissions`. The first releases of v1 never do. */
  ciSince: "v1.0.3",
  ciTools: [
    "mcp__github_ci__get_ci_status",
    "mcp__github_ci__get_workflow_run_details",
    "mcp__github_ci__download_job_log",
  ],
  gitTools: ["Bash(git add:*)", "Bash(git commit:*)", "Bash(git rm:*)"],
  apiTools: ["mcp__github_file_ops__commit_files", "mcp__github_file_ops__delete_files"],
} as const;

/** Inputs of releases before v1, and the options that they stand for. */
export const LEGACY_INPUTS: ReadonlyMap<string, string> = new Map([
  ["allowed_tools", "allowedTools"],
  ["disallowed_tools", "disallowedTools"],
  ["mcp_config", "mcpConfig"],
]);

/** Inputs that v1 no longer has, and what takes their place. */
export const REMOVED_INPUTS: ReadonlyMap<string, string> = new Map([
  ["allowed_tools", "claude_args: --allowedTools"],
  ["disallowed_tools", "claude_args: --disallowedTools"],
  ["mcp_config", "claude_args: --mcp-config"],
  ["max_turns", "claude_args: --max-turns"],
  ["model", "claude_args: --model"],
  ["anthropic_model", "claude_args: --model"],
  ["fallback_model", "claude_args: --fallback-model"],
  ["custom_instructions", "claude_args: --append-system-prompt"],
  ["claude_env", "settings"],
  ["direct_prompt", "prompt"],
  ["override_prompt", "prompt"],
  ["timeout_minutes", "timeout-minutes"],
]);

export const HARMLESS_INPUTS: ReadonlySet<string> = new Set(
  `prompt prompt_file track_progress base_branch branch_prefix branch_name_template use_sticky_comment use_commit_signing
  classify_inline_comments include_fix_links bot_id bot_name use_node_cache direct_prompt override_prompt system_prompt
  append_system_prompt custom_instructions model anthropic_model fallback_model max_turns timeout_minutes`.split(/\s+/),
);

/** Events that somebody without write access can cause, and that run with the repository's secrets. */
export const OUTSIDE_EVENTS: ReadonlySet<string> = new Set(
  "pull_request_target workflow_run issues issue_comment discussion discussion_comment".split(" "),
);

/** The events on which v1 answers a mention. */
export const MENTION_EVENT = /^(issues|issue_comment|pull_request_review(_comment)?)$/;

/** With `track_progress`, or before v1, it answers one on these too. */
export const PULL_REQUEST_EVENT = /^pull_request(_target)?$/;

/** Events that only somebody with write access can cause. */
export const WRITERS_EVENT = /^(workflow_dispatch|schedule|push)$/;

/** What the Claude App's token has. */
export const APP_WRITE = /^(contents|pull-requests|issues): write$/;

/** Expressions whose text an outsider writes. */
export const UNTRUSTED_TEXT =
  /github\.head_ref|github\.event\.[\w.]{0,60}\b(title|body|message|head_branch|head\.ref)\b/;

/** The types of those events that only somebody with access can cause. */
export const MAINTAINERS_TYPES: ReadonlySet<string> = new Set(
  "labeled unlabeled assigned unassigned milestoned demilestoned locked unlocked pinned unpinned transferred".split(
    " ",
  ),
);

/** A job whose condition has one of these may run although a job that it needs failed or was skipped. */
export const STATUS_FUNCTION = /\b(always|cancelled|failure)\(\)|!success\(\)/i;

/** Parts of a condition that an outsider can make true or false, or that say nothing of who caused the event. */
export const ANYBODY_DECIDES = new RegExp(
  `${UNTRUSTED_TEXT.source}|\\.draft\\b|github\\.event\\.issue\\.pull_request\\b|^(success|failure|cancelled)\\(`,
);

/** The label that was just added, or any label that an issue or a pull request has. */
export const LABEL = /^github\.event\.label\.name$|^contains\(github\.event\.\w+\.labels\.\*\.name,/;
export const KEEPS_OUT_BOTS = /\[bot\]"|"bot"/;

const NUMBERS = ["github.event.issue.number", "github.event.pull_request.number"];

/** Expressions that always give one plain word, each with an example. In a rule, one such word grants what any other does. */
export const PLAIN_EXPRESSIONS: readonly (readonly [example: string, expressions: string[]])[] = [
  ["123", [...NUMBERS, NUMBERS.join("||"), NUMBERS.toReversed().join("||"), "github.event.number", "github.run_id"]],
  ["OWNER/REPO", ["github.repository"]],
  ["COMMIT", ["github.sha", "github.event.pull_request.head.sha"]],
];

/** The expressions that give the job's own token. */
export const JOB_TOKENS = ["github.token", "secrets.GITHUB_TOKEN", "secrets.github_token"];

/** A `ref:` that checks out a pull request's own code. */
export const HEAD_REFERENCE = /head[._](sha|ref|branch)|refs\/pull\//;

/** Items that take in every other. */
export const EVERYTHING: readonly string[] = ["*", "write-all"];
export const DEFAULT_PERMISSIONS = "the repository's default";

const naming = (severity: OptionFact["severity"], effect: string): OptionFact => ({
  widens: "gaining",
  severity,
  effect,
  isPublic: true,
});
const secret = (effect: string): OptionFact => ({ ...changing("medium", effect), isSecret: true });
const AUTHENTICATION = secret("decides which account pays and sees the traffic");
const PROVIDER = changing("high", "sends the traffic to another provider");
const CONDITION = changing("medium", "limits when Claude Code runs");
const PROMPT = naming("medium", "takes in text that an outsider writes");
const FLAGS = naming("high", "takes in text that an outsider writes, which can add any flag");
const TRIGGER = changing("medium", "decides what starts Claude Code");

/** Variables that sign Claude Code in, as the inputs of the same names do. */
export const SIGN_IN_VARIABLES = ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"];

/** Variables that pick an account or a provider. Claude Code takes an empty one as unset. */
export const PROVIDER_VARIABLE =
  /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|\w*BASE_URL)|CLAUDE_CODE_(OAUTH_TOKEN|USE_(BEDROCK|VERTEX|FOUNDRY)))$/;

/** Inputs of the full action that the base action never had. */
export const FULL_ACTION_INPUTS: ReadonlySet<string> = new Set(
  `github_token additional_permissions ssh_signing_key allowed_non_write_users allowed_bots trigger_phrase label_trigger
  assignee_trigger include_comments_by_actor exclude_comments_by_actor`.split(/\s+/),
);

export const INPUTS: Readonly<Record<string, OptionFact>> = {
  allowed_non_write_users: naming("high", "lets people without write access start the step"),
  allowed_bots: { ...naming("medium", "lets bots start the step"), highItems: /^\*$/ },
  include_comments_by_actor: { ...naming("medium", "decides whose comments Claude reads"), unset: "*" },
  exclude_comments_by_actor: { ...naming("medium", "keeps comments from Claude"), widens: "losing" },
  restrict_untrusted_prs: {
    widens: "losing",
    severity: "high",
    effect: "restricts untrusted pull requests",
    unset: "true",
  },
  trigger_phrase: { ...TRIGGER, unset: "@claude" },
  label_trigger: { ...TRIGGER, unset: "claude" },
  assignee_trigger: TRIGGER,
  [KEYS.pluginsInput]: naming("high", "installs plugins, which run their own code"),
  plugin_marketplaces: { widens: "gaining", severity: "high", effect: "adds places that plugins come from" },
  path_to_claude_code_executable: EXECUTABLE,
  path_to_bun_executable: EXECUTABLE,
  github_token: secret("is the token that Claude acts with"),
  additional_permissions: { ...naming("medium", "strengthens Claude's token"), highItems: /write/ },
  ssh_signing_key: secret("is the key that signs Claude's commits"),
  show_full_output: {
    widens: "gaining",
    severity: "high",
    effect: "prints every tool result, secrets included, in the log",
  },
  display_report: { widens: "gaining", severity: "medium", effect: "prints Claude's own text in the step summary" },
  use_bedrock: PROVIDER,
  use_vertex: PROVIDER,
  use_foundry: PROVIDER,
  anthropic_api_key: AUTHENTICATION,
  claude_code_oauth_token: AUTHENTICATION,
  anthropic_federation_rule_id: AUTHENTICATION,
  anthropic_organization_id: AUTHENTICATION,
  anthropic_service_account_id: AUTHENTICATION,
  anthropic_workspace_id: AUTHENTICATION,
  anthropic_oidc_audience: AUTHENTICATION,
};

/** What the workflow around a step says about it. */
export const JOB_SETTINGS: Readonly<Record<string, OptionFact>> = {
  on: {
    ...naming("medium", "decides what starts Claude Code"),
    highItems: /^(pull_request_target|workflow_run)$/,
  },
  types: { ...changing("medium", "decides what starts Claude Code"), isPublic: true },
  if: CONDITION,
  permissions: {
    ...naming("medium", "decides what Claude Code's job may write with its token"),
    highItems: /^(contents|actions|packages): |^write-all|default$/,
  },
  needs: { ...CONDITION, subject: "A condition of a job that this one needs" },
  environment: {
    ...changing("high", "can hold the job until a reviewer agrees"),
    isPublic: true,
  },
  [KEYS.appToken]: {
    widens: "gaining",
    severity: "high",
    effect: "can write contents, pull requests and issues, whatever `permissions` says",
  },
  secrets: naming("medium", "hands secrets to another repository's workflow"),
  checkout: {
    widens: "gaining",
    severity: "high",
    effect: "puts a pull request's own files where Claude runs with secrets",
    subject: "A checkout of the pull request's head",
  },
  uses: naming("high", "starts Claude Code with options that are kept elsewhere"),
  [KEYS.noAccessCheck]: { widens: "gaining", severity: "high", effect: "does not check who started the step" },
  prompt: PROMPT,
  claude_args: FLAGS,
  [THROUGH_VARIABLE.prompt]: { ...PROMPT, subject: "The prompt, through a variable," },
  [THROUGH_VARIABLE.claude_args]: { ...FLAGS, subject: "The command line, through a variable," },
};
