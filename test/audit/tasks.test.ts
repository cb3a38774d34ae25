import { expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { auditPage } from "../../src/report/audit/tables";
import { pageText } from "../../src/report/page/text";
import { agent, json, settings, skill } from "../support/files";
import { audited, policy } from "./support";

const FILES = {
  "package.json": json({ scripts: { test: "vitest", release: "npm publish", db: "migrate up" } }),
  "with.sh": '#!/bin/sh\nexec "$@"\n',
};
const RUN = ["Bash(npm run *)"];

async function unheld(files) {
  const { targets } = await audited({ ...FILES, ...files });
  return targets.flatMap(({ target, answers: [{ heldBy, highest, principals }] }) =>
    heldBy === "nothing" ? `${target.name}: ${principals[0].as} ${highest.call.input.command}` : [],
  );
}

test.each([
  ["a task", settings({ allow: RUN }), ["publishing: main npm run release"]],
  ["another task", settings({ allow: ["Bash(npm run test)"] }), []],
  ["a task that is denied", settings({ allow: RUN, deny: ["Bash(npm run release)"] }), []],
  ["a skill's task", skill("s", `allowed-tools: ${RUN}`), ["publishing: skill:s npm run release"]],
  [
    "an ask rule's command",
    settings({ allow: ["Bash(npm run db)"], ask: ["Bash(migrate *)"] }),
    ["Bash(migrate *): main npm run db"],
  ],
  [
    "a script that runs its arguments",
    settings({ allow: ["Bash(./with.sh *)"] }),
    ["any command: main ./with.sh anything"],
  ],
])("an audit follows %s", async (_title, files, expected) => expect(await unheld(files)).toEqual(expected));

test("it shows the chain, and leaves out an agent with no shell", async () => {
  const audit = await audited({ ...FILES, ...settings({ allow: RUN }), ...agent("a", "tools: Read") });
  expect(pageText(auditPage(audit))).toContain("`npm run release` → `package.json:4` → `npm publish`");
  const [open] = audit.targets.find(({ target }) => target.name === "publishing").answers;
  expect(open.principals.map(({ as }) => as)).not.toContain("agent:a");
});

test("a task that reaches one of the policy's targets fails it", async () => {
  const targets = policy('approval-targets: [{ rule: "Bash(migrate *)" }]');
  const { blocks, findings } = await audited({ ...FILES, ...settings({ allow: RUN }), ...targets });
  expect(blocks).toBe(true);
  expect(plain(findings[0].message)).toContain("`npm run db` → `package.json:5` → `migrate up`");
});
