import { expect, test } from "vitest";
import { reachOf, tasks } from "./support";

const pathsOf = ({ files }) => files.map(({ path }) => path);

test("commits that differ only in what is not reached share one answer", async () => {
  const files = { "hooks/a.sh": ". hooks/b.sh\n", "hooks/b.sh": "date\n" };
  const before = await reachOf("sh hooks/a.sh", { ...files, "app.js": "1", "old.js": "" });
  expect(await reachOf("sh hooks/a.sh", { ...files, "app.js": "2", "hooks/new.sh": "" })).toBe(before);
});

test("an edit to data leaves the answer as it is", async () => {
  const before = await reachOf("jq . a.json", { "a.json": "1" });
  expect(pathsOf(before)).toEqual(["a.json"]);
  expect(await reachOf("jq . a.json", { "a.json": "2" })).toBe(before);
});

test.each([
  ["an edited script", "sh a.sh", { "a.sh": "", "b.sh": "" }, { "a.sh": "sh b.sh" }, ["a.sh", "b.sh"]],
  ["a script that was missing", "sh a.sh", {}, { "a.sh": "" }, ["a.sh"]],
  [
    "a module that is found first",
    "node a.js",
    { "a.js": "require('./b')", "b.ts": "" },
    { "b.js": "" },
    ["a.js", "b.js"],
  ],
  ["a file that fits a computed name", 'sh "d/$X.sh"', { "d/a.sh": "" }, { "d/b.sh": "" }, ["d/a.sh", "d/b.sh"]],
  ["a new link", "sh d/a.sh", { "e/a.sh": "" }, { d: { symlink: "e" } }, ["e/a.sh"]],
  ["a new file behind a link", "sh d/a.sh", { d: { symlink: "e" }, "e/b.sh": "" }, { "e/a.sh": "" }, ["e/a.sh"]],
  [
    "a new task",
    "npm run t",
    { "package.json": tasks({}) },
    { "package.json": tasks({ t: "date" }) },
    ["package.json"],
  ],
  ["a new workspace", "pnpm -r run t", {}, { "p/package.json": tasks({ t: "date" }) }, ["p/package.json"]],
])("%s is seen, whichever commit is walked first", async (_name, command, files, edit, expected) => {
  const before = pathsOf(await reachOf(command, files));
  expect(before).not.toEqual(expected);
  expect(pathsOf(await reachOf(command, { ...files, ...edit }))).toEqual(expected);
  expect(pathsOf(await reachOf(command, files))).toEqual(before);
});

test("a script that uses its arguments is read for each of them", async () => {
  const files = { "run.js": "require(`./${process.argv[2]}.js`)", "a.js": "", "b.js": "" };
  expect(pathsOf(await reachOf("node run.js a", files))).toEqual(["run.js", "a.js"]);
  expect(pathsOf(await reachOf("node run.js b", files))).toEqual(["run.js", "b.js"]);
});

test("a local variable ends with its function", async () => {
  const files = { "run.sh": 'next=a.sh\nf() { local next=b.sh; }\nf\nsh "$next"\n', "a.sh": "", "b.sh": "" };
  expect(pathsOf(await reachOf("bash run.sh", files))).toEqual(["run.sh", "a.sh"]);
});
