// The jail's entry point. Reads a session, plays it to Claude Code, and prints each call's result.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { type CallResult, JAIL, type Session } from "../session";
import type { HookResponse } from "./guards";
import { blocksOf, type Content, HANDOVER, Script } from "./script";
import { type StandIn, startStandIn } from "./stand-in";
import { absolute, createWorkspace, IDLE_SHELL } from "./workspace";

interface Prompt {
  subtype: string;
  tool_use_id: string;
  input: object;
}

/** One line of Claude Code's output. */
interface Message extends HookResponse {
  type: string;
  subtype?: string;
  task_id?: string;
  request_id?: string;
  request?: Prompt;
  hook_id?: string;
  response?: { response?: { commands?: { name: string; aliases?: string[] }[] } };
  message?: { content: Content };
  result?: string;
}

const PATIENCE_MILLISECONDS = 150;

const HEADLESS =
  "--print --verbose --input-format stream-json --output-format stream-json --permission-prompt-tool stdio";

/** Settings that name a command, which Claude Code would run as it starts. */
const HELPERS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper"];

function start(session: Session, { origin, mcpServers }: StandIn): ChildProcessWithoutNullStreams {
  const { runs, args = [], cwd = "." } = session;
  const env = {
    ANTHROPIC_API_KEY: "unused",
    ANTHROPIC_BASE_URL: origin,
    HTTPS_PROXY: origin,
    NO_PROXY: "127.0.0.1",
    CLAUDE_CODE_USE_BEDROCK: "",
    CLAUDE_CODE_USE_FOUNDRY: "",
    CLAUDE_CODE_USE_VERTEX: "",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    CLAUDE_CODE_SHELL: runs === "everything" ? "/bin/bash" : IDLE_SHELL,
    CLAUDE_CODE_SHELL_PREFIX: runs ? "" : "/bin/true",
  };
  // The repository's settings could undo the variables, so settings that outrank them say it all again.
  const helpers = Object.fromEntries(HELPERS.map((key) => [key, ""]));
  const settings = { ...session.settings, ...helpers, ...(!runs && { disableAllHooks: true }), env };
  const flags = [
    ...HEADLESS.split(" "),
    ...(runs ? ["--include-hook-events"] : []),
    ...["--strict-mcp-config", "--mcp-config", JSON.stringify({ mcpServers }), "--settings", JSON.stringify(settings)],
  ];
  const own = { HOME: JAIL.home, PATH: JAIL.path, SHELL: "/bin/bash" };
  return spawn(JAIL.claude, [...flags, ...args], { cwd: absolute(cwd), env: { ...own, ...env } });
}

async function play(session: Session): Promise<CallResult[]> {
  createWorkspace(session);
  const script = new Script(session);
  const claude = start(session, await startStandIn(script, session.calls));
  let lastWords = "";
  claude.stderr.on("data", (chunk) => {
    lastWords += chunk;
  });
  // When it refuses to start it closes its input, and then no call has a result.
  claude.stdin.on("error", () => {});
  const tell = (message: object): boolean => claude.stdin.write(`${JSON.stringify(message)}\n`);
  const hooks: HookResponse[] = [];
  // An agent in the background outlasts the turn that started it.
  const tasks = new Set<unknown>();
  const [running, withdrawn] = [new Set<unknown>(), new Set<unknown>()];

  /** A prompt goes out while `PermissionRequest` hooks run, and is withdrawn if one of them answers first. */
  async function answer(request_id: unknown, { tool_use_id, input }: Prompt): Promise<void> {
    for (let isDue = !session.runs; !isDue; ) {
      const wasIdle = running.size === 0;
      await setTimeout(PATIENCE_MILLISECONDS);
      isDue = wasIdle && running.size === 0;
    }
    if (withdrawn.has(request_id)) return;
    script.prompted.add(tool_use_id);
    const response =
      tool_use_id === HANDOVER ? { behavior: "allow", updatedInput: input } : { behavior: "deny", message: "No." };
    tell({ type: "control_response", response: { subtype: "success", request_id, response } });
  }

  tell({ type: "control_request", request_id: "start", request: { subtype: "initialize" } });
  for await (const line of createInterface(claude.stdout)) {
    const message: Message = JSON.parse(line);
    const { type, subtype, request, request_id } = message;
    if (type === "control_response") {
      const commands = message.response?.response?.commands ?? [];
      const content = script.opening(commands.flatMap(({ name, aliases = [] }) => [name, ...aliases]));
      tell({ type: "user", message: { role: "user", content } });
    } else if (request?.subtype === "can_use_tool") answer(request_id, request);
    else if (type === "control_cancel_request") withdrawn.add(request_id);
    else if (subtype === "hook_started") running.add(message.hook_id);
    else if (subtype === "hook_response") {
      running.delete(message.hook_id);
      hooks.push(message);
    } else if (subtype === "task_started") tasks.add(message.task_id);
    else if (subtype === "task_notification") tasks.delete(message.task_id);
    else if (type === "user") {
      // A hook's report names no call, but comes before that call's result. A subagent's prompt ends its handover.
      const [{ tool_use_id = HANDOVER } = {}] = blocksOf(message.message?.content);
      script.hooks.set(tool_use_id, hooks.splice(0));
    } else if (type === "result" && tasks.size === 0) {
      lastWords += message.result ?? "";
      break;
    }
  }
  return script.outcomes(lastWords.trim().slice(-200));
}

// The jail ends with this process, and takes Claude Code with it.
json(process.stdin)
  .then((session) => play(session as Session))
  .then((results) => process.stdout.write(JSON.stringify(results), () => process.exit()));
