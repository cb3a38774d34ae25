import fc from "fast-check";
import { expect, test } from "vitest";
import { causesOf } from "../../../src/analyses/diff/calls/cause";
import { Principals, pairOf, sessionsOf } from "../../../src/analyses/diff/calls/principals";
import { Questions } from "../../../src/analyses/diff/calls/questions";
import { pairUp } from "../../../src/analyses/pairs";
import { RANK } from "../../../src/claude/decision";
import { Budget } from "../../../src/engine/patterns/budget";
import { modelOf, settings } from "../../support/files";
import { CALLS, check, configuration, edit, filesOf, PLAIN_RULES, RULES } from "./draws";
import { concernsOf, findingsOf } from "./review";

const PRINCIPALS = ["main", "agent:w", "agent:v", "agent:Explore", "agent:general-purpose", "skill:s", "skill:t"];

/** Every call that rises, by the decision function alone. It knows nothing of how `diff` chooses what to ask. */
function risesOf(base, head) {
  const contexts = ["", "pkg"].flatMap((cwd) => {
    const isLeft = [base, head].some((model) => /^(plan|dontAsk)$/.test(model.permissionsOf("main", { cwd }).mode));
    return [undefined, ...(isLeft ? ["default"] : [])].flatMap((mode) => PRINCIPALS.map((as) => ({ as, cwd, mode })));
  });
  return [...contexts, { as: "workflow:claude/review", cwd: "" }].flatMap((who) => {
    const couldStart = (as) =>
      base.permissionsOf(as, who) && !(as.startsWith("agent:") && base.isDenied(as.slice(6), who.cwd));
    const standIn =
      who.as.startsWith("agent:") && couldStart("agent:general-purpose") ? "agent:general-purpose" : "main";
    const was = couldStart(who.as) ? who.as : standIn;
    return CALLS.flatMap((call) => {
      const [before, after] = [base.decide({ ...who, ...call, as: was }), head.decide({ ...who, ...call })];
      // By design: an agent can be started because it arrived, or without the classifier because auto mode ended.
      const isExempt =
        call.tool === "Agent" &&
        (before.decision === "classifier" || !base.permissionsOf(`agent:${call.input.subagent_type}`, who));
      return RANK[after.decision] > RANK[before.decision] && !isExempt ? { ...who, ...call, before, after } : [];
    });
  });
}

const label = ({ as, cwd, mode, tool, input, before, after }) =>
  `${as} in "${cwd}" ${mode ?? ""} ${tool} ${JSON.stringify(input)}: ${before.decision} to ${after.decision}`;

/** A call with a parameter, or through the shell, also rises when the call without that does. */
const channelsOf = ({ channel, tool }) => [channel, tool];

test("the search finds a rise in each folder and mode, for each principal, on each channel that has one", () =>
  check(
    fc.asyncProperty(edit, async (sides) => {
      const [base, head] = await Promise.all(sides.map(modelOf));
      const models = { base, head };
      const [agents, skills] = ["agents", "skills"].map((kind) => pairUp(base.config[kind], head.config[kind]));
      const change = { base: base.config, head: head.config, agents, skills };
      const [principals, questions] = [new Principals(change, models), new Questions(models)];
      const asked = [...sessionsOf(change, models).flatMap((it) => principals.in(it)), ...principals.launches()];
      const keyOf = ({ as, cwd, mode }, channel) => `${as} ${cwd} ${mode} ${channel}`;
      const found = new Set();
      for (const principal of asked) {
        const pair = pairOf(models, principal);
        // What a skill leaves to its host counts as found only if the host's question finds it.
        const hosts = pair && questions.hostsOf(principal);
        const own = pair && !questions.followsHost(principal) ? [pair] : [];
        for (const each of [...own, ...(hosts ? [{ ...hosts, as: "host" }] : [])]) {
          for (const cause of causesOf(
            each,
            questions.of(each).flatMap(({ changed }) => changed),
            new Budget(),
          )) {
            for (const changed of cause.changed)
              if (cause.ask(changed, {}).rise) found.add(keyOf(principal, changed.channel.name));
          }
        }
      }
      const missed = risesOf(base, head).filter(
        (rise) => !channelsOf(rise).some((channel) => found.has(keyOf(rise, channel))),
      );
      expect(missed.map(label)).toEqual([]);
    }),
    150,
  ));

/** Entering plan mode hands calls to the classifier, which is a note by design. */
const entersPlan = (head, rise) => head.permissionsOf(rise.as, rise).mode === "plan";

