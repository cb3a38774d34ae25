import { describe, expect, it } from "vitest";
import { hook, table } from "../diff/beyond-calls/cases";
import { concernsOf } from "../diff/calls/review";
import { settings } from "../support/files";
import { reachOf } from "./support";

const CONFIG = `
[vars]
tool = "from-variable"
[tasks]
short = "from-short"
install = "from-install"
[tasks."lint:a"]
run = "{{ vars.tool }}"
alias = "la"
[tasks.all]
depends = ["lint:*", "db:seed now"]
run = [{ task = "short" }, "from-all"]
[tasks.python]
run = """#!/usr/bin/env python3
import os; os.system("from-python")
"""
[tasks.script]
dir = "tools"
run = "./a.sh"
`;
const FILES = { "mise.toml": CONFIG, "mise-tasks/db/seed.sh": "#!/bin/sh\nfrom-file", "tools/a.sh": "from-script" };
const programsOf = async (command, files: object = FILES) =>
  (await reachOf(command, files)).effects.map(({ detail }) => detail.replace("from-", "")).sort();

describe("the walk", () => {
  it.each([
    ["mise run short", ["short"]],
    ["mise short", ["short"]],
    ["mise r -j 2 la", ["variable"]],
    ["mise run short ::: script", ["script", "short"]],
    ["mise run all", ["all", "file", "short", "variable"]],
    ["mise run python", ["python"]],
    ["mise db:seed", ["file"]],
    ["mise run install", ["install"]],
    ["mise install", ["mise"]],
    ["mise run absent", ["mise run absent"]],
    ["mise exec -- date", []],
  ])("follows %s", async (command, programs) => expect(await programsOf(command)).toEqual(programs));

  it("runs the tasks of .config/mise.toml at the root", async () => {
    const files = { ".config/mise.toml": CONFIG, "tools/a.sh": "from-script" };
    expect(await programsOf("mise run script", files)).toEqual(["script"]);
  });
});

const tasks = (code, other = "date") => ({ "mise.toml": `[tasks.a]\nrun = "${code}"\n[tasks.b]\nrun = "${other}"\n` });

describe("a hook's task", () => {
  const edit = (head) => [tasks("date"), head].map((files) => ({ ...files, ...hook("Stop", "mise run a") }));
  table([
    ["gains the network", ...edit(tasks("curl a.example")), "widened high script", "a.example"],
    ["can no longer be read", ...edit({ "mise.toml": "[tasks" }), "widened high script", "TOML"],
    [
      "is given code through a variable",
      ...edit({ "mise.toml": `env.BASH_ENV = "a.sh"\n${tasks("date")["mise.toml"]}` }),
      "widened high script",
    ],
    ["gains a routine command", ...edit(tasks("date; ls")), "review medium script"],
    ["stays while another changes", ...edit(tasks("date", "curl a.example")), []],
  ]);
});

describe("an approved task", () => {
  it.each([
    ["mise run:*", tasks("npm publish"), ["approval-bypass 1"]],
    ["mise run:*", tasks("date", "npm publish"), ["approval-bypass 3"]],
    ["mise run:*", { ".mise/tasks/ship/npm": "#!/bin/sh\nnpm publish" }, ["approval-bypass 2"]],
    ["mise a", tasks("npm publish"), ["approval-bypass 1"]],
    ["mise run a", tasks("date", "npm publish"), []],
    ["mise run:*", tasks("cargo build"), []],
  ])("under %s: %j", async (rule, edit, expected) => {
    const base = { ...tasks("date"), ...settings({ allow: [`Bash(${rule})`] }) };
    const findings = await concernsOf(base, { ...base, ...edit });
    expect(findings.map(({ kind, line }) => `${kind} ${line}`)).toEqual(expected);
  });
});
