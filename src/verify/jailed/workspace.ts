import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { JAIL, type Session } from "../session";

/** Claude Code takes any program called `bash` for its shell. This one runs nothing. */
export const IDLE_SHELL = "/tmp/idle/bash";

export const absolute = (path: string): string =>
  resolve(JAIL.project, path.startsWith("~/") ? JAIL.home + path.slice(1) : path);

/** A repository with `files` in its index, and a user who has trusted it. */
export function createWorkspace({ files, cwd = "." }: Session): void {
  const user = { hasCompletedOnboarding: true, projects: { [JAIL.project]: { hasTrustDialogAccepted: true } } };
  const own: Session["files"] = { "~/.claude.json": JSON.stringify(user), [IDLE_SHELL]: { symlink: "/bin/true" } };
  mkdirSync(absolute(cwd), { recursive: true });
  for (const [path, content] of Object.entries({ ...files, ...own })) {
    const file = absolute(path);
    mkdirSync(dirname(file), { recursive: true });
    if (typeof content === "string") writeFileSync(file, content);
    else if ("symlink" in content) symlinkSync(content.symlink, file);
    else writeFileSync(file, content.base64, { encoding: "base64", mode: content.executable ? 0o755 : 0o644 });
  }
  for (const args of [["init"], ["add", "--all", "--force"]])
    execFileSync("git", args, { cwd: JAIL.project, stdio: "pipe" });
}
