// In these, `WORD` is what git is given. Each was run with the real interpreter, and a stand-in for git.
const python = (text, more = {}) => ["python3 a.py", { "a.py": `import subprocess\n${text}\n`, ...more }];
const CHILD = 'const { execSync, execFileSync, spawnSync } = require("child_process");\n';
const node = (text, more = {}) => ["node a.js", { "a.js": CHILD + text, ...more }];
const bash = (text, more = {}) => ["bash a.sh", { "a.sh": text, ...more }];
const GIT = 'import subprocess\ndef git(*args):\n  subprocess.run(["git", *args])\n';
const GIT_JS = `${CHILD}const git = (...args) => execFileSync("git", args);\n`;

export const SCRIPTS = [
  python(`${GIT}git("add", ".")\ngit("WORD")`),
  python('def run(*words, check=True):\n  subprocess.run(words)\nrun("git", "add")\nrun("git", "WORD", check=False)'),
  python(`${GIT}for words in [["add", "."], ["WORD"]]:\n  git(*words)`),
  python(`${GIT}def quiet(*args):\n  git(*args, "-q")\nquiet("add")\nquiet("WORD")`),
  python('[subprocess.run(["git", word]) for word in ["add", "WORD"]]'),
  python('for name, words in [("a", ["git", "add"]), ("b", ["git", "WORD"])]:\n  subprocess.run(words)'),
  python(
    'steps = {"a": "git add", "b": "git WORD"}\nfor name, line in steps.items():\n  subprocess.run(line, shell=True)',
  ),
  python('for step in [{"line": "git WORD"}]:\n  subprocess.run(step["line"], shell=True)'),
  python('for n, line in enumerate(["git add", "git WORD"]):\n  subprocess.run(line, shell=True)'),
  python('subprocess.run("git {} {}".format("WORD", "origin"), shell=True)'),
  python('subprocess.run("git %s %s" % ("WORD", "origin"), shell=True)'),
  python('from functools import partial\nrun = partial(subprocess.run, check=True)\nrun(["git", "WORD"])'),
  python('def steps():\n  yield ["git", "WORD"]\nfor words in steps():\n  subprocess.run(words)'),
  python('def run(*words):\n  subprocess.run([str(word) for word in words])\nrun("git", "WORD")'),
  python('import textwrap\nsubprocess.run(["sh", "-c", textwrap.dedent("  git WORD")])'),
  python('from b import git\ngit("add")\ngit("WORD")', { "b.py": GIT }),
  python('import b\nb.git("WORD")', { "b.py": GIT }),
  python('from b import Repo\nRepo().git("WORD")', {
    "b.py": 'import subprocess\nclass Repo:\n  def git(self, what):\n    subprocess.run(["git", what])\n',
  }),
  python('from c import quiet\nquiet("WORD")', {
    "b.py": GIT,
    "c.py": 'from b import git\ndef quiet(w):\n  git(w, "-q")',
  }),
  python("from b import WORDS\nsubprocess.run(WORDS)", { "b.py": 'WORDS = ["git", "WORD"]' }),

  ["node a.js", { "a.js": `${GIT_JS}git("add", ".");\ngit("WORD");` }],
  node('["git add", "git WORD"].forEach((line) => execSync(line));'),
  node('const go = (line) => execSync(line);\n["git add", "git WORD"].map(go);'),
  node('const steps = [{ name: "a", line: "git WORD" }];\nfor (const { line } of steps) execSync(line);'),
  node('for (const step of [{ words: ["WORD"] }]) spawnSync("git", step.words);'),
  node('for (const [name, ...words] of [["git", "add"], ["git", "WORD"]]) spawnSync(name, words);'),
  node('for (const [name, line] of Object.entries({ a: "git WORD" })) execSync(line);'),
  node('spawnSync("git", ["WORD"].concat(["origin"]).filter(Boolean));'),
  node('const { git } = require("./b");\ngit("WORD");', { "b.js": `${GIT_JS}module.exports = { git };` }),
  node('const { git } = require("./b");\nconst go = process.env.DRY ? console.log : git;\ngo("WORD");', {
    "b.js": `${GIT_JS}module.exports = { git };`,
  }),
  [
    "node a.mjs",
    {
      "a.mjs": 'import { git } from "./b.mjs";\ngit("WORD");',
      "b.mjs": 'export * from "./c.mjs";',
      "c.mjs": 'import { execSync } from "node:child_process";\nexport const git = (w) => execSync("git " + w);',
    },
  ],
  node('require("./b").git("WORD");', { "b.js": `${CHILD}exports.git = (w) => execSync("git " + w);` }),
  node('const git = require("./b");\ngit("WORD");', {
    "b.js": `${CHILD}module.exports = (w) => execSync("git " + w);`,
  }),
  node('const git = execFileSync.bind(null, "git");\ngit(["WORD"]);'),
  node('const go = (a, b) => spawnSync(a, b);\nconst run = process.env.DRY ? console.log : go;\nrun("git", ["WORD"]);'),
  node(
    'const todo = [["git", "add"]];\ntodo.push(["git", "WORD"]);\nwhile (todo.length) execSync(todo.shift().join(" "));',
  ),
  node('const git = (...words) => execSync(`git ${words.map(String).join(" ")}`);\ngit("WORD");'),

  bash('steps=("git add ." "git WORD")\nfor s in "${steps[@]}"; do eval "$s"; done'),
  bash(". ./b.sh\n$GIT WORD", { "b.sh": "GIT=git" }),
  bash('run=""\nif [ -n "$DRY" ]; then run=echo; fi\n$run git WORD'),
  bash('find b -name "*.sh" | while read -r f; do bash "$f"; done', { "b/c.sh": "git WORD" }),
  bash('retry() { for i in 1 2; do "$@" && return; done; }\nretry git WORD'),
  bash("while read -r line; do $line; done <<END\ngit WORD\nEND"),
  bash('for f in $(find b -name "*.sh"); do bash "$f"; done', { "b/c.sh": "git WORD" }),
  bash('find b -name "*.sh" -exec bash {} \\;', { "b/c.sh": "git WORD" }),
  bash('find b -name "*.sh" -print0 | xargs -0 -I{} bash {}', { "b/c.sh": "git WORD" }),
  bash('find b -name "*.sh" | sort | xargs -n1 bash', { "b/c.sh": "git WORD" }),
  bash("ls b/*.sh | xargs -I {} sh {}", { "b/c.sh": "git WORD" }),
  bash('for f in $(ls b/*.sh); do . "$f"; done', { "b/c.sh": "git WORD" }),
  bash("echo WORD origin | xargs git"),
];

export const SCRIPTS_THAT_ONLY_SAY_IT = [
  python('def run(name, what):\n  subprocess.run([name, what])\nrun("git", "log")\nrun("echo", "WORD")'),
  python('for words in [["git", "log"]]:\n  subprocess.run(words)\nfor words in [["git", "WORD"]]:\n  print(words)'),
  python("import shlex\nsubprocess.run(f\"git commit -m {shlex.quote('a; git WORD')}\", shell=True)"),
  python('from b import git\nfrom c import git as say\ngit("log")\nsay("WORD")', {
    "b.py": GIT,
    "c.py": "def git(w):\n  print(w)",
  }),
  node('for (const { line } of [{ line: "git log", hint: "git WORD" }]) execSync(line);'),
  bash('find b -name "*.sh" -exec wc {} \\;', { "b/c.sh": "git WORD" }),
  bash("ls b/*.sh | xargs wc -l", { "b/c.sh": "git WORD" }),
  bash("echo WORD | xargs -I{} git log --grep={}"),
];
