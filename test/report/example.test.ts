import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("the example shows the three main kinds of widening, a fix, and nothing for the respelled rule", () => {
  const output = execFileSync(process.execPath, ["scripts/example.mjs", "--format", "json"], { encoding: "utf8" });
  const blocking = JSON.parse(output).findings.filter(({ status }) => status === "blocking");
  expect(blocking.map(({ kind }) => kind).sort()).toEqual(["agent-tools", "approval-bypass", "write-path"]);
  expect(blocking[0].fix.advice).toContain("`Bash(git push *)`");
});
