import fc from "fast-check";
import { expect, test } from "vitest";
import { causesOf } from "../../../src/analyses/diff/calls/cause";
import { Principals, pairOf, sessionsOf } from "../../../src/analyses/diff/calls/principals";
import { Questions } from "../../../src/analyses/diff/calls/questions";
import { pairUp } from "../../../src/analyses/pairs";
import { distinctBy } from "../../../src/base/collections";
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
    const [former, current] = [base.permissionsOf(was, who), head.permissionsOf(who.as, who)];
    return (current ? CALLS : []).flatMap((call) => {
      const [before, after] = [former.decide(call), current.decide(call)];
      // By design: an agent can be started because it arrived, or without the classifier because auto mode ended.
      const isExempt =
        call.tool === "Agent" &&
        (before.decision === "classifier" || !base.permissionsOf(`agent:${call.input.subagent_type}`, who));
      // By design too: a relative guard leaves with its directory, where the call then asks.
      const hasLeft = (path = "") => former.isInWorkingDirectory(path) && !current.isInWorkingDirectory(path);
      if (after.decision === "ask" && hasLeft(/\/(data|tmp)\/.*/.exec(Object.values(call.input)[0])?.[0])) return [];
      return RANK[after.decision] > RANK[before.decision] && !isExempt ? { ...who, ...call, before, after } : [];
    });
  });
}

const label = ({ as, cwd, mode, tool, input, before, after }) =>
  `${as} in "${cwd}" ${mode ?? ""} ${tool} ${JSON.stringify(input)}: ${before.decision} to ${after.decision}`;

/** A call with a parameter, or through the shell, also rises when the call without that does. */
const channelsOf = ({ channel, tool }) => [channel, tool];

/** The search finds a rise on each channel that has one, for each principal, folder and mode. */
function expectSearchIsComplete(models, rises) {
  const [base, head] = [models.base.config, models.head.config];
  const change = { base, head, agents: pairUp(base.agents, head.agents), skills: pairUp(base.skills, head.skills) };
  const [principals, questions] = [new Principals(change, models), new Questions(models, new Budget())];
  const sessions = sessionsOf(change, models);
  const asked = [...sessions.flatMap((it) => principals.in(it)), ...principals.launches(sessions)];
  function isFound(rise) {
    const principal = asked.find(({ as, cwd, mode }) => as === rise.as && cwd === rise.cwd && mode === rise.mode);
    if (!principal) return false;
    // What a skill leaves to its host counts as found only if the host's question finds it.
    const hosts = questions.hostsOf(principal);
    const pairs = [
      questions.followsHost(principal) ? [] : pairOf(models, principal),
      hosts ? { ...hosts, as: "host" } : [],
    ];
    return pairs.flat().some((pair) => {
      const changed = questions.of(pair).flatMap((question) => question.changed);
      const onChannel = changed.filter(({ channel }) => channelsOf(rise).includes(channel.name));
      return causesOf(pair, onChannel, new Budget()).some((cause) =>
        cause.changed.some((it) => cause.ask(it, {}).rise),
      );
    });
  }
  const distinct = distinctBy(rises, ({ as, cwd, mode, channel }) => [as, cwd, mode, channel].join());
  expect(distinct.filter((rise) => !isFound(rise)).map(label)).toEqual([]);
}

/** The rule that names one call and little else. */
function ruleFor({ tool, input: { command, file_path, url } }) {
  if (file_path) return `${tool === "Read" ? "Read" : "Edit"}(${file_path.replace(/^(?!~)/, "/")})`;
  return command ? `Bash(${command})` : url ? `WebFetch(domain:${new URL(url).host})` : tool;
}

test("every rise is found, none is lost when repeats are folded, and every example replays", () =>
  check(
    fc.asyncProperty(edit, async (sides) => {
      const [base, head] = await Promise.all(sides.map(modelOf));
      const all = risesOf(base, head);
      expectSearchIsComplete({ base, head }, all);

      // Entering plan mode hands calls to the classifier, which is a note by design.
      const rises = all.filter(
        (rise) => head.permissionsOf(rise.as, rise).mode !== "plan" || rise.after.step === "allow",
      );
      // Each call that newly needs no person is forbidden, and so must be named. A policy cannot name every channel.
      const opened = rises.filter(
        ({ after, channel }) => RANK[after.decision] >= RANK.classifier && !/^(Agent|Shell)|\(/.test(channel),
      );
      const forbid = [...new Set(opened.map(ruleFor))].map((rule) => ({ rule }));
      const findings = await findingsOf(...sides, { forbid });
      const named = findings.flatMap(({ kind, targets }) => (kind === "forbidden" ? targets : []));
      expect(opened.filter((rise) => !named.includes(ruleFor(rise))).map(label)).toEqual([]);

      const widenings = findings.filter(({ direction }) => direction === "widened");
      const isReported = ({ after }) =>
        widenings.some(
          ({ severity, example }) => /high|critical/.test(severity) || RANK[example?.after] >= RANK[after.decision],
        );
      expect(rises.filter((rise) => !isReported(rise)).map(label)).toEqual([]);
      expect(findings.map(({ kind }) => kind)).not.toContain("undecided");
      for (const { example, direction } of findings.filter((finding) => finding.example)) {
        expect(base.decide({ ...example, as: example.was ?? example.as }).decision).toBe(example.before);
        expect(head.decide(example).decision).toBe(example.after);
        if (direction === "widened") expect(RANK[example.after]).toBeGreaterThan(RANK[example.before]);
      }
    }),
    50,
  ));

test("a configuration against itself is unchanged", () =>
  check(
    fc.asyncProperty(configuration(RULES), async (config) => {
      expect(await findingsOf(filesOf(config), filesOf(config))).toEqual([]);
    }),
    10,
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
    20,
  );
});

test("adding a plain deny never widens", () =>
  check(
    fc.asyncProperty(configuration(PLAIN_RULES), fc.constantFrom(...PLAIN_RULES), async (config, rule) => {
      const head = filesOf({ ...config, "root.deny": [...config["root.deny"], rule] });
      expect(await concernsOf(filesOf(config), head)).toEqual([]);
    }),
    20,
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
    200,
  );
});
