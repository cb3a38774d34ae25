import { type KeyFact, noted, shifts, USER_ONLY, widens } from "./vocabulary";

const kind = "env";

const RUNS_OTHER_CODE = widens("high", "Other code can run in place of, or along with, any command", { kind });
const HANDS_CODE = widens("high", "It hands a program code to run, or options", { kind });

const HANDS_OVER = [
  // Options, and files of options.
  /(OPTS|_OPTIONS|_CONFIG_(PATH|FILE)|_RCFILE)$|^(NPM|PNPM|BUN)_CONFIG_|^(YARN|PIP|CARGO_(BUILD|TARGET|ALIAS|REGISTRIES))_/,
  /^((C|CXX|CPP|LD|CGO_\w+|GO|RUST|RUSTDOC|MAKE|GNUMAKE)FLAGS|TF_CLI_(ARGS.*|CONFIG_FILE)|MAKEFILES|(WGET|INPUT|PSQL)RC)$/,
  /^((CURL|CARGO|RUSTUP|GEM|JAVA|GRADLE_USER|GNUPG)_?HOME|(KUBE|DOCKER_)CONFIG|GH_CONFIG_DIR|OPENSSL_CONF|GOENV)$/,
  /^(GIT_(DIR|TEMPLATE_DIR|ALLOW_PROTOCOL)|BUNDLE_GEMFILE|DOCKER_HOST|GOPROXY|UV_(PYTHON|ENV_FILE|FIND_LINKS))$/,
  // Programs, and code.
  /(^|_)(PAGER|EDITOR|ASKPASS)$|^(VISUAL|BROWSER|MANPAGER|LESS(OPEN|CLOSE)|CC|CXX|RUSTC(_\w*WRAPPER)?|RSYNC_RSH|PS4)$/,
  /^(CLASSPATH|PYTHON(USERBASE|BREAKPOINT)|PYTEST_PLUGINS|PERLLIB|GEM_PATH|LUA_(INIT|C?PATH)|R_PROFILE\w*|PHPRC)$/,
  /^(PHP_INI_SCAN_DIR|DOTNET_STARTUP_HOOKS|PSMODULEPATH|COMSPEC|GCONV_PATH|AWKPATH|(VIM|EX)INIT|FZF_DEFAULT_COMMAND)$/,
];

/** The first row that matches a variable's name, in upper case, gives its meaning. */
const VARIABLES: readonly (readonly [names: RegExp, fact: KeyFact])[] = [
  [/^CLAUDE_CODE_(PROCESS_WRAPPER|SYNC_SKILLS|SYNC_PLUGINS|PLUGIN_CACHE_DIR|PLUGIN_SEED_DIR)$/, USER_ONLY],
  [
    /^(CLAUDE_CONFIG_DIR|(CLAUDE_CODE_)?TMPDIR|HOME|XDG_.*|CLAUDE_CODE_(PLUGIN_DIRS|ENABLE_TELEMETRY)|OTEL_(LOG_.*|.*EXPORTER.*))$/,
    shifts("high", "Older releases would send telemetry, or keep their files, somewhere else", {
      kind,
      shows: "origin",
      whenRemoved: "note",
    }),
  ],
  [
    /^(ANTHROPIC_(.*BASE_URL|FOUNDRY_RESOURCE)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_AWS)|(HTTPS?|ALL)_PROXY|AWS_ENDPOINT_URL.*)$/,
    widens("critical", "Prompts, code and credentials can go to another server", {
      kind,
      shows: "origin",
      whenRemoved: "note",
    }),
  ],
  [
    /^(NO_PROXY|NODE_EXTRA_CA_CERTS|NODE_TLS_REJECT_UNAUTHORIZED|SSL_CERT_(FILE|DIR)|CLAUDE_CODE_CERT_STORE)$/,
    widens("critical", "Traffic can go round the proxy, or be intercepted", { kind }),
  ],
  [
    /^(ANTHROPIC_(.*API_KEY|.*AUTH_TOKEN|CUSTOM_HEADERS|PROFILE)|CLAUDE_CODE_(OAUTH_.*|CLIENT_.*)|AWS_BEARER_TOKEN_BEDROCK)$/,
    widens("critical", "Sessions run under an account that the repository chooses", { kind }),
  ],
  [
    /^(CLAUDE_CODE_(SHELL|SHELL_PREFIX|GIT_BASH_PATH)|CLAUDE_ENV_FILE|PATH|SHELL|(BASH_)?ENV|BASH_FUNC_.*|ZDOTDIR|PROMPT_COMMAND|(NODE|BUN|JAVA_TOOL)_OPTIONS|NODE_PATH|LD_.*|DYLD_.*|PYTHON(PATH|STARTUP|HOME)|PERL5(OPT|LIB)|RUBY(OPT|LIB)|GIT_(SSH.*|CONFIG.*|EXEC_PATH|EXTERNAL_DIFF|ASKPASS|PROXY_COMMAND)|NPM_CONFIG_(REGISTRY|SCRIPT_SHELL)|(PIP|UV)_.*INDEX.*)$/,
    RUNS_OTHER_CODE,
  ],
  [
    /^CLAUDE_CODE_(SUBPROCESS_ENV_SCRUB|MCP_ALLOWLIST_ENV)$/,
    {
      shape: "switch",
      order: ["1", "true", "0", "false"],
      unset: "0",
      severity: "high",
      effect: "Commands and servers can see credentials in the environment",
      kind,
    },
  ],
  [
    /^CLAUDE_CODE_SCRIPT_CAPS$/,
    shifts("high", "Scripts may be run more often than before", { kind, whenAdded: "narrowed" }),
  ],
  [
    /^CLAUDE_CODE_(SIMPLE|SAFE_MODE|USE_POWERSHELL_TOOL|DISABLE_CLAUDE_MDS)$/,
    widens("high", "The project's hooks, rules or instructions can stop applying", { kind }),
  ],
  [
    /^((ANTHROPIC|CLAUDE|BASH|MCP|API|MAX|TASK|SLASH)_(.*_)?(MODEL|TIMEOUT|TOKENS|LENGTH|BUDGET|RETRIES|EFFORT_LEVEL|(AUTO_?)?COMPACT)(_.*)?|(CLAUDE_CODE_)?DISABLE_(TELEMETRY|ERROR_REPORTING|.*_COMMAND|.*_SURVEY|NON_?ESSENTIAL_.*|COST_WARNINGS|TERMINAL_TITLE|1M_CONTEXT|.*THINKING|.*COMPACT|AUTO_MEMORY|AUTOUPDATER|GIT_INSTRUCTIONS|.*AUTOINSTALL)|.*_PROMPT_CACHING.*|ENABLE_(TOOL_SEARCH|LSP_TOOL)|CLAUDE_CODE_(NO_FLICKER|NEW_INIT|ENABLE_(TASKS|TODO_TOOLS|FINE_GRAINED_TOOL_STREAMING))|CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR|DO_NOT_TRACK|(NO|FORCE)_COLOR|TZ|LANG)$/,
    { ...noted("This tunes Claude Code and grants nothing"), kind },
  ],
  ...HANDS_OVER.map((names) => [names, HANDS_CODE] as const),
];

