import { spawnSync } from "node:child_process";
import { Failure } from "../base/failure";
import { say } from "../base/prose";

function run(args: string[], input?: Buffer | string): { isDone: boolean; stdout: Buffer; stderr: Buffer } {
  const { status, stdout, stderr, error } = spawnSync("git", args, { input, maxBuffer: Infinity });
  if (error && !stdout) throw new Failure(say`Could not run git (${error.message}). Install it, or add it to PATH.`);
  return { isDone: status === 0, stdout, stderr };
}

/** What git prints. A failure quotes git, whose own message names the cause best. */
export function git(args: string[], input?: Buffer | string): Buffer {
  const { isDone, stdout, stderr } = run(args, input);
  if (isDone) return stdout;
  const cause = say`Git says: ${stderr.toString().trim()}`;
  if (tryGit("rev-parse", "--git-dir") === undefined)
    throw new Failure(say`Run this inside a git repository. ${cause}`);
  throw new Failure(say`${`git ${args.join(" ")}`} failed. ${cause}`);
}

/** Git's answer, or `undefined` where it says no by its exit status. */
export function tryGit(...args: string[]): string | undefined {
  const { isDone, stdout } = run(args);
  return isDone ? stdout.toString().trim() : undefined;
}
