import { spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { Repository } from "../support/repository";
import { PAGES, workflowsIn } from "./documented";

test.each([
  ["actionlint", []],
  ["zizmor", ["--offline", "--strict-collection", "."]],
])("%s passes on the project's workflows and the documented ones", (linter, args) => {
  const { folder } = new Repository();
  for (const path of [".github", "action.yml"]) cpSync(path, join(folder, path), { recursive: true });
  for (const page of PAGES) {
    for (const [index, text] of workflowsIn(page).entries()) {
      // The linter's settings know the reusable workflow by its name.
      const name = text.includes("workflow_call") ? "private-permdiff" : `${basename(page)}-${index}`;
      writeFileSync(join(folder, `.github/workflows/${name}.yml`), text);
    }
  }
  const { status, stdout, stderr, error } = spawnSync(linter, args, { cwd: folder, encoding: "utf8" });
  expect(status, error?.message ?? stdout + stderr).toBe(0);
});
