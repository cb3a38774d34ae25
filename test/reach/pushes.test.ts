import { expect, it } from "vitest";
import { hook } from "../diff/beyond-calls/cases";
import { concernsOf } from "../diff/calls/review";
import { settings } from "../support/files";
import { RUNS_GIT, RUNS_NO_GIT } from "./runners";
import { SCRIPTS, SCRIPTS_THAT_ONLY_SAY_IT } from "./scripts";

async function skipsApproval(command, files, word) {
  const side = (it) => ({
    ...settings({ allow: [`Bash(${command})`] }),
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/\bWORD\b/g, it)])),
  });
  return (await concernsOf(side("fetch"), side(word))).some(({ kind }) => kind === "approval-bypass");
}

it.each([...RUNS_GIT, ...SCRIPTS])("%s skips an approval once this pushes: %j", async (command, files) => {
  expect(await skipsApproval(command, files, "push")).toBe(true);
  expect(await skipsApproval(command, files, "status")).toBe(false);
});

it.each([...RUNS_NO_GIT, ...SCRIPTS_THAT_ONLY_SAY_IT])("%s does not get to the push in %j", async (command, files) => {
  expect(await skipsApproval(command, files, "push")).toBe(false);
});

const doubling = (line) => Array.from({ length: 60 }, (_, i) => line(i, i + 1)).join("\n");

it.each([
  ["make a", "Makefile", `${doubling((i, next) => `V${i} = $(V${next})$(V${next})`)}\na:\n\t$(V0)`],
  ["just a", "justfile", `${doubling((i, next) => `v${i} := v${next} + v${next}`)}\na:\n  {{v0}}`],
  ["just a0 x", "justfile", doubling((i, next) => `a${i} x: (a${next} (x + "0")) (a${next} (x + "1"))`)],
  [
    "task a",
    "Taskfile.yml",
    `vars:\n${doubling((i, next) => `  V${i}: "{{.V${next}}}{{.V${next}}}"`)}\ntasks:\n  a: "{{.V0}}"`,
  ],
])("blocks a hook's %s that doubles at each step of its %s", async (command, path, text) => {
  const side = (it) => ({ ...hook("Stop", command), [path]: it });
  expect(await concernsOf(side(""), side(text))).toContainEqual(
    expect.objectContaining({ severity: "high", file: path }),
  );
});

it("blocks a hook whose helpers call each other in too many ways to follow", async () => {
  const helpers = doubling((i, next) => `def f${i}(*a):\n  f${next}(*a, "x")\n  f${next}(*a, "y")`);
  const code = `import subprocess\n${helpers}\ndef f60(*a):\n  subprocess.run(["git", *a])\nf0("log")\n`;
  const side = (it) => ({ ...hook("Stop", "python3 a.py"), "a.py": it });
  expect(await concernsOf(side(""), side(code))).toContainEqual(
    expect.objectContaining({ severity: "high", file: "a.py" }),
  );
});

it("still knows the program where its argument has too many values to list", async () => {
  const play = (count) => {
    const sounds = JSON.stringify(Array.from({ length: count }, (_, i) => `${i}.wav`));
    const code = `import subprocess\nfor sound in ${sounds}:\n  subprocess.run(["afplay", sound])\n`;
    return { ...hook("Stop", "python3 a.py"), "a.py": code };
  };
  expect(await concernsOf(play(2), play(50))).toEqual([expect.objectContaining({ severity: "medium" })]);
});

it("looks at each of the 300 calls of one helper", async () => {
  const helper = 'import subprocess\ndef git(*args):\n  subprocess.run(["git", *args])\n';
  const calls = Array.from({ length: 300 }, (_, i) => `git("log", "-${i}")\n`).join("");
  expect(await skipsApproval("python3 a.py", { "a.py": `${helper}${calls}git("WORD")\n` }, "push")).toBe(true);
});
