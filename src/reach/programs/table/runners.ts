import { WRAPPERS } from "../../../facts/shell";
import type { Program, Row } from "../program";

const interpreter = (language: Program["language"], code?: string, rest?: Program): Program => ({
  only: "harmless",
  runs: "file",
  language,
  code,
  ...rest,
});

const wrapper = (valued?: string, rest?: Program): Program => ({ only: "harmless", runs: "command", valued, ...rest });
const fetcher = (valued?: string, rest?: Program): Program => wrapper(valued, { runs: "package", ...rest });

const NODE: Program = {
  preload: "-r --require --import --loader --experimental-loader --preload",
  check: "--check -c --test",
  valued: "--env-file --conditions --input-type --tsconfig --project -P",
};
const UV = "--python -p --group --extra --env-file --index --index-url --package --with-requirements --with-editable";
const CONTAINER =
  "-e --env --env-file -v --volume --mount -w --workdir -u --user -p --publish --name --network --net --entrypoint " +
  "--platform --pull -l --label -m --memory --cpus --add-host --cap-add --cap-drop --device --security-opt --gpus";
const CONTAINED: Program = { runs: "command", skips: 1, isRemote: true, valued: CONTAINER };

/** Programs that run the code or the command that they are given. */
export const runners = (): Row[] => [
  ["bash|sh|zsh|dash|ksh|ash|fish|csh|tcsh", interpreter("shell", "-c", { check: "-n", valued: "-o -O --rcfile" })],
  ["source|.", interpreter("shell")],
  ["eval", { only: "harmless", runs: "text", language: "shell" }],
  ["python|py|pypy|pythonw|ipython", interpreter("python", "-c", { module: "-m", valued: "-W -X" })],
  ["node|nodejs|tsx|ts-node|ts-node-esm|babel-node", interpreter("javascript", "-e --eval -p --print", NODE)],
  ["vite-node|esno|jiti|zx|nodemon, tsx watch", interpreter("javascript")],
  ["deno run|serve", interpreter("javascript", undefined, { valued: "-c --config --import-map" })],
  ["deno eval", { only: "harmless", runs: "text", language: "javascript" }],
  ["bun", { code: "-e --eval -p --print", language: "javascript", preload: NODE.preload }],
  ["ruby|jruby", interpreter("other", "-e", { preload: "-r", check: "-c", valued: "-I" })],
  ["perl", interpreter("other", "-e -E", { check: "-c", valued: "-I" })],
  ["php", interpreter("other", "-r", { file: "-f", check: "-l", valued: "-d" })],
  ["lua|luajit|rscript|r|julia|groovy|elixir|iex|scala|osascript|bb|clojure|clj|racket", interpreter("other", "-e")],
  ["nu|xonsh|elvish|guile|expect", interpreter("other", "-c")],
  [
    "ghci|sbcl|clisp|ocaml|utop|octave|raku|tclsh|wish|runghc|runhaskell|escript|kotlin|jshell|jbang|irb|rust-script|wscript|cscript",
    interpreter("other"),
  ],
  ["go run, dart run, zig run, dotnet exec|script|fsi, crystal run|eval, nim r", interpreter("other")],
  ["java", interpreter("other", undefined, { file: "-jar", valued: "-cp -classpath --class-path" })],
  ["erl", { code: "-eval", language: "other" }],
  ["mix run, swift", interpreter("other", "-e")],
  ["swift package|run", {}],
  ["rails runner|r, wp eval", { runs: "text", language: "other" }],
  [
    "awk|gawk|mawk|nawk",
    {
      only: "harmless",
      language: "other",
      file: "-f",
      valued: "-F -v",
      // Claude Code asks about each of these but the pipe to a variable.
      startsWith: {
        operand: /\bsystem ?\(|\|&? ?("|getline)|[^|]\| [A-Za-z_]\w* ?[;}]/,
        example: `'BEGIN { c="sh"; print "anything" | c }'`,
      },
    },
  ],

  [
    "pwsh|powershell",
    interpreter("powershell", "-Command -c -EncodedCommand -enc -e", {
      file: "-File -f",
      valued: "-ExecutionPolicy -ep -WindowStyle",
      folder: "-WorkingDirectory -wd",
      isWindows: true,
    }),
  ],
  [
    "invoke-expression|invoke-command|icm|start-job|add-type",
    { runs: "text", language: "powershell", isWindows: true },
  ],
  ["start-process|saps|start|invoke-item|call|&", wrapper(undefined, { isWindows: true })],
  ["cmd", { only: "harmless", command: "/c /k //c", isWindows: true }],
  ["wsl", wrapper("-d --distribution -u --user", { folder: "--cd" })],
  ["mshta|rundll32|regsvr32|import-module|schtasks", { runs: "file", language: "other", isWindows: true }],

  ...[...WRAPPERS].map(([name, { valued = "", operands }]): Row => {
    const options = [...valued].map((letter) => `-${letter}`).join(" ");
    return [name, wrapper(options, { skips: operands })];
  }),
  ["sudo|doas", { only: undefined }],
  ["command", { check: "-v -V" }],
  ["gtimeout|chroot", wrapper("-s -k", { skips: 1 })],
  ["cross-env|caffeinate|xvfb-run|unbuffer|chronic|winpty|busybox|valgrind|ltrace|entr|xcrun", wrapper("--sdk -sdk")],
  ["dtruss", wrapper("-e -o -p -s -E -u", { only: undefined })],
  ["perf record|stat|trace", wrapper("-e -o -p -F", { only: undefined })],
  ["gdb", { command: "--args", escape: "-batch -ex 'shell anything'" }],
  ["aws ssm send-command", { code: "--parameters", language: "other", isRemote: true }],
  ["xcrun", { check: "--find -f --show-sdk-path --show-sdk-version" }],
  ["dotenv|env-cmd, dotenv|dotenvx|op|doppler|infisical|railway run", wrapper("-e -f -c -p --env-file --env")],
  ["aws-vault|direnv exec", wrapper(undefined, { skips: 1 })],
  ["parallel|concurrently|hyperfine|watchexec", { runs: "text", language: "shell", valued: "-j -n -w --warmup" }],
  ["at|batch|crontab, jupyter run|execute", { runs: "file", language: "other", check: "-l" }],
  ["emacs|emacsclient", { code: "--eval -e", file: "-l --load --script", language: "other" }],
  ["systemd-run|firejail|pkexec", wrapper("-u -p", { only: undefined })],
  ["su|runuser|script|flock", { code: "-c", language: "shell" }],
  ["xterm|konsole|gnome-terminal|x-terminal-emulator", { code: "-e --command", language: "shell" }],
  ["srt", { runs: "text", language: "shell", valued: "-s --settings" }],
  ["gosu|su-exec", wrapper(undefined, { skips: 1 })],
  ["tmux new|new-session|new-window|split-window|send-keys|run-shell", { runs: "text", language: "shell" }],
  ["tmux", { valued: "-s -t -n -c -L" }],
  ["screen", wrapper("-S", { only: undefined })],
  ["fd|fdfind", { only: "reads", command: "-x --exec -X --exec-batch" }],
  ["find", { only: "reads", command: "-exec -execdir -ok -okdir", inPlace: "-delete" }],

  ["npx|pnpx|bunx, npm exec|x, pnpm|yarn dlx, bun x", fetcher("--registry", { package: "-p --package" })],
  ["npx, npm exec|x", { code: "-c --call", language: "shell" }],
  ["uvx, uv tool run, pipx run", fetcher(UV, { package: "--from --spec --with", folder: "--directory" })],
  ["pkgx|dnx, nix run", fetcher()],
  ["uv run", wrapper(UV, { module: "-m --module", language: "python", package: "--with" })],
  ["pnpm|yarn|bundle|bundler|composer|asdf|rbenv|pyenv|fnm|nvm|stack|cabal|opam|lerna|fvm exec", wrapper()],
  ["poetry|pipenv|pdm|hatch|rye|pixi|devbox|volta run, corepack", wrapper("-e --environment")],
  ["conda|mamba|micromamba run", wrapper("-n --name -p --prefix")],
  ["rustup run", wrapper(undefined, { skips: 1 })],
  ["coverage run", interpreter("python", undefined, { module: "-m", valued: "--source --rcfile" })],
  ["coverage report|html|xml|json|lcov|combine|erase", { only: "harmless" }],
  ["mise exec|x, flox activate, devenv shell", { only: "harmless", command: "--" }],
  ["nix develop|shell", { only: "harmless", command: "-c --command" }],
  ["nix-shell", { code: "--run --command", language: "shell" }],

  ["docker|podman|nerdctl exec, docker container exec", CONTAINED],
  ["docker|podman|nerdctl run, docker container run", { ...CONTAINED, takesImage: true }],
  ["docker|podman compose exec|run, docker-compose|podman-compose exec|run", CONTAINED],
  ["docker|podman compose, docker-compose|podman-compose", { valued: "-f --file -p --project-name --profile" }],
  ["kubectl|oc exec|run|debug, lxc|incus|multipass exec", { runs: "command", skips: 1, isRemote: true }],
  ["devcontainer|ddev exec, adb shell, heroku run", { runs: "command", isRemote: true, valued: "--workspace-folder" }],
  ["ssh|mosh|plink", { runs: "command", skips: 1, isRemote: true, sends: "HOST", valued: "-i -p -o -l -F -J -L -R" }],
  ["vagrant ssh, gcloud compute ssh, fly|flyctl ssh console", { code: "-c --command -C", language: "other" }],
  ["ansible", { code: "-a", language: "other", usesNetwork: true }],
  ["ansible-playbook", { runs: "file", language: "other", usesNetwork: true, check: "--syntax-check", valued: "-i" }],

  // An agent does what its prompt says.
  [
    "claude|codex|gemini|aider|opencode|cursor-agent|copilot|goose|amp|qwen",
    { runs: "text", language: "other", usesNetwork: true },
  ],
  ["codex exec, opencode|goose run, claude mcp add", { runs: "text", language: "other" }],
  ["claude plugin validate, claude doctor", { only: "checks" }],
  ["claude mcp|plugin list|get", { only: "reads" }],
  ["claude plugin list|validate", { usesNetwork: false }],

  [
    "npm run|run-script, deno task, composer run|run-script, turbo|nx|lerna run, mise run|r",
    { only: "harmless", runs: "task" },
  ],
  ["pnpm|yarn|bun, pnpm|yarn|bun run", { only: "harmless", runs: "task", fallsBack: true }],
  ["make|gmake|just|task|rake|turbo|mask|poe|invoke|inv", { only: "harmless", runs: "task" }],
  ["nx", { runs: "task" }],
  ["nx run-many|affected", { only: "harmless", runs: "task", task: "-t --target --targets", valued: "-p --projects" }],
  ["tox, tox run|r|run-parallel|p", { task: "-e", check: "-l -a --listenvs --listenvs-all" }],
  ["nox", { task: "-s -e --session --sessions", check: "-l --list --list-sessions" }],
  ["npm|pnpm|yarn|bun", { folder: "--prefix -C --dir --cwd", valued: "-w --workspace --filter -F --loglevel" }],
  ["pnpm", { valued: "--filter -F --loglevel --reporter" }],
  ["make|gmake", { folder: "-C --directory", valued: "-f --file --makefile -I -o -W" }],
  ["make|gmake", { check: "-n --dry-run --just-print -q --question -t --touch" }],
  ["just", { passesRest: true, folder: "-d --working-directory", valued: "-f --justfile --shell --color" }],
  ["just", { check: "-n --dry-run -l --list --summary -s --show --dump --evaluate --variables --groups --fmt" }],
  ["task", { folder: "-d --dir", valued: "-t --taskfile -o --output -C --concurrency" }],
  ["task", { check: "-n --dry -l --list -a --list-all --summary --status" }],
  ["invoke|inv", { check: "-l --list -R --dry" }],
  ["rake", { check: "-T --tasks -D --describe -P --prereqs -n --dry-run" }],
  ["mise", { runs: "task", folder: "-C --cd", valued: "-E --env -j --jobs" }],
  ["mise run|r", { valued: "-o --output -s --shell -t --tool --timeout" }],
  ["uv", { folder: "--directory", valued: "--project" }],
  ["git|go|poetry", { folder: "-C" }],
  ["git", { valued: "-c --git-dir --work-tree --namespace" }],
  ["docker|podman", { valued: "-H --host --context --config" }],
  ["kubectl|oc|helm", { valued: "-n --namespace --context --kubeconfig -c --container", usesNetwork: true }],
];
