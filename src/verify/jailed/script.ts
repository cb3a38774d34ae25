import type { Decision } from "../../claude/decision";
import type { CallResult, Session } from "../session";
import { guardAnswerOf, type HookResponse } from "./guards";
import { absolute } from "./workspace";

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: Content;
}
export type Content = string | Block[];

export interface ModelRequest {
  model?: string;
  stream?: boolean;
  messages: { content: Content }[];
  tools?: unknown[];
}

interface ToolUse {
  type: "tool_use";
  id: string;
  name: string;
  input: object;
}
export type Reply = ToolUse | { type: "text"; text: string };

/** The conversation that holds this word is the principal's. */
const CUE = "MAKE-THE-RECORDED-CALLS";

/** The id of the call by which the main conversation starts the principal. */
export const HANDOVER = "toolu_handover";

/** Input that a tool insists on and no rule reads. */
const REQUIRED_INPUT: Record<string, object> = {
  Agent: { description: "task", prompt: "task", run_in_background: false },
  Edit: { old_string: "", new_string: "text" },
  WebFetch: { prompt: "read" },
  WebSearch: { query: "query" },
  Write: { content: "text" },
};

/** What the text of a failed call shows. A call that was let through may still fail when it runs. */
const FAILURES: [Decision, RegExp][] = [
  ["classifier", /Auto mode is unavailable/],
  ["absent", /No such tool available|Agent type '.*' not found|spawned with zero tools|Unknown skill/],
  ["ask", /haven't granted it yet/],
  ["allow", /^(Exit code|File does not exist|Unable to verify if domain|EACCES|EISDIR|ENOTDIR|EROFS)/],
  [
    "deny",
    /(has been|was) denied|denied (access|by your permission)|deny rule|blocked by permission|setting blocks|hook error/,
  ],
];

export const blocksOf = (content: Content = []): Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

const idOf = (index: number): string => `toolu_call_${index}`;

function resultOf(block: Block): CallResult {
  if (!block.is_error) return { decision: "allow" };
  const text = blocksOf(block.content)
    .map((each) => each.text)
    .join(" ");
  const [decision] = FAILURES.find(([, pattern]) => pattern.test(text)) ?? [];
  return decision ? { decision } : { decision: "error", detail: text.slice(0, 200) };
}

/** Stands in for the model: has the principal make each call in turn, and notes what comes of it. */
export class Script {
  /** Ids of the calls that were put to a person. */
  readonly prompted = new Set<string>();
  /** The hooks that ran for each call, by its id. */
  readonly hooks = new Map<string, HookResponse[]>();
  private readonly results = new Map<string, Block>();
  private made = 0;
  private handover?: ToolUse;

  constructor(private readonly session: Pick<Session, "principal" | "calls" | "background" | "isStartedByModel">) {}

  /** What the person says first. `commands` are the skills that a person may start. Only the model starts the rest. */
  opening(commands: readonly string[]): string {
    const [kind, name = ""] = this.session.principal.split(/:(.*)/s);
    if (kind === "main") return CUE;
    if (kind === "skill" && name.startsWith("/")) return `${name} ${CUE}`;
    if (kind === "skill" && commands.includes(name) && !this.session.isStartedByModel) return `/${name} ${CUE}`;
    const run_in_background = this.session.background ?? false;
    const use =
      kind === "skill"
        ? { name: "Skill", input: { skill: name, args: CUE } }
        : { name: "Agent", input: { description: "task", prompt: CUE, subagent_type: name, run_in_background } };
    this.handover = { type: "tool_use", id: HANDOVER, ...use };
    return "Hand over.";
  }

  reply({ messages, tools }: ModelRequest): Reply {
    const blocks = messages.flatMap(({ content }) => blocksOf(content));
    for (const block of blocks) if (block.tool_use_id) this.results.set(block.tool_use_id, block);
    const isPrincipal = blocks.some(({ text }) => text?.includes(CUE));
    return (tools && (isPrincipal ? this.nextCall() : this.takeHandover())) ?? { type: "text", text: "Done." };
  }

  /** One for each call that got an answer, in order. If none did, they all share the reason: by default `silence`. */
  outcomes(silence: string): CallResult[] {
    const answered = this.session.calls.flatMap((_, index) => this.outcome(idOf(index)) ?? []);
    if (answered.length > 0) return answered;
    const handover = this.results.get(HANDOVER);
    return this.session.calls.map(() =>
      handover?.is_error ? resultOf(handover) : { decision: "error", detail: silence },
    );
  }

  private outcome(id: string): CallResult | undefined {
    const block = this.results.get(id);
    const guarded = guardAnswerOf(this.hooks.get(id) ?? []);
    if (this.prompted.has(id)) return { ...guarded, decision: "ask" };
    const result = block && resultOf(block);
    // A guard words its refusal as it likes.
    const isRefused = block?.is_error && result?.decision === "error" && guarded.guard === "refused";
    return isRefused ? { ...guarded, decision: "deny" } : result && { ...guarded, ...result };
  }

  private nextCall(): ToolUse | undefined {
    const call = this.session.calls[this.made];
    if (!call) return undefined;
    const input = { ...REQUIRED_INPUT[call.tool], ...call.input };
    for (const field of ["file_path", "path"])
      if (typeof input[field] === "string") input[field] = absolute(input[field]);
    return { type: "tool_use", id: idOf(this.made++), name: call.tool, input };
  }

  private takeHandover(): ToolUse | undefined {
    const { handover } = this;
    this.handover = undefined;
    return handover;
  }
}
