// In these, `WORD` is what git is given. Each was run with the real program, and a stand-in for git.
import { json } from "../support/files";

const make = (text, command = "make a") => [command, { Makefile: text }];
const just = (text, command = "just a", more = {}) => [command, { justfile: text, ...more }];
const task = (text, command = "task a", more = {}) => [command, { "Taskfile.yml": taskfile(text), ...more }];
const taskfile = (text) => `version: "3"\n${text}`;
const rake = (text, more = {}) => ["rake a", { Rakefile: text, ...more }];
const invoke = (text, command = "invoke a") => [command, { "tasks.py": `from invoke import task\n${text}` }];
const nox = (text, command) => [command, { "noxfile.py": `import nox\n${text}` }];
const SESSION = '(s):\n  s.run("git", "WORD", external=True)\n';
const TOX = "[tox]\nno_package = true\n[testenv]\nallowlist_externals = git, true\n";
const TOX_TOML = 'skip_install = true\nallowlist_externals = ["git"]\ncommands = [["git", "WORD"]]';

export const RUNS_GIT = [
  make("a:\n\t$(foreach r,x y,git WORD $(r);)"),
  make("a:\n\t$(if $(SKIP),true,git WORD)"),
  make("a:\n\t$(or $(RUN),git WORD)"),
  make("S = x\na: $(addprefix to-,$(S))\nto-x:\n\tgit WORD"),
  make("S = x\na: $(S:%=to-%)\nto-x:\n\tgit WORD"),
  make("define rule\n$(1):\n\tgit WORD\nendef\n$(eval $(call rule,a))"),
  make("a: git-WORD\ngit-%:\n\tgit $*"),
  ["make a", { Makefile: "a: b.sh\n\tsh $<", "b.sh": "git WORD" }],
  make("a: V = WORD\na: b\nb:\n\tgit $(V)"),
  make("V = log\na:\n\t$(MAKE) b V=WORD\nb:\n\tgit $(V)"),
  make("ifndef CI\nV = WORD\nelse\nV = log\nendif\na:\n\tgit $(V)"),
  make("export V = WORD\na:\n\tgit $$V"),
  ["make a", { Makefile: ".ONESHELL:\na:\n\tcd b\n\tsh c.sh", "b/c.sh": "git WORD" }],
  make(".RECIPEPREFIX = >\na:\n>git WORD"),
  make(".DEFAULT:\n\tgit WORD"),

  just('a: (b "WORD")\nb what:\n  git {{what}}'),
  just('a what="WORD":\n  git {{what}}'),
  just('c := "git" + " " + "WORD"\na:\n  {{c}}'),
  just('c := if os() == "none" { "log" } else { "WORD" }\na:\n  git {{c}}'),
  just('c := env("WHAT", "WORD")\na:\n  git {{c}}'),
  just('export C := "WORD"\na:\n  git $C'),
  just("[working-directory: 'b']\na:\n  sh c.sh", "just a", { "b/c.sh": "git WORD" }),
  just('import "b.just"\na:\n  git {{c}}', "just a", { "b.just": 'c := "WORD"' }),
  just("a:\n  true", "just b/c", { "b/justfile": "c:\n  git WORD" }),

  task('vars: { A: git, B: "{{.A}} WORD" }\ntasks:\n  a: "{{.B}}"'),
  task('tasks:\n  a: git {{.V | default "WORD"}}'),
  task('tasks:\n  a:\n    cmds:\n      - { for: [log, WORD], cmd: "git {{.ITEM}}" }'),
  task('tasks:\n  a:\n    cmds:\n      - { task: b, vars: { V: WORD } }\n  b: "git {{.V}}"'),
  task('tasks:\n  a: task b -- WORD\n  b: "git {{.CLI_ARGS}}"'),
  task("tasks:\n  a:\n    cmds:\n      - defer: git WORD"),
  task('tasks:\n  "a-*": git WORD', "task a-b"),
  task("includes: { b: ./b }", "task b", { "b/Taskfile.yml": taskfile("tasks:\n  default: git WORD") }),
  task("includes:\n  b: { taskfile: b.yml, flatten: true }", "task a", { "b.yml": taskfile("tasks:\n  a: git WORD") }),

  ["npm run a", { "package.json": json({ config: { v: "WORD" }, scripts: { a: "git $npm_package_config_v" } }) }],
  ["npm restart", { "package.json": json({ scripts: { stop: "git WORD", start: "true" } }) }],
  ["npm start", { "package.json": "{}", "server.js": 'require("child_process").execSync("git WORD")' }],

  rake("task :a do\n  `git WORD`\nend"),
  rake("task :a do\n  sh %(git WORD)\nend"),
  rake('def git(what)\n  sh "git #{what}"\nend\ntask :a do\n  git "WORD"\nend'),
  rake("", { "rakelib/b.rake": 'task :a do\n  sh "git WORD"\nend' }),
  invoke('@task(aliases=["a"])\ndef b(c):\n  c.run("git WORD")'),
  invoke('@task\ndef a(c):\n  command = "git WORD"\n  c.run(command)'),
  nox(`@nox.session(python=False, tags=["ship"])\ndef a${SESSION}`, "nox -t ship"),
  nox(
    `@nox.session(python=False, requires=["b"])\ndef a(s):\n  pass\n@nox.session(python=False)\ndef b${SESSION}`,
    "nox -s a",
  ),
  ["tox -m ship", { "tox.ini": `${TOX}[testenv:a]\nlabels = ship\ncommands = git WORD` }],
  ["tox -e a-b", { "tox.ini": `${TOX}commands =\n  a: true\n  b: git WORD` }],
  ["tox -e a", { "tox.toml": `[env.a]\n${TOX_TOML}` }],
  ["tox -e a", { "pyproject.toml": `[tool.tox.env.a]\n${TOX_TOML}` }],
];

export const RUNS_NO_GIT = [
  make("V = log\na: b\nc: V = WORD\nc: b\nb:\n\tgit $(V)"),
  make("S = x y\na: $(filter-out x,$(S))\nx:\n\tgit WORD\ny:\n\ttrue"),
  make("a:\n\tgit WORD", "make -q a"),
  just("a:\n  git WORD", "just --show a"),
  task("tasks:\n  a: { internal: true, cmds: [git WORD] }"),
  task("tasks:\n  a: git WORD", "task --list-all"),
  invoke('@task\ndef a(c):\n  c.run("git WORD")', "invoke --dry a"),
];
