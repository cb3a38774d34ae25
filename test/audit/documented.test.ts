// Runs every example in docs/findings.md.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { KINDS } from "../../src/analyses/kinds";
import { groupBy } from "../../src/base/collections";
import { builtInTargets } from "../../src/claude/targets";
import { review } from "../../src/pipeline/review";
import { snapshotOf } from "../support/files";
import { audited } from "./support";

const PAGE = readFileSync(new URL("../../docs/findings.md", import.meta.url), "utf8");

const rowsUnder = (heading) =>
  PAGE.split(`\n## ${heading}\n`)[1]
    .split("\n## ")[0]
    .split("\n")
    .filter((line) => line.startsWith("| "))
    .slice(1)
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    )
    .map(([name, ...cells]) => [name.replaceAll("`", ""), ...cells]);

const withCharacters = (text) => text.replace(/&#x(\w+);/g, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)));

/** The lines under each label. A later cell replaces what an earlier one has under the same label. */
function labelled(cells) {
  const parts = (cell) =>
    cell
      .split("<br>")
      .filter(Boolean)
      .map((part) => /^`?(.+?)`? (links to )?(`+)(.*?) ?\3$/.exec(part));
  return Object.fromEntries(
    cells.flatMap((cell) =>
      [...groupBy(parts(cell), ([, label]) => label)].map(([label, lines]) => [
        label,
        lines[0][2] ? { symlink: lines[0][4] } : withCharacters(lines.map((line) => line[4]).join("\n")),
      ]),
    ),
  );
}

function filesOf(...cells) {
  const {
    settings,
    permissions,
    agent,
    prompt,
    skill,
    instructions,
    policy,
    step,
    "second agent": second,
    ...paths
  } = labelled(cells);
  const markdown = (lines = "", body = "") => `---\nname: helper\ndescription: Helps\n${lines}\n---\n${body}\n`;
  const keys = [settings, permissions && `"permissions": {\n${permissions}\n}`].filter(Boolean);
  const files = {
    ".claude/settings.json": keys.length > 0 && `{\n${keys.join(",\n")}\n}\n`,
    ".claude/agents/helper.md": (agent || prompt) && markdown(agent, prompt),
    ".claude/agents/second.md": second && markdown(second),
    ".claude/skills/helper/SKILL.md": skill && markdown(skill, instructions),
    ".github/claude-permdiff.yml": policy,
    ".github/workflows/ci.yml":
      step && `on: pull_request\njobs:\n  job:\n    runs-on: ubuntu-latest\n    steps:\n      - ${step}\n`,
    ...paths,
  };
  return Object.fromEntries(Object.entries(files).filter(([, content]) => content));
}

const changes = async (base, head) =>
  (await review({ tip: snapshotOf(base), base: snapshotOf(base), head: snapshotOf(head) })).findings;
const kindsOf = (findings) => findings.map(({ kind }) => kind);

test("has an example of every kind, and names every built-in target", () => {
  const names = (...headings) => headings.flatMap(rowsUnder).map(([name]) => name);
  expect(names("Kinds", "Traps").sort()).toEqual(Object.keys(KINDS).sort());
  expect(names("Approval targets")).toEqual(builtInTargets().map(({ name }) => name));
});

test.for(rowsUnder("Kinds"))("%s", async ([kind, , severity, before, after]) => {
  const findings = await changes(filesOf(before), filesOf(before, after));
  const found = findings.map((each) => `${each.kind} ${each.direction === "note" ? "note" : each.severity}`);
  expect(found).toContain(`${kind} ${severity}`);
});

test.for(rowsUnder("Traps"))("%s", async ([kind, , trap, fixed]) => {
  const files = filesOf(trap);
  const onlyPolicy = Object.fromEntries(
    Object.entries(files).filter(([path]) => path === ".github/claude-permdiff.yml"),
  );
  expect(kindsOf((await audited(files)).findings)).toContain(kind);
  expect(kindsOf(await changes(onlyPolicy, files))).toContain(kind);
  if (fixed) expect(kindsOf((await audited(filesOf(trap, fixed))).findings)).not.toContain(kind);
});
