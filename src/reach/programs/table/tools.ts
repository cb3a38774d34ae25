import type { Row } from "../program";

const GITHUB_NOUNS = "pr|issue|run|release|repo|workflow|label|gist|project|ruleset|cache";

/** Programs that leave their operands alone, and the obscure options with which some start another program. */
export const tools = (): Row[] => [
  [
    "ls|cat|head|tail|grep|egrep|fgrep|wc|pwd|echo|printf|which|whereis|type|whoami|id|groups|date|cal|diff|cmp|comm, " +
      "stat|du|df|file|jq|ps|pgrep|lsof|netstat|ss|true|false|test|[|[[|:|sleep|seq|expr|cut|paste|tr|column|tac|rev, " +
      "fold|fmt|nl|od|hexdump|strings|basename|dirname|realpath|readlink|uname|hostname|arch|nproc|uptime|free|locale, " +
      "md5|md5sum|shasum|sha1sum|sha256sum|cksum|tput|tty|bc|sw_vers|cloc|tokei|nvidia-smi|dir|where|findstr|tasklist, " +
      "sha512sum|b2sum|sum|numfmt|expand|unexpand|dc|factor|logname|who|users|lsb_release|vm_stat|pidof|pstree|getopt, " +
      "gdate|gstat|ggrep|ghead|gtail|gwc|greadlink|grealpath|gojq|jaq|eza|exa|lsd|zgrep|lscpu|lsblk|scc",
    { only: "reads" },
  ],
  [
    "get-content|get-childitem|get-item|get-location|get-date|get-command|get-process|get-filehash|test-path, " +
      "select-string|select-object|sort-object|measure-object|resolve-path|split-path|join-path|write-host, " +
      "write-output|format-table|format-list|out-string|out-null|convertfrom-json|convertto-json|gci|gc|sls",
    { only: "reads", isWindows: true },
  ],
  [
    "git status|blame|rev-parse|ls-files|ls-tree|describe|merge-base|cat-file|check-ignore|check-ref-format|show-ref, " +
      "git for-each-ref|name-rev|count-objects|cherry|version, git worktree list, git remote get-url, " +
      "git show-branch|var|check-attr|verify-commit|patch-id, git submodule status",
    { only: "reads" },
  ],
  [
    "jj root|status|st|log|diff|show|version, jj bookmark|workspace|file list, jj workspace root, " +
      "hg|sl root|status|log|diff|id|identify, svn status|info",
    { only: "harmless" },
  ],
  ["jj|hg|sl", { folder: "-R --repository", valued: "--color --at-operation" }],
  [
    `gh ${GITHUB_NOUNS} view|list, gh pr diff|checks|status, gh run watch, gh search|status, gh auth|issue status, ` +
      "glab mr|issue|ci view|list, glab mr diff",
    { only: "reads" },
  ],
  [
    "npm|pnpm|yarn ls|list|view|info|outdated|why, docker|podman ps|images|logs|inspect|version|info, " +
      "docker compose ps|logs, pip list|show|freeze, uv pip list|show, go doc|list|version, cargo tree|metadata, " +
      "kubectl describe|logs, brew|bundle list|info, npm root|prefix|bin, pnpm root|bin, yarn bin, npm config get, " +
      "uv tool|python|cache dir, pyenv|rbenv root|prefix|which|version|versions, asdf which|where|current",
    { only: "reads" },
  ],
  [
    "cd|pushd|popd|export|unset|set|shopt|local|declare|readonly|typeset|read|readarray|mapfile|shift|exit|return, " +
      "break|continue|wait|trap|getopts|let|umask|ulimit|hash|disown|jobs|printenv|clear|yes|mkdir|rmdir|touch|mktemp, " +
      "chmod|sort|uniq|tree|rg|ag|ack|bat|less|more|man|base64|xxd|iconv|gzip|gunzip|zcat|shuf|split|join|uuidgen, " +
      "envsubst|logger|say|afplay|aplay|paplay|notify-send|terminal-notifier|pbcopy|cygpath|wslpath|getconf|set-location, " +
      "sync|stty|mkfifo|tsort|csplit|gsort|xz|bzip2|zstd|dos2unix|unix2dos|espeak|spd-say|pw-play, " +
      "openssl dgst|rand|base64|sha1|sha256|md5, tmux has-session|list-sessions|list-panes|rename-window",
    { only: "harmless" },
  ],
  [
    "git diff|log|show|shortlog|rev-list|reflog|grep|branch|tag|remote|config|add|stash|symbolic-ref|diff-tree, " +
      "git diff-index|diff-files|hash-object|update-index|worktree|mv|rm",
    { only: "harmless" },
  ],
  ["tsup|tsdown|esbuild|rollup|rolldown|unbuild|swc|babel, bun|ncc build", { only: "harmless" }],
  [
    "eslint|prettier|biome|oxlint|oxfmt|dprint|stylelint|tsc|tsgo|vue-tsc|svelte-check|knip|markdownlint, " +
      "markdownlint-cli2|cspell|secretlint|jest|vitest|mocha|ava|ruff|black|isort|flake8|pylint|mypy|pyright|ty, " +
      "basedpyright|bandit|yapf|autopep8|docformatter|codespell|pytest|unittest|py_compile|compileall|json.tool, " +
      "gofmt|goimports|gofumpt|golangci-lint|staticcheck|rustfmt|rubocop|standardrb|rspec|phpunit|phpstan|pint, " +
      "php-cs-fixer|phpcs|shellcheck|shfmt|yamllint|yamlfmt|actionlint|hadolint|tflint|taplo|stylua|luacheck|typos, " +
      "clang-format|clang-tidy|swiftlint|swiftformat|swift-format|ktlint|ktfmt|google-java-format|sqlfluff|vale, " +
      "nixfmt|gitleaks|ctest|bats|invoke-pester|invoke-scriptanalyzer, " +
      "xmllint|jsonlint|ajv|htmlhint|commitlint|mdformat|rumdl|pyflakes|pycodestyle|pydocstyle|pyrefly|vulture|radon, " +
      "autoflake|pyupgrade|detekt|scalafmt|checkstyle|cppcheck|brakeman|erb_lint|phpcbf|psalm|alejandra|nixpkgs-fmt, " +
      "statix|deadnix|ormolu|fourmolu|hlint|ocamlformat|csharpier|buildifier|golines|kubeconform|zizmor|jscpd|publint",
    { only: "checks" },
  ],
  [
    "go build|test|vet|fmt, cargo build|check|clippy|fmt|test|nextest|bench|doc, deno check|lint|fmt|test, bun test, " +
      "dotnet build|test|format, swift build|test|format, dart|flutter analyze|format|test, mix format|test|compile|credo, " +
      "terraform|tofu fmt|validate, zig fmt|test, playwright test, helm lint|template, buf lint|format",
    { only: "checks" },
  ],

  ["git fetch|pull|ls-remote", { escape: "--upload-pack=anything ." }],
  ["git clone", { escape: "--upload-pack=anything . x" }],
  ["git push", { escape: "--receive-pack=anything ." }],
  ["git archive", { escape: "--remote=. --exec=anything HEAD" }],
  ["git difftool", { escape: "-y -x anything" }],
  ["git rebase", { escape: "--exec anything HEAD~1" }],
  ["git grep", { escape: "--open-files-in-pager=anything x" }],
  ["git config", { escape: "core.fsmonitor anything", check: "--get --get-all --get-regexp --list -l" }],
  ["git bisect run, git submodule foreach", { escape: "anything" }],
  ["git filter-branch", { escape: "--tree-filter anything" }],
  ["gh alias set", { escape: "--shell x anything" }],
  ["make|gmake", { escape: "--eval='x:;anything' x" }],
  ["just", { escape: "--command anything" }],
  ["rake", { escape: `-e 'system "anything"'` }],
  ["rg", { escape: "--pre anything x" }],
  ["ag|ack|bat", { escape: "--pager anything x" }],
  ["sort", { escape: "--compress-program=anything x" }],
  ["man", { escape: "-P anything x" }],
  ["zip", { escape: "x.zip x -T -TT anything" }],
  ["split", { escape: "--filter=anything x" }],
  ["go build|vet", { escape: "-toolexec anything" }],
  ["go test", { escape: "-exec anything" }],
  ["cmake", { escape: "-E env anything" }],
  ["sqlite3", { escape: "x.db '.shell anything'" }],
  ["psql", { escape: "-c '\\! anything'", usesNetwork: true }],
  ["mysql", { escape: "-e 'system anything'", usesNetwork: true }],
];
