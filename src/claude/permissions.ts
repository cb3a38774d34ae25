import { remember } from "../base/collections";
import type { Declared } from "../config/document";
import { isDisabled, skillNamed } from "../config/project";
import { squeeze } from "../engine/patterns/command";
import { EVERYTHING, literal, matches } from "../engine/patterns/pattern";
import type { Mode } from "../facts/modes";
import { BUILT_IN_AGENTS, canWrite, TOOLS } from "../facts/tools";
import { CHANNELS, type Channel, channelNamed, comparable, subjectOf } from "./channels";
import { type Decision, heightOf, RANK, type Ruling, type ToolCall } from "./decision";
import { type Step, sharedStepsOf } from "./order";
import { absolutePath, type Places } from "./places";
import { type Clause, type Clauses, followLinks, type RuleList, WHOLE_TOOL } from "./rule-list";
import type { ListName } from "./rules";
import type { Session } from "./session";
import { decideCommand } from "./shell/decide";
import type { ToolLimits } from "./tool-limits";

/** What one principal brings to a session. */
export interface Actor {
  mode?: Declared<Mode>;
  limits: ToolLimits;
  /** A skill's rules. */
  allow?: RuleList;
  deny?: RuleList;
}

export interface Match {
  ruling: Ruling;
  clause: Clause;
  /** Its step's place in the order. */
  index: number;
}

export const ABSENT: Ruling = { decision: "absent", step: "tools" };

const lower = (a: Ruling, b: Ruling): Ruling => (RANK[b.decision] < RANK[a.decision] ? b : a);

/** The decisions for one principal. */
export class Permissions {
  readonly mode: Mode;
  readonly places: Places;
  /** Auto mode's classifier answers in place of a person. It also does while the main thread plans. */
  readonly hasClassifier: boolean;
  readonly lists: Record<ListName, RuleList[]>;
  private readonly orders = new Map<string, Step[]>();

  constructor(
    readonly session: Session,
    readonly actor: Actor,
  ) {
    this.mode = actor.mode?.value ?? "default";
    this.places = session.places;
    const isAutoDisabled = isDisabled("auto", session.sources);
    this.hasClassifier = this.mode === "auto" || (this.mode === "plan" && !actor.limits.subagent && !isAutoDisabled);
    this.lists = {
      allow: [this.hasClassifier ? session.allowInAutoMode() : session.allow(), actor.allow ?? []].flat(),
      ask: session.ask(),
      deny: [session.deny(), actor.deny ?? []].flat(),
    };
  }

  steps(channel: Channel): Step[] {
    return remember(this.orders, channel.name, () => sharedStepsOf(channel, this));
  }

  /** Whether a skill's own rules say anything on the channel. */
  hasOwnRules({ tool, ruleTool, subject }: Channel): boolean {
    const scopes = subject === "path" ? ["Read", "Edit"] : [ruleTool];
    const speaks = (list: RuleList | undefined): boolean =>
      list !== undefined &&
      [list.whole(tool), ...scopes.map((scope) => list.scoped(scope))].some((set) => set.items.length);
    return speaks(this.actor.allow) || speaks(this.actor.deny);
  }

  /** Whether the channel's tool exists here at all. */
  has(channel: Channel): boolean {
    const takesAll = (set: Clauses): boolean => [EVERYTHING, WHOLE_TOOL].some(({ key }) => set.withKey(key));
    return !this.steps(channel).some(({ decision, sets }) => decision === "absent" && sets.some(takesAll));
  }

  /** `dontAsk` refuses whatever would have asked. */
  settle(decision: Decision): Decision {
    return decision === "ask" && this.mode === "dontAsk" ? "deny" : decision;
  }

  /** The first step that holds `subject`, before the shell, links and `dontAsk` have their say. */
  match(channelName: string, subject: string): Match {
    const channel = channelNamed(channelName);
    const text = comparable(channel, subject);
    const squeezed = channel.subject === "command" ? squeeze(text) : text;
    // An exact rule approves commands that a wildcard cannot, and a bare tool name more still.
    const strongest = channel.subject === "command" ? [WHOLE_TOOL.key, literal(text).key] : [];
    for (const [index, { name, decision, sets }] of this.steps(channel).entries()) {
      let clause: Clause | undefined;
      for (const key of strongest) for (const set of sets) clause ??= set.withKey(key);
      for (const set of sets) clause ??= set.find(squeezed, ({ pattern }) => !pattern.isLiteral || squeezed === text);
      if (!clause) continue;
      const source = clause.source ?? (name === "mode" ? this.actor.mode : undefined);
      return { ruling: { decision, step: name, source }, clause, index };
    }
    throw new Error(`The order for ${channelName} has no last step`);
  }

  ruling(channelName: string, subject: string): Ruling {
    const own = this.match(channelName, subject).ruling;
    if (channelNamed(channelName).subject !== "path") return own;
    const target = followLinks(subject, this.session.context.links);
    return target === subject ? own : lower(own, this.match(channelName, target).ruling);
  }

  resolvePath(path: string, from: string = this.places.cwd): string {
    return absolutePath(path, from);
  }

  isInWorkingDirectory(path: string): boolean {
    const target = followLinks(path, this.session.context.links);
    return this.session.workingDirectories().find(target.toLowerCase()) !== undefined;
  }

  decide(call: ToolCall): Ruling {
    const bySubject = this.subjectRuling(call);
    const ruling = lower(this.parameterRuling(call) ?? bySubject, bySubject);
    const decision = this.settle(ruling.decision);
    return decision === ruling.decision ? ruling : { decision, step: "refused", source: this.actor.mode };
  }

  private subjectRuling(call: ToolCall): Ruling {
    const { tool } = call;
    const subject = subjectOf(call, this.places.cwd);
    const { project } = this.session;
    if (!TOOLS.has(tool) && channelNamed(tool).family !== "mcp") return ABSENT;
    if (tool === "Agent" && !project.agents.has(subject) && !BUILT_IN_AGENTS.has(subject)) return ABSENT;
    if (tool === "Skill" && !skillNamed(project, subject)?.modelMayInvoke) return ABSENT;
    const ruling = this.ruling(tool, subject);
    if (tool === "Bash") return ruling.decision === "absent" ? ruling : decideCommand(subject, this);
    // Monitor follows Bash's rules wherever it has none of its own.
    const followsBash = tool === "Monitor" && ruling.step === "prompt";
    return followsBash && this.ruling("Bash", subject).decision !== "absent" ? decideCommand(subject, this) : ruling;
  }

  /** What the rules on the call's other fields say, if any matches. */
  parameterRuling({ tool, input }: ToolCall): Ruling | undefined {
    for (const step of ["deny", "ask"] as const) {
      const rule = this.lists[step]
        .flatMap((list) => list.parameters(tool))
        .find(({ name, pattern }) => input[name] !== undefined && matches(pattern, String(input[name])));
      if (rule) return { decision: step, step, source: rule.source };
    }
    return undefined;
  }
}

/** The built-in tools that a principal has, of those that can do anything. */
export function toolsOf(permissions: Permissions): string[] {
  return CHANNELS.filter((channel) => TOOLS.has(channel.name) && permissions.has(channel)).map(({ name }) => name);
}

/** The tools that keep a principal from being read-only. One that does not load has none. */
export const writingToolsOf = (permissions: Permissions | undefined): string[] =>
  (permissions ? toolsOf(permissions) : []).filter((tool) => canWrite(TOOLS.get(tool)?.power ?? "none"));

export const stepHeight = (permissions: Permissions, { decision, name }: Step): number =>
  heightOf(permissions.settle(decision), name);
