// What a guard answered, from Claude Code's own report of the hook.
import { jsonIn, recordOf, stringOf } from "../../base/json";
import { type CallResult, GUARD_ANSWERS, type GuardAnswer } from "../session";

export interface HookResponse {
  hook_event?: string;
  exit_code?: number;
  outcome?: string;
  stdout?: string;
  stderr?: string;
}

const ANSWERS = new Map<string, GuardAnswer>(
  Object.entries({
    deny: "refused",
    block: "refused",
    ask: "asked",
    allow: "approved",
    approve: "approved",
  } as const),
);

function answerOf({ exit_code, outcome, stdout = "", stderr = "" }: HookResponse): Omit<CallResult, "decision"> {
  if (exit_code === 2) return { guard: "refused" };
  const output = recordOf(jsonIn(stdout));
  const specific = recordOf(output.hookSpecificOutput);
  // An answer in the wrong place counts too, so that it shows when Claude Code ignores it.
  const words = [specific.permissionDecision, recordOf(specific.decision).behavior, output.permissionDecision];
  const answer = ANSWERS.get(stringOf(words.find(Boolean) ?? output.decision));
  if (answer === "refused" || outcome === "success") return { guard: answer ?? "passed" };
  return { guard: "failed", detail: `exit status ${exit_code ?? "unknown"}: ${stderr.trim().slice(0, 200)}` };
}

/** The strongest answer of the hooks that decide on a call. */
export function guardAnswerOf(responses: readonly HookResponse[]): Omit<CallResult, "decision"> {
  const answers = responses
    .filter(({ hook_event }) => hook_event === "PreToolUse" || hook_event === "PermissionRequest")
    .map(answerOf);
  return GUARD_ANSWERS.map((word) => answers.find(({ guard }) => guard === word)).find(Boolean) ?? {};
}