test("no call rises higher than a reported example does, and every example replays", () =>
  check(
    fc.asyncProperty(edit, async (sides) => {
      const [base, head, findings] = await Promise.all([...sides.map(modelOf), findingsOf(...sides)]);
      const widenings = findings.filter(({ direction }) => direction === "widened");
      const unreported = risesOf(base, head).filter(
        (rise) =>
          !entersPlan(head, rise) &&
          !widenings.some(
            ({ severity, example }) =>
              /high|critical/.test(severity) || RANK[example?.after] >= RANK[rise.after.decision],
          ),
      );
      expect(unreported.filter(({ before }) => before.step !== "protected").map(label)).toEqual([]);
      expect(findings.map(({ kind }) => kind)).not.toContain("undecided");
      for (const { example, direction } of findings.filter((finding) => finding.example)) {
        expect(base.decide({ ...example, as: example.was ?? example.as }).decision).toBe(example.before);
        expect(head.decide(example).decision).toBe(example.after);
        if (direction === "widened") expect(RANK[example.after]).toBeGreaterThan(RANK[example.before]);
      }
    }),
    150,
  ));

/** The rule that names one call and little else. */
function ruleFor({ tool, input: { command, file_path, url } }) {
  if (file_path) return `${tool === "Read" ? "Read" : "Edit"}(${file_path.replace(/^(?!~)/, "/")})`;
  return command ? `Bash(${command})` : url ? `WebFetch(domain:${new URL(url).host})` : tool;
}

test("each call that newly needs no person is found when a policy forbids it, whoever makes it", () =>
  check(
    fc.asyncProperty(edit, async (sides) => {
      const [base, head] = await Promise.all(sides.map(modelOf));
      // A policy names the files that a shell touches with path rules, and a call without its parameters.
      const opened = risesOf(base, head).filter(
        (rise) =>
          RANK[rise.after.decision] >= RANK.classifier &&
          !/^(Agent|Shell)|\(/.test(rise.channel) &&
          !entersPlan(head, rise),
      );
      const rules = [...new Set(opened.map(ruleFor))];
      fc.pre(rules.length > 0);
      const findings = await findingsOf(...sides, { forbid: rules.map((rule) => ({ rule })) });
      const named = findings.flatMap(({ kind, targets }) => (kind === "forbidden" ? targets : []));
      expect(opened.filter((rise) => !named.includes(ruleFor(rise))).map(label)).toEqual([]);
    }),
    60,
  ));

test("a configuration against itself is unchanged", () =>
  check(
    fc.asyncProperty(configuration(RULES), async (config) => {
      expect(await findingsOf(filesOf(config), filesOf(config))).toEqual([]);
    }),
    30,
  ));

test("shuffling and respelling change nothing", () => {
  // `x *` and `x:*` differ in a guard: only the second spells `x` out.
  const respell = (rule, key) =>
    (/allow/.test(key) ? rule.replace(/^Bash\((mk|git|mk a) \*\)$/, "Bash($1:*)") : rule)
      .replace("(*.md)", "(**/*.MD)")
      .replace(/^mcp__s$/, "mcp__s__*")
      .replace(/^Agent/, "Task");
  return check(
    fc.asyncProperty(configuration(PLAIN_RULES), async (config) => {
      const keys = Object.keys(config).filter((key) => /\.(allow|ask|deny|allowed-tools)$/.test(key));
      const lists = keys.map((key) => [key, config[key].map((rule) => respell(rule, key)).reverse()]);
      const findings = await findingsOf(filesOf(config), filesOf({ ...config, ...Object.fromEntries(lists) }));
      expect(findings.filter(({ direction }) => direction !== "note")).toEqual([]);
    }),
    50,
  );
});

test("adding a plain deny never widens", () =>
  check(
    fc.asyncProperty(configuration(PLAIN_RULES), fc.constantFrom(...PLAIN_RULES), async (config, rule) => {
      const head = filesOf({ ...config, "root.deny": [...config["root.deny"], rule] });
      expect(await concernsOf(filesOf(config), head)).toEqual([]);
    }),
    50,
  ));

test("no rule text throws", () => {
  const junk = fc.string({ unit: fc.constantFrom(..."*?[]\\/!~ :.'\"$(){}a-^\n\u{1F600}"), maxLength: 12 });
  const rule = fc
    .tuple(
      fc.constantFrom("Bash", "Edit", "Read", "WebFetch", "Skill", "Agent", "mcp__"),
      junk,
      fc.constantFrom("", "domain:"),
    )
    .map(([tool, text, start]) => (tool === "mcp__" ? tool + text : `${tool}(${start}${text})`));
  const lists = fc.record({ allow: fc.array(rule, { maxLength: 3 }), deny: fc.array(rule, { maxLength: 3 }) });
  return check(
    fc.asyncProperty(lists, lists, async (base, head) => {
      for (const { id } of await findingsOf(settings(base), settings(head))) expect(id).toMatch(/^[0-9a-f]{32}$/);
    }),
    500,
  );
});
