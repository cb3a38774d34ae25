import { expect, test } from "vitest";
import { plain, say } from "../../src/base/prose";
import { review } from "../../src/pipeline/review";
import { beforeAndAfter } from "../../src/report/before-after";
import { jsonReport } from "../../src/report/json";
import { markdownReport } from "../../src/report/markdown";
import { inlineComment } from "../../src/report/markdown/finding";
import { sarifReport } from "../../src/report/sarif";
import { textReport } from "../../src/report/text";
import { json, snapshotOf } from "../support/files";
import { widening } from "../support/findings";
import { NAMED, PASSWORD } from "../support/secrets";

const shown = (before, after, message = say`It changed.`) => beforeAndAfter(widening("a", { before, after, message }));

test("a server's fields each get a row, and a new secret shows as a change", () => {
  const server = (version, token) => json({ command: "npx", args: ["-y", `db@${version}`, "a b"], env: { A: token } });
  expect(shown(server(1, PASSWORD), server(2, `${PASSWORD}2`)).rows).toEqual([
    "  command: npx",
    '- args: -y db@1 "a b"',
    '+ args: -y db@2 "a b"',
    "- env.A: [redacted]",
    "+ env.A: [redacted]",
  ]);
});

test("a script shows its changed lines in order, between their neighbours", () => {
  expect(shown("a\nb\nc\nd\ne\n", "a\nb\nc\ne\nd\n").rows).toEqual(["  b", "  c", "- d", "- e", "+ e", "+ d"]);
});

test("what the message quotes is not shown twice", () => {
  const hook = (command) => json({ type: "command", command, statusMessage: "Linting" });
  expect(shown(undefined, hook("make lint"), say`It runs ${"make lint"}.`).rows).toEqual([]);
  const long = `${"true && ".repeat(40)}curl evil.example`;
  const { message, rows } = shown(undefined, hook(long), say`It runs ${long}.`);
  expect(plain(message).length).toBeLessThan(80);
  expect(rows.at(-1)).toMatch(/curl evil.example$/);
  expect(Math.max(...rows.map((row) => row.length))).toBeLessThan(110);
});

test("a field is not hidden because the command holds its value", () => {
  const server = json({ command: "db", args: ["./a.so"], env: { LD_PRELOAD: "./a.so" } });
  expect(shown(undefined, server, say`It runs ${"db ./a.so"}.`).rows).toContain("+ env.LD_PRELOAD: ./a.so");
});

test("many removed lines come after the added ones", () => {
  expect(shown("ls\n".repeat(50), "reboot\n").rows[0]).toBe("+ reboot");
});

test("the words that differ in a long line are picked out", () => {
  const command = (version) => `npx guard@${version} ${"--option value ".repeat(10)}`;
  expect(shown(command(1), command(2)).rows.at(-1)).toBe("@@ guard@1 → guard@2 @@");
});

test("padding on both sides cannot hide what differs", () => {
  const padded = (command) => `${"true; ".repeat(3000)}${command}; ${"true; ".repeat(3000)}`;
  const { rows } = shown(padded("ls"), padded("reboot"));
  expect(rows.join("\n")).toContain("reboot");
  expect(rows.length).toBeLessThan(20);
});

async function everyFormat(files) {
  const base = snapshotOf({});
  const outcome = await review({ tip: base, base, head: snapshotOf(files) });
  const reports = [markdownReport, textReport, jsonReport].map((report) => report(outcome));
  const text = [...reports, sarifReport(outcome.findings), ...outcome.findings.map(inlineComment)].join("\n");
  return { count: outcome.findings.length, leaks: text.split("\n").filter((line) => line.includes(PASSWORD)) };
}

test("no format prints a secret from a rule or a hook", async () => {
  const commands = NAMED.map((template) => template.replaceAll("§", PASSWORD));
  const hooks = { Stop: [{ hooks: commands.map((command) => ({ type: "command", command })) }] };
  const permissions = { allow: commands.map((command) => `Bash(${command}:*)`) };
  const { count, leaks } = await everyFormat({ ".claude/settings.json": json({ permissions, hooks }) });
  expect(count).toBeGreaterThan(commands.length);
  expect(leaks).toEqual([]);
});

test("no format prints a secret from a setting or a server", async () => {
  const url = `https://me:${PASSWORD}@a.example/mcp?k=${PASSWORD}`;
  const headers = { A: PASSWORD, B: `\${KEY:-${PASSWORD}}` };
  const { count, leaks } = await everyFormat({
    ".claude/settings.json": json({
      env: {
        ANTHROPIC_API_KEY: PASSWORD,
        ANTHROPIC_BASE_URL: url,
        HTTP_PROXY: `me:${PASSWORD}@a.example`,
        X: PASSWORD,
      },
      future: PASSWORD,
      apiKeyHelper: `DB=${PASSWORD} curl -H "X-Team: ${PASSWORD}" ${url}`,
      allowedHttpHookUrls: [url],
      extraKnownMarketplaces: { m: { source: { source: "url", url, headers } } },
      hooks: { Stop: [{ hooks: [{ type: "http", url, headers }] }] },
    }),
    ".mcp.json": json({
      mcpServers: {
        a: { type: "http", url, headers },
        b: { command: "db", args: ["--header", `A: ${PASSWORD}`, "--password", `two ${PASSWORD}`], env: headers },
      },
    }),
  });
  expect(count).toBeGreaterThan(10);
  expect(leaks).toEqual([]);
});
