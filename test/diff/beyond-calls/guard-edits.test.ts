import { describe } from "vitest";
import { json } from "../../support/files";
import { hook, table } from "./cases";

const [RUNS, LOADED, ROUTINE] = ["widened high script", "review high script", "review medium script"];
const guard = (code, more = {}) => ({ ...hook("PreToolUse", "bash g.sh"), "g.sh": code, ...more });

describe("a guard's here-document", () => {
  const says = (text, start = "cat >&2 <<E") => guard(`${start}\n${text}\nE\nexit 2`);
  table([
    ["reworded", says("No $1"), says("Not $1, 100%"), ROUTINE, "its messages"],
    ["with a new command", says("No"), says("No $(kill $$)"), RUNS],
    ["with a new backtick", says("No"), says("No `kill $$`"), RUNS],
    ["ended early", says("No"), says("E\nexit 0\ncat >&2 <<E"), RUNS],
    ["that loses its quotes", says("${x?}", "cat >&2 <<'E'"), says("${x?}"), RUNS],
    ["on standard output", says("a", "cat <<E"), says("b", "cat <<E"), RUNS],
    ["for a shell", says("a", "sh >&2 <<E"), says("exit", "sh >&2 <<E"), RUNS],
  ]);
});

describe("a fallback in a guard's script", () => {
  const under = (folder) => guard(`[[ "$1" == "${folder}"* ]] || exit 2`);
  table([
    [
      "for the project's folder",
      under("$CLAUDE_PROJECT_DIR"),
      under("${CLAUDE_PROJECT_DIR:-$(pwd)}"),
      "note low script",
    ],
    ["that is only text", under("\\$CLAUDE_PROJECT_DIR"), under("\\${CLAUDE_PROJECT_DIR:-.}"), RUNS],
    ["for another variable", under("$ALLOWED"), under("${ALLOWED:-$(pwd)}"), RUNS],
    ["that runs a command", under("$CLAUDE_PROJECT_DIR"), under("${CLAUDE_PROJECT_DIR:-$(kill $$)}"), RUNS],
  ]);
});

describe("a new version in a file that a guard reads", () => {
  const bump = (code, more) => ["1", "2"].map((version) => guard(code, { "package.json": json({ version }), ...more }));
  const READS = "grep -q name package.json || exit 2";
  const inNode = (code) => bump("node g.js", { "g.js": `const it = require("./package.json");\n${code}` });
  table([
    ["named in a comment", ...bump(`# any version\n${READS}`), ROUTINE, "describe the file"],
    ["named in a message", ...bump(`cat >&2 <<E\nyour version\nE\n${READS}`), ROUTINE],
    ["beside a program's version", ...bump(`jq --version; ${READS}`), ROUTINE],
    ["named in a comment in JavaScript", ...inNode("process.exit(it.code) // any version"), ROUTINE],
    ["that it looks for", ...bump("grep -q version.*1 package.json && exit 2"), LOADED],
    ["that its here-document reads", ...bump(`node <<E\nrequire("./package.json").version\nE\n${READS}`), LOADED],
    ["that its JavaScript reads", ...inNode("const { version } = it; process.exit(version)"), LOADED],
  ]);
});

describe("a guard's shell library", () => {
  const sourcing = (code, library) => guard(`. ./lib.sh\n${code}`, { "lib.sh": library });
  const REFUSES = "on_edit() { exit 2; }";
  table([
    // Without `extglob`, bash stops reading the file at this pattern, and the guard exits with 127.
    [
      "that gains a function which nothing calls",
      sourcing("on_edit", REFUSES),
      sourcing("on_edit", `f() { ls @(a|b); }\n${REFUSES}`),
      LOADED,
    ],
    [
      "whose function is picked by name",
      sourcing('"on_$TOOL"', ""),
      sourcing('"on_$TOOL"', "on_x() { git push; }"),
      LOADED,
      "pushing",
    ],
  ]);
});
