// Which scripts of package.json a command of npm, pnpm, yarn or bun starts.
import type { Operation } from "../actions";
import { type TaskCall, valuesAfter } from "./task-call";

const INSTALL_SCRIPTS = ["install", "prepublish", "prepare"];

/** The scripts behind a package manager's own commands. Each brings its `pre` and `post` script. */
function lifecycleOf(manager: string, command: string | undefined, args: string[]): string[] {
  if (/^(test|t|tst)$/.test(command ?? "")) return manager === "bun" ? [] : ["test"];
  if (/^(start|stop)$/.test(command ?? "")) return [command ?? ""];
  // Without a script of that name, npm restarts by stopping and starting.
  if (command === "restart") return ["restart", "stop", "start"];
  if (manager === "npm" && /^(c?it|install-(ci-)?test)$/.test(command ?? "")) return [...INSTALL_SCRIPTS, "test"];
  if (args.some((arg) => /^--(ignore-scripts|package-lock-only|lockfile-only)$/.test(arg))) return [];
  if (command === "version" && args.length > 1) return ["version"];
  if (command === "publish" || command === "pack") return ["prepublishOnly", "pack", "prepare", command];
  if (command === "rebuild" || command === "rb") return ["install"];
  const installs = command === undefined ? manager === "yarn" : /^(install|i|ci|clean-install)$/.test(command);
  return installs ? INSTALL_SCRIPTS : [];
}

export function packageScripts(call: TaskCall): Operation[] {
  const { runner, subcommand, args, operands, named, rest, context } = call;
  if (runner === "yarn" && operands[0] === "workspace") {
    const [filter = "", name = ""] = args.slice(args.indexOf("workspace") + 1).filter((arg) => arg !== "run");
    return [call.inWorkspaces(name, [filter])];
  }
  if (runner === "yarn" && operands[0] === "workspaces")
    return valuesAfter(args, /^run$/).map((name) => call.inWorkspaces(name));
  const filters = valuesAfter(args, runner === "pnpm" ? /^(--filter|-F)$/ : /^(-w|--workspace|--filter)$/);
  const isRecursive = filters.length > 0 || args.some((arg) => /^(-r|--recursive|--workspaces|-ws)$/.test(arg));
  const own = subcommand === "run" ? [] : lifecycleOf(runner, subcommand ?? operands[0], args);
  const installsAll = own === INSTALL_SCRIPTS && !isRecursive && operands.length === 0 && !args.includes("-g");
  if (installsAll) {
    const listing = runner === "pnpm" ? "pnpm workspace" : "package";
    const atRoot = runner === "pnpm" ? INSTALL_SCRIPTS.map((name) => call.task("package", name, [], [])) : [];
    return [
      ...atRoot,
      ...INSTALL_SCRIPTS.map((name) => ({ ...call.task(listing, name, [], []), withWorkspaces: true })),
    ];
  }
  const server: Operation = { type: "script", paths: ["server.js"], context, otherwise: [] };
  const ownTask = (name: string): Operation => call.task("package", name, [], name === "start" ? [server] : []);
  if (own.length > 0) return own.map((name) => (isRecursive ? call.inWorkspaces(name, filters) : ownTask(name)));
  const [first] = named;
  if (!first) return [];
  if (isRecursive) return [call.inWorkspaces(first.text, filters)];
  const isFile = runner === "bun" && /[./]/.test(first.text);
  const command: Operation = { type: "command", words: [...(isFile ? ["node"] : []), first.text, ...rest], context };
  return [isFile ? command : call.task("package", first.text, rest, first.fallsBack ? [command] : undefined)];
}
