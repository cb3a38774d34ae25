// Fetches one release of Claude Code from npm. None of its code runs outside the jail.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Failure } from "../base/failure";
import { type Prose, say } from "../base/prose";

const PACKAGE = `@anthropic-ai/claude-code-linux-${process.arch}`;

/** It runs in `folder`, so that a repository's `.npmrc` cannot choose the registry. */
function npm(folder: string, ...args: string[]): string {
  const options = { cwd: folder, encoding: "utf8" } as const;
  const { status, stdout, stderr, error } = spawnSync("npm", [...args, "--prefix", folder], options);
  if (status === 0) return stdout.trim();
  const cause = error?.message ?? stderr.split("\n", 2).join(" ");
  throw new Failure(
    say`${`npm ${args.join(" ")}`} failed: ${cause}. Name a release that npm has, or an executable with ${"--claude PATH"}.`,
  );
}

export function checkRelease(release: string): void {
  if (!/^(latest|\d+\.\d+\.\d+)$/.test(release))
    throw new Failure(say`${"--release"} must be ${"latest"} or a version such as ${"2.1.358"}, not ${release}.`);
}

/** The path of its executable. Each release is fetched once. */
export function install(release: string, progress: (words: Prose) => void): string {
  checkRelease(release);
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "claude-permdiff");
  mkdirSync(cache, { recursive: true });
  const version = release === "latest" ? npm(cache, "view", `${PACKAGE}@latest`, "version") : release;
  const claude = join(cache, `claude-${version}`);
  if (existsSync(claude)) return claude;

  progress(say`Installing Claude Code ${version} from npm into ${cache}.`);
  const scratch = mkdtempSync(join(cache, "install-"));
  try {
    npm(scratch, "install", "--ignore-scripts", "--no-audit", `${PACKAGE}@${version}`);
    // Only a whole download gets the name, so an interrupted one is never taken for it.
    renameSync(join(scratch, "node_modules", PACKAGE, "claude"), claude);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return claude;
}
