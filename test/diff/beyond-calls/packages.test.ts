import { describe } from "vitest";
import { json } from "../../support/files";
import { group, hook, project, servers, table } from "./cases";

const BLOCKS = "review high script";
const SCRIPT = '"$CLAUDE_PROJECT_DIR"/hooks/g.js';
const CODE = { "hooks/g.js": 'if (!require("@acme/check/shell").passes()) process.exit(2);' };
const guard = { ...hook("PreToolUse", `node ${SCRIPT}`), ...CODE };
const notice = { ...hook("Stop", `node ${SCRIPT}`), ...CODE };
const declaring = (version, more = {}) => ({
  "package.json": json({ devDependencies: { "@acme/check": version }, ...more }),
});
const edit = (files, before, after) => [
  { ...files, ...before },
  { ...files, ...after },
];

describe("a package that a hook loads", () => {
  const becoming = (files, ...args) => edit(files, declaring("1.0.0"), declaring(...args));
  const program = hook("PreToolUse", "npx @acme/check");
  table([
    ["becomes another package", ...becoming(guard, "npm:other@1"), BLOCKS, "now comes from `other`"],
    ["comes from a repository", ...becoming(notice, "github:a/b#v1"), BLOCKS, "`github:a/b`"],
    ["is overridden", ...becoming(guard, "1.0.0", { pnpm: { overrides: { "@acme/check@1": "link:x" } } }), BLOCKS],
    ["is a program that becomes another", ...becoming(program, "file:x"), BLOCKS],
    [
      "comes from an address with a token",
      ...becoming(guard, "https://a:b@c.example/d/e.tgz"),
      BLOCKS,
      "from `c.example`,",
    ],
    [
      "has a new tarball",
      ...edit(guard, declaring("https://a.example/a-1.0.0.tgz"), declaring("https://a.example/a-1.0.1.tgz")),
      [],
    ],
    [
      "stays, while its file gains a BOM",
      ...edit(guard, declaring("1"), { "package.json": `\uFEFF${declaring("1")["package.json"]}` }),
      [],
    ],
    [
      "stays, while Node's types go",
      ...edit(guard, declaring("1", { dependencies: { "@types/node": "1" } }), declaring("1")),
      [],
    ],
    ["leaves a guard that fetches it", ...becoming(hook("PreToolUse", "npx -y @acme/check@1.0.0"), undefined), []],
    ["has a new version", ...becoming(guard, "^2.0.0"), []],
    ["has a new commit", ...edit(guard, declaring("github:a/b#v1"), declaring("github:a/b#v2")), []],
    ["stays, while another is replaced", ...becoming(guard, "1.0.0", { dependencies: { a: "npm:b" } }), []],
    ["leaves a guard", ...becoming(guard, undefined), BLOCKS, "still needs it"],
    ["leaves another hook", ...becoming(notice, undefined), []],
    [
      "moves to a nearer package.json",
      ...edit(guard, declaring("1"), { ...declaring(undefined), "hooks/package.json": declaring("1")["package.json"] }),
      [],
    ],
    ["is committed", ...edit(guard, {}, { "hooks/node_modules/@acme/check/shell.js": "" }), BLOCKS, "from there"],
    [
      "is committed as a program",
      ...edit(hook("PreToolUse", "npx check"), {}, { "node_modules/.bin/check": "" }),
      BLOCKS,
    ],
    ["is committed where Node does not look", ...edit(guard, {}, { "app/node_modules/@acme/check/shell.js": "" }), []],
    [
      "is replaced in a folder of examples",
      ...becoming(project({ hooks: { Stop: [group("npx @acme/check")] } }, "examples/a/"), "npm:other"),
      "review medium script",
    ],
  ]);
});

describe("a package that turns to ES modules", () => {
  const turning = (files) => edit(files, declaring("1"), declaring("1", { type: "module" }));
  table([
    ["breaks a guard that uses require", ...turning(guard), BLOCKS, "`.cjs`"],
    ["leaves one that imports", ...turning({ ...guard, "hooks/g.js": 'import "fs";\nprocess.exit(2);' }), []],
    ["leaves one with its own package.json", ...turning({ ...guard, "hooks/package.json": "{}" }), []],
    ["leaves one that Bun runs", ...turning({ ...guard, ...hook("PreToolUse", `bun ${SCRIPT}`) }), []],
  ]);
});

describe("a file that sets a program up", () => {
  const editing = (files, path) => edit(files, { [path]: "a: 1" }, { [path]: "a: 2" });
  const composing = (services) =>
    edit(
      hook("PreToolUse", "docker compose run check lint -f json"),
      { "compose.yml": "services:\n  check: { image: a }\n  db: { image: b }" },
      { "compose.yml": `services:\n${services}` },
    );
  const server = (command, ...args) => servers({ db: { command, args } });
  table([
    ["a guard's container", ...editing(hook("PreToolUse", "docker compose run --rm check"), "compose.yaml"), BLOCKS],
    [
      "a server's",
      ...editing(server("docker", "compose", "-f", "a.yml", "run", "db"), "a.yml"),
      "review medium script",
    ],
    [
      "a container that only runs already",
      ...editing(hook("Stop", "docker compose exec a npm run b"), "compose.yaml"),
      [],
    ],
    ["another service", ...composing("  check: { image: a }\n  db: { image: c }"), []],
    ["a comment", ...composing("  # Ours\n  check:\n    image: a\n  db: { image: b }"), []],
    ["the guard's service", ...composing("  check: { image: c }\n  db: { image: b }"), BLOCKS],
    ["another Compose file", ...editing(hook("Stop", "docker compose up"), "app/compose.yaml"), []],
    ["a server's options", ...editing(server("npx", "db", "--config=db.yml"), "db.yml"), "review medium script"],
    ["a server's data", ...editing(server("npx", "db", "notes.yml"), "notes.yml"), []],
  ]);
});

describe("a document that a guard reads", () => {
  const editing = (path) =>
    edit(hook("PreToolUse", `grep -qFf ${path} && exit 2`), { [path]: "a\nb" }, { [path]: "a" });
  table([
    ["is named like a list", ...editing("docs/blocked-commands.md"), BLOCKS],
    ["is not", ...editing("CHANGELOG.md"), []],
  ]);
});
