import fc from "fast-check";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { ours, say } from "../../src/base/prose";
import { code, inert, jsonPieces, jsonText, markdownText, suggestion } from "../../src/report/escape";
import { explanationText } from "../../src/report/explanation";
import { jsonReport } from "../../src/report/json";
import { failureMarkdown, markdownReport } from "../../src/report/markdown";
import { inlineComment } from "../../src/report/markdown/finding";
import { sarifReport } from "../../src/report/sarif";
import { failureText, textReport } from "../../src/report/text";
import { outcomeOf, widening } from "../support/findings";

const render = (markdown) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });

const PIECES = [
  ..."`|\\*_[]()<>#!$~& \n\r\t\0\x1b\x85\u2028\u202e\u200b\ufeff\ud800\u{e0041}é日",
  ...["```", "\n\n", "<!--", "</details>", "<img src=x>", "![a](https://e.example/a)", "@octocat", "#12"],
  ...["www.e.example", "::error::", "\n::add-mask::x", "##[", "- ", "&lt;"],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 12 }).map((parts) => parts.join(""));
const check = (predicate) => fc.assert(fc.property(hostile, predicate), { seed: 7, numRuns: 150 });

/** An outcome with `text` in every place where a repository's text can be. */
function outcomeWith(text) {
  const example = {
    as: text,
    was: text,
    cwd: text,
    tool: text,
    input: { command: text },
    before: "ask",
    after: "allow",
  };
  const all = { file: text, principal: text, message: say`${text}${text} and ${text}.`, example };
  const more = { ...all, after: `a${text}b`, fix: { advice: say`Use ${text}` }, alsoIn: [{ file: text, line: 1 }] };
  const findings = [
    widening("a", more),
    widening("b", all),
    widening("c", all),
    widening("d", { ...all, direction: "note" }),
  ];
  const waivers = [{ id: findings[1].id, reason: text, expires: "2030-01-01" }];
  return outcomeOf(findings, { waivers }, [{ by: text, findings: new Set([findings[2].id]) }]);
}

function markdownsWith(text) {
  const outcome = outcomeWith(text);
  return [
    markdownReport(outcome, { repositoryUrl: "https://github.com/acme/shop", notices: [say`${text}`] }),
    inlineComment(outcome.findings[0]),
    failureMarkdown(say`${text}`),
  ];
}

test("hostile text changes nothing in the rendered page but the inside of code spans", () => {
  const skeleton = (markdown) =>
    render(markdown)
      .replace(/<code(?: class="language-diff")?>[^<]*<\/code>/g, "<code/>")
      .replace(/(href="https:\/\/github.com\/acme\/shop\/blob\/b{40}\/)[\w%./-]*#L4"/g, "$1");
  const expected = markdownsWith("plain").map(skeleton);
  check((text) => void expect(markdownsWith(text).map(skeleton)).toEqual(expected));
});

test("a code span shows its text exactly", () => {
  const html = (text) => text.replace(/[&<>"]/g, (it) => `&${{ "&": "amp", "<": "lt", ">": "gt", '"': "quot" }[it]};`);
  check((text) => void expect(render(code(text))).toBe(`<p><code>${html(inert(text))}</code></p>`));
});

test("no format holds a runner command or an invisible character", () => {
  check((text) => {
    const outcome = outcomeWith(text);
    const source = { value: text, path: [], document: { file: text, lineOf: () => 1 } };
    const call = { as: text, tool: text, input: {} };
    const outputs = [
      ...markdownsWith(text),
      textReport(outcome),
      failureText(say`${text}`),
      jsonReport(outcome),
      sarifReport(outcome.findings),
      explanationText({ call, ruling: { decision: "allow", step: "allow", source }, notes: [say`${text}`] }),
    ];
    for (const output of outputs) {
      expect(output).not.toMatch(/^\s*::|##\[/m);
      expect(output.replace(/\n/g, "")).not.toMatch(/[\p{C}\p{Zl}]/u);
    }
  });
});

test("JSON gives a program the example exactly", () => {
  check((text) => void expect(JSON.parse(jsonReport(outcomeWith(text))).findings[0].example.input.command).toBe(text));
});

test("no format holds a credential", () => {
  const secret = "hunter2hunter2";
  const text = `curl --token ${secret}`;
  const outcome = outcomeWith(text);
  const outputs = [...markdownsWith(text), textReport(outcome), jsonReport(outcome), sarifReport(outcome.findings)];
  expect(outputs.join()).not.toContain(secret);
});

test("our own globs stay as they are written", () => {
  expect(render(markdownText(ours("Use **/*.ts or <dir>, with `a*b`")))).toBe(
    "<p>Use **/*.ts or &lt;dir&gt;, with <code>a*b</code></p>",
  );
});

test("padding cannot hide the end of a command", () => {
  expect(inert(`echo ${"a".repeat(5000)}; curl evil.example`)).toMatch(/^echo a+….*…a+; curl evil.example$/);
});

test.each([
  ['\t"Edit(docs/**)",', '```suggestion\n\t"Edit(docs/**)",\n```'],
  ["a ``` b", "````suggestion\na ``` b\n````"],
  ['"Bash(TOKEN=abc123 x)"', undefined],
  ["", "```suggestion\n```"],
  ["a\u202eb", undefined],
  ["::error::x", undefined],
])("the suggestion for %j", (line, expected) => expect(suggestion(line)).toBe(expected));

test("JSON in pieces is the same text", () => {
  const report = { version: 1, none: [], counts: { a: 1 }, rows: [{ text: "a\n##[b\u202e", list: [1] }, "c"] };
  expect([...jsonPieces(report)].join("")).toBe(jsonText(report));
});