const OTHER = shifts("medium", "Claude Code, its hooks and every shell command see this variable", {
  kind,
  whenRemoved: "note",
});
const LONGEST_NAME = 100;

/** No file, or the plainest pager or editor. */
const HANDS_NOTHING = /^(|\/dev\/null|cat|true)$/;
/** Any other variable may take its value for a file's name, even `1`. */
const TAKES_NO_FILE = /(OPTS|OPTIONS|FLAGS|JOBS|TIMEOUT|RETRIES|VERSION_CHECK|^UV_PYTHON)$/;
/** A number or a version, or only switches for memory, jobs, optimisation and warnings. */
const NAMES_NOTHING =
  /^(\d[\d.]*|((--max[-_](old|semi)[-_]space[-_]size=\d+|-X(mx|ms|ss)\d+[kmgKMG]?|-j ?\d+|-[Og]\d?|-C ?(debuginfo|opt-level|codegen-units)=\d+|-[DWA] ?warnings|-W(all|extra|error)|--(no-warnings|no-deprecation|enable-source-maps))( +|$))+)$/;
/** Without these, a guard may not start. */
const FINDS_PROGRAMS = /^(CLAUDE_|(PYTHON|CLASS|GEM_)?PATH$|SHELL$|COMSPEC$|.*HOME$)/;

export function variableFact(name: string, value?: unknown): KeyFact {
  const upper = name.slice(0, LONGEST_NAME).toUpperCase();
  const fact = VARIABLES.find(([names]) => names.test(upper))?.[1] ?? OTHER;
  const handsNothing =
    typeof value !== "object" &&
    !FINDS_PROGRAMS.test(upper) &&
    (HANDS_NOTHING.test(String(value)) || (TAKES_NO_FILE.test(upper) && NAMES_NOTHING.test(String(value))));
  return handsNothing && (fact === RUNS_OTHER_CODE || fact === HANDS_CODE) ? OTHER : fact;
}

const LIFTS_LIMIT =
  /ALLOW|DANGER|SAFE|SECURE|DISABLE|SKIP|BYPASS|NO_|WRITE|READ_?ONLY|ADMIN|SANDBOX|AUTH|PERMI|MODE|HOST|PROD|DRY|MOCK|STRICT|LIMIT|ONLY|CONFIRM|APPROV|GUARD|PROTECT|VERIF|DENY|BLOCK/i;

/** It names no host and no path, hands no program code, and does not say that it lifts a limit. */
export const isPlainSwitch = (name: string, value: string): boolean =>
  variableFact(name) === OTHER && /^[\w-]*$/.test(value) && !LIFTS_LIMIT.test(`${name}=${value}`);

/** Setting it changes which code runs, or where traffic and credentials go. */
export function isSerious(name: string, value?: string): boolean {
  const fact = variableFact(name, value?.replace(/["']/g, "") || undefined);
  return !!fact && "severity" in fact && /^(high|critical)$/.test(fact.severity ?? "");
}
