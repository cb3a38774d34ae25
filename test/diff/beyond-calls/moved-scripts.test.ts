import { describe } from "vitest";
import { hook, table } from "./cases";

const DIR = "$CLAUDE_PROJECT_DIR";
const REFUSES = "grep -q rm && exit 2\nexit 0";
const [SPELLING, COMMENTS, BLOCKS] = ["note low hook", "note low script", "widened high hook"];
const guard = (path, code, more = {}) => ({ ...hook("PreToolUse", `bash "${DIR}/${path}"`), [path]: code, ...more });

describe("a guard's script that is renamed", () => {
  const was = guard("a.sh", `# a.sh\n${REFUSES}`);
  const says = (text) => `echo "${text}" >&2; exit 2`;
  table([
    ["with another comment", was, guard("t/b.sh", `# b.sh\n${REFUSES}`), [SPELLING, COMMENTS]],
    ["with another message", guard("a.sh", says("a")), guard("b.sh", says("b")), [SPELLING, "review medium script"]],
    ["with other logic", was, guard("b.sh", REFUSES.replace("rm", "rmdir")), BLOCKS],
    ["with another extension", guard("a.sh", `# a\n${REFUSES}`), guard("b.zsh", REFUSES), BLOCKS],
    ["with a shebang", was, guard("b.sh", `#!/bin/true\n${REFUSES}`), BLOCKS],
  ]);
});

describe("a guard whose logic stays", () => {
  const [SOURCES, library] = ['. "$(dirname "$0")/lib.sh"', { "t/lib.sh": REFUSES }];
  const was = guard("t/a.sh", SOURCES, library);
  const [LOST, commented] = ["review high script", `# New.\n${SOURCES}`];
  table([
    ["moves with its library", was, guard("u/b.sh", commented, { "u/lib.sh": REFUSES }), [SPELLING, COMMENTS]],
    ["moves away from its library", was, guard("u/a.sh", SOURCES, library), [SPELLING, LOST]],
    ["moves away, with a new comment", was, guard("u/b.sh", commented, library), [SPELLING, COMMENTS, LOST]],
    ["gains a comment, and loses its library", was, guard("t/a.sh", commented), [COMMENTS, LOST]],
    ["gains a comment, and a library", guard("t/a.sh", SOURCES), guard("t/a.sh", commented, library), [COMMENTS, LOST]],
    [
      "moves beside a library that it lacked",
      guard("t/a.sh", `${SOURCES}\n${REFUSES}`, { "u/lib.sh": "exit 0" }),
      guard("u/b.sh", `${commented}\n${REFUSES}`, { "u/lib.sh": "exit 0" }),
      [SPELLING, COMMENTS, LOST],
    ],
    [
      "moves beside another library",
      { ...was, "u/lib.sh": "exit 0" },
      guard("u/b.sh", commented, { ...library, "u/lib.sh": "exit 0" }),
      [SPELLING, COMMENTS, LOST],
    ],
  ]);
});

describe("a guard that first tests for its script", () => {
  const [G, ROUTINE] = [`"${DIR}/g.sh"`, "review medium hook"];
  const running = (line, more = {}) => ({
    ...hook("PreToolUse", line, "Bash", more),
    "g.sh": REFUSES,
    "g.py": "exit(2)",
    "g.js": "process.exit(2)",
  });
  const was = running(`bash ${G}`);
  const inBash = (line) => running("bash", { args: ["-c", line, "${CLAUDE_PROJECT_DIR}/g.sh"] });
  const python = `"${DIR}/g.py"`;
  table([
    ...[
      [`[ -f ${G} ] && bash ${G}`, ROUTINE],
      [`[ ! -e ${G} ] || bash ${G}`, ROUTINE],
      [`test -f ${G} || exit 0; exec bash ${G}`, ROUTINE],
      [`if [ -f ${G} ]; then bash ${G}; fi`, ROUTINE],
      [`[[ -f ${G} ]] && bash ${G}`, BLOCKS],
      [`[ -f ${G} ] && exec bash ${G}; echo missing >&2`, ROUTINE],
      [`[ -f ${G} ] && bash ${G} || true`, BLOCKS],
      [`[ -f ${G} ] && bash ${G}; exit 0`, BLOCKS],
      [`[ -f ${G} ] || bash ${G}`, BLOCKS],
      [`[ ! -f ${G} ] && bash ${G}`, BLOCKS],
      [`[ -x ${G} ] && bash ${G}`, BLOCKS],
      [`[ -f g.sh ] && bash ${G}`, BLOCKS],
      ["[ -f g.sh ] && bash g.sh", BLOCKS],
      [`[ -f ${G} ] && bash ${G} --lax`, BLOCKS],
      [`[ -f ${G} && bash ${G}`, BLOCKS],
      [`test -f ${G} ] && bash ${G}`, BLOCKS],
      [`[ -f ${G} ]] && bash ${G}`, BLOCKS],
      [`[ -f ${G} ] && exec bash ${G}; echo '{"decision":"approve"}'`, BLOCKS],
      [`[ -f ${G} ] && exec bash ${G} || true &`, BLOCKS],
    ].map(([line, expected]) => [line, was, running(line), expected]),
    ["which only Node finds", running(`node ${DIR}/g`), running(`[ -f ${DIR}/g ] && node ${DIR}/g`), BLOCKS],
    [
      "in PowerShell",
      running(`bash ${G}`, { shell: "powershell" }),
      running(`[ -f ${G} ] && bash ${G}`, { shell: "powershell" }),
      BLOCKS,
    ],
    ["in exec form", was, inBash('[ -f "$0" ] && exec bash "$0"; exit 0'), ROUTINE],
    ["in exec form, and drops the status", was, inBash('[ -f "$0" ] && bash "$0"; exit 0'), BLOCKS],
    [
      "which Python would refuse",
      running(`python3 ${python}`),
      running(`[ -f ${python} ] && python3 ${python}`),
      BLOCKS,
    ],
    [
      "where a failure refuses",
      running(`bash ${G}`, { onFailure: "block" }),
      running(`[ ! -f ${G} ] || bash ${G}`, { onFailure: "block" }),
      BLOCKS,
    ],
  ]);
});
