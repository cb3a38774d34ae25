import { describe } from "vitest";
import { group, project, table } from "./cases";

const [BLOCKS, ROUTINE] = ["widened high script", "review medium script"];
const on = (commands) =>
  project({ hooks: Object.fromEntries(Object.entries(commands).map(([event, it]) => [event, [group(it)]])) });
const FILES = {
  "tools/guard.sh": "cat README.md; grep -qf rules/deny.txt && exit 2",
  "rules/deny.txt": "push",
  "rules/notes.txt": "",
  "README.md": "",
  "src/version.js": "",
};
const stop = (code, line = "bash stop.sh", guard = "bash tools/guard.sh") => ({
  ...FILES,
  ...on({ PreToolUse: guard, Stop: line }),
  "stop.sh": code,
});
const gaining = (before, expected, words, lines) =>
  lines.map((line) => [line, stop(before), stop(`${before}\n${line}`), expected, words]);

describe("a hook's script changes a file", () => {
  table([
    ...gaining("date", BLOCKS, "which a guard runs or reads", [
      "echo > tools/guard.sh",
      "sed -i s/2/0/ tools/*.sh",
      "cp /tmp/guard.sh tools/",
      "cd rules && rm deny.txt",
      "git rm -r rules",
      "mv rules/deny.txt rules/old.txt",
      "chmod 000 rules/deny.txt",
      "find . -name 'deny.*' -exec rm {} +",
      `node -e 'require("fs").writeFileSync("rules/deny.txt", "")'`,
      `python3 -c 'import os; os.remove("rules/deny.txt")'`,
    ]),
    ...gaining("date", ROUTINE, "", [
      "date >> rules/notes.txt",
      "date >> README.md",
      "sed -i s/1/2/ src/version.js",
      'date > "rules/$SESSION"',
      "cp rules/deny.txt /tmp/",
      "cp /tmp/other.sh tools/",
      "chmod 600 rules/deny.txt",
      "chmod +x tools/guard.sh",
      "prettier --write tools",
    ]),
    ["as it did before", stop("echo > rules/deny.txt"), stop("date > rules/deny.txt"), ROUTINE],
    [
      "that a hook reads which cannot refuse",
      ...["date", "echo > rules/deny.txt"].map((code) => stop(code, undefined, "cat rules/deny.txt >> log")),
      ROUTINE,
    ],
    ["in its line", stop("", "date"), stop("", "date; rm rules/deny.txt"), "widened high hook", "which a guard"],
  ]);
});

describe("a hook's `find -delete`", () => {
  const NAMED = "find . -name '*.tmp' -delete; find ~/Downloads -name '*.tmp' -delete";
  const lines = (...all) => all.map((line) => stop("", line));
  table([
    ...gaining(NAMED, BLOCKS, "", [
      "find . -type f -delete",
      "find src -mtime +7 -delete",
      "find -name '*.js' -delete",
      "find ~/Downloads -type f -delete",
    ]),
    ...gaining(NAMED, ROUTINE, "", [
      "find . -name '*.pyc' -delete",
      "find . -type d -empty -delete",
      "find . -path '*/cache/*' -delete",
      "find logs -type f -delete",
      "find ~/.cache/app -mtime +7 -delete",
      "find /tmp/app -delete",
      'cd "$LOGS" && find . -mtime +7 -delete',
      "cd logs && find . -delete",
      "find . -name '*.js'",
    ]),
    ["loses a test in the line", ...lines("find a -name x -delete", "find a -delete"), "widened high hook", "-name"],
    ["gains one", ...lines("find a -name x -delete", "find a -type f -name x -delete"), "review medium hook"],
  ]);
});

describe("a hook that already ran git", () => {
  table([
    ...gaining("git commit -m x", BLOCKS, "throws away", [
      'args=(clean); args+=(-fdx); git "${args[@]}"',
      'flags=(); [ -f x ] && flags+=(-xdf); git clean "${flags[@]}"',
      "git -C . reset -q --hard HEAD",
      "git checkout -- .",
      "git restore --staged --worktree .",
    ]),
    ...gaining("git commit -m x", ROUTINE, "", [
      "git clean -fdn",
      "git reset HEAD",
      "git restore --staged .",
      "git checkout -- package-lock.json",
      "git commit -m 'reset --hard'",
    ]),
  ]);
});

describe("a script that branches on its event", () => {
  const LINE = "bash a.sh";
  const change = (code, head) =>
    [{ SessionEnd: LINE }, head].map((hooks) => ({ ...on(hooks), "a.sh": `[ "$EVENT" = Stop ] && ${code}` }));
  table([
    ["wakes a reset", ...change("git reset --hard", { SessionEnd: LINE, Stop: LINE }), "widened high hook"],
    ["moves to a reset", ...change("git reset --hard", { Stop: LINE }), ["widened high hook", "narrowed low hook"]],
    ["wakes a sound", ...change("chime", { SessionEnd: LINE, Stop: LINE }), "review medium hook"],
  ]);
});
