import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const scratchFolder = () => mkdtempSync(join(process.env.PERMDIFF_SCRATCH ?? tmpdir(), "repo-"));

// The stream is written as Latin-1, one character a byte, so that a file's content can be a Buffer.
const bytesOf = (text) => Buffer.from(text).toString("latin1");
const data = (text) => `data ${Buffer.byteLength(text)}\n${bytesOf(text)}\n`;

function entry([path, content]) {
  const quoted = `"${bytesOf(path).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  if (content.submodule) return `M 160000 ${content.submodule} ${quoted}\n`;
  const mode = content.symlink ? 120000 : content.executable ? 100755 : 100644;
  return `M ${mode} inline ${quoted}\n${data(content.symlink ?? content.executable ?? content)}`;
}

/** A real git repository, whose default branch is `main`. */
export class Repository {
  commits = 0;

  constructor(public folder = scratchFolder()) {
    this.git("init", "-q", "-b", "main");
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.folder, encoding: "utf8", maxBuffer: 1 << 30 }).trim();
  }

  /** Points `branch` at a new commit that holds exactly `files`, and returns its id. */
  commit(branch, files, ...parents) {
    const links = parents.map((parent, i) => `${i ? "merge" : "from"} ${this.git("rev-parse", parent)}\n`).join("");
    const header = `commit refs/heads/${bytesOf(branch)}\ncommitter t <t@example.com> ${++this.commits} +0000\n${data(branch)}`;
    const input = Buffer.from(`${header}${links}deleteall\n${Object.entries(files).map(entry).join("")}`, "latin1");
    execFileSync("git", ["fast-import", "--quiet", "--force"], { cwd: this.folder, input });
    return this.git("rev-parse", `refs/heads/${branch}`);
  }

  /** Runs the bundled command line here. */
  run(args, options = {}) {
    const cli = join(process.env.PERMDIFF_DIST, "cli.js");
    return spawnSync(process.execPath, [cli, ...args], {
      cwd: this.folder,
      encoding: "utf8",
      maxBuffer: 1 << 30,
      ...options,
    });
  }
}
