// Claude Code runs only here: no network but its own loopback, no inherited variable, and no lasting file.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import { type CallResult, JAIL, type Session } from "./session";

/** Debian reaches `awk` and other programs through /etc/alternatives. */
const READ_ONLY = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives"];
const THROW_AWAY = ["/data", "/etc", "/home", "/srv", "/tmp", "/var"];

const WALLS = [
  "--unshare-all --new-session --die-with-parent --clearenv --uid 1000 --gid 1000 --proc /proc --dev /dev".split(" "),
  ...THROW_AWAY.map((folder) => ["--tmpfs", folder]),
  ...READ_ONLY.map((folder) => ["--ro-bind-try", folder, folder]),
  ["--ro-bind", process.execPath, JAIL.node],
  ["--setenv", "PATH", JAIL.path],
].flat();

const GET_A_JAIL = say`It needs Linux and bubblewrap: ${"apt-get install bubblewrap"} or ${"dnf install bubblewrap"}. Ubuntu 24.04 also needs ${"sysctl kernel.apparmor_restrict_unprivileged_userns=0"}. On macOS or Windows, use a Linux virtual machine or WSL 2.`;

/** What the command printed. It rejects with the cause as text. */
function inJail(args: string[], input = ""): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env: { PATH: process.env.PATH }, timeout: LIMITS.sessionSeconds * 1000 };
    const { stdin } = execFile("bwrap", [...WALLS, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (error.code === "ENOENT") return reject("bwrap was not found");
      return reject(error.killed ? `no answer in ${LIMITS.sessionSeconds} seconds` : stderr.trim() || "it stopped");
    });
    // A jail that cannot start closes its input. Its exit status says why.
    stdin?.on("error", () => {}).end(input);
  });
}

export async function requireJail(): Promise<void> {
  await inJail([JAIL.node, "--version"]).catch((cause) => {
    throw new Failure(say`Claude Code is run only in a jail, and none could start: ${cause}. ${GET_A_JAIL}`);
  });
}

/** The release that an executable says it is. */
export async function releaseOf(claude: string): Promise<string> {
  const answer = await inJail(["--ro-bind", claude, JAIL.claude, JAIL.claude, "--version"]).catch(String);
  const release = /^(\d+\.\d+\.\d+)\S* \(Claude Code\)/.exec(answer)?.[1];
  if (release) return release;
  throw new Failure(say`${claude} is not Claude Code's own executable for Linux. Its ${"--version"} gave ${answer}.`);
}

/** One result for each call. Claude Code may stop early, as after ten calls that auto mode could not judge. */
export async function play(claude: string, session: Session): Promise<CallResult[]> {
  // The bundle puts the jail's entry point beside this code.
  const main = join(dirname(import.meta.url), "jailed.js");
  const args = ["--ro-bind", claude, JAIL.claude, "--ro-bind", main, JAIL.main, JAIL.node, JAIL.main];
  const results: CallResult[] = [];
  while (results.length < session.calls.length) {
    const calls = session.calls.slice(results.length);
    const failed = (cause: unknown): CallResult[] => calls.map(() => ({ decision: "error", detail: String(cause) }));
    const input = JSON.stringify({ ...session, calls });
    results.push(...(await inJail(args, input).then(JSON.parse).catch(failed)));
  }
  return results;
}

/** Maps `items`, with one in hand for each core. */
export async function inParallel<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const queue = items.entries();
  const results: R[] = [];
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  return results;
}
