import fc from "fast-check";
import { expect, test } from "vitest";
import { RANK } from "../../../src/claude/decision";
import { agent, modelOf, settings, skill } from "../../support/files";
import { concernsOf, findingsOf } from "./review";

const check = (property, numRuns = 200) =>
  fc.assert(property, { seed: Number(process.env.SEED ?? 11), numRuns: numRuns * Number(process.env.TIMES ?? 1) });

const inside = (tool, specifiers) => specifiers.map((specifier) => `${tool}(${specifier})`);
const PATHS = ["/a/**", "a/**", "a", "/a/b/**", "*.md", "/a/*.md", "**/b/*", "/**", "//tmp/**", "//**", "~/a/**", "b/"];
const PLAIN_RULES = [
  ...inside("Bash", ["mk", "mk *", "mk:*", "mk*", "mk a", "mk a *", "mk * b", "* b", "mk b:*", "git *", "git push *"]),
  ...inside("Edit", PATHS),
  ...inside("Read", PATHS),
  ...inside("Write", ["/a/**", "*"]),
  ...inside("WebFetch", ["domain:a.example", "domain:*.a.example", "domain:*a.example", "domain:*"]),
  ...["Bash", "Edit", "Write", "Read", "WebFetch", "WebSearch", "Agent", "Agent(Explore)"],
  ...["mcp__s", "mcp__s__get", "mcp__s__g*", "mcp__*"],
];
const NEGATIONS = ["Edit(!a)", "Edit(!x.md)", "Read(!b)", "Read(!x.md)"];

const call = (tool, field, subjects) => subjects.map((subject) => ({ tool, input: { [field]: subject } }));
const FILES = ["x", "x.md", "a/x", "a/x.md", "a/b/x", "b/x", "b/a/x", "/tmp/x", "/data/x", "~/a/x", "~/x", ".git/x"];
const CALLS = [
  ...call("Bash", "command", ["mk", "mk a", "mk b", "mk a b", "mkx", "z b", "z", "git push", "git add x", "touch x"]),
  ...call("Bash", "command", ["echo x > a/x", "echo x > /tmp/x", "cat a/x", "cat /tmp/x"]),
  ...["Write", "Edit", "Read"].flatMap((tool) => call(tool, "file_path", FILES)),
  ...call("WebFetch", "url", [
    "https://a.example/",
    "https://x.a.example/",
    "https://xa.example/",
    "https://z.example/",
  ]),
  ...call("Agent", "subagent_type", ["Explore", "Plan"]),
  ...["WebSearch", "mcp__s__get", "mcp__s__put", "mcp__t__get"].map((tool) => ({ tool, input: {} })),
];
const PRINCIPALS = ["main", "agent:w", "skill:s"];

const some = (items, maxLength) => fc.array(fc.constantFrom(...items), { maxLength });
const maybe = (...values) => fc.constantFrom(undefined, undefined, undefined, ...values);
const TOOLS = ["Read", "Write", "Edit", "Bash", "WebFetch", "Agent", "mcp__s", "mcp__s__get"];

function parts(rules) {
  return {
    allow: some(rules, 4),
    ask: some(rules, 2),
    deny: some(rules, 2),
    defaultMode: maybe("acceptEdits", "dontAsk", "default", "plan"),
    additionalDirectories: maybe(["/data"], ["/tmp"]),
    blockWritesOutsideWorkingDirectories: maybe(true),
    blockReadsOutsideWorkingDirectories: maybe(true),
    mainAgent: maybe("w", "Explore"),
    fork: maybe("w", "Explore"),
    tools: fc.option(some(TOOLS, 4), { nil: undefined }),
    disallowedTools: some(TOOLS, 2),
    permissionMode: maybe("acceptEdits", "dontAsk", "default", "plan", "auto"),
    grants: some(rules, 3),
    limits: some(rules, 1),
  };
}
const configuration = (rules) => fc.record(parts(rules));
/** A configuration, and one that differs from it in a few parts. */
const edit = (rules) =>
  fc
    .tuple(configuration(rules), configuration(rules), some(Object.keys(parts(rules)), 3))
    .map(([base, other, keys]) => [base, { ...base, ...Object.fromEntries(keys.map((key) => [key, other[key]])) }])
    // Entering plan mode is a note by design.
    .filter(([base, head]) => head.defaultMode !== "plan" || (base.defaultMode === "plan" && base.fork === head.fork));

function filesOf({ tools, disallowedTools, permissionMode, grants, limits, mainAgent, fork, ...permissions }) {
  const lines = (fields) =>
    Object.entries(fields)
      .flatMap(([key, value]) => (value ? `${key}: ${JSON.stringify(value)}` : []))
      .join("\n");
  return {
    ...settings(permissions, { agent: mainAgent }),
    ...agent("w", lines({ tools, disallowedTools, permissionMode })),
    ...skill("s", lines({ "allowed-tools": grants, "disallowed-tools": limits, context: fork && "fork", agent: fork })),
  };
}

test("no call moves up without a widening, and every example replays", () =>
  check(
    fc.asyncProperty(edit([...PLAIN_RULES, ...NEGATIONS]), async (sides) => {
      const [base, head] = sides.map(filesOf);
      const [before, after, findings] = await Promise.all([modelOf(base), modelOf(head), findingsOf(base, head)]);
      const calls = PRINCIPALS.flatMap((as) => CALLS.map((each) => ({ as, ...each })));
      // Leaving auto mode frees calls that need no rule from its classifier, which widens nothing.
      const isBackToNormal = (each) =>
        before.decide(each).decision === "classifier" && after.decide(each).step === "harmless";
      const moved = calls.filter(
        (each) => RANK[after.decide(each).decision] > RANK[before.decide(each).decision] && !isBackToNormal(each),
      );
      if (!findings.some(({ direction }) => direction === "widened")) expect(moved).toEqual([]);
      expect(findings.map(({ kind }) => kind)).not.toContain("undecided");
      for (const { example, direction } of findings.filter((finding) => finding.example)) {
        expect(before.decide({ ...example, as: example.was ?? example.as }).decision).toBe(example.before);
        expect(after.decide(example).decision).toBe(example.after);
        if (direction === "widened") expect(RANK[example.after]).toBeGreaterThan(RANK[example.before]);
      }
    }),
    600,
  ));

/** The rule that names one call and little else. */
function ruleFor({ tool, input: { command, file_path, url } }) {
  if (file_path) return `${tool === "Read" ? "Read" : "Edit"}(${file_path.replace(/^(?!~)/, "/")})`;
  return command ? `Bash(${command})` : url ? `WebFetch(domain:${new URL(url).host})` : tool;
}

test("any call that newly needs no person is found when a policy forbids it", () =>
  check(
    fc.asyncProperty(edit([...PLAIN_RULES, ...NEGATIONS]), fc.nat(), async (sides, roll) => {
      const [base, head] = sides.map(filesOf);
      const [before, after] = await Promise.all([modelOf(base), modelOf(head)]);
      // A policy names the files that a shell touches with path rules, not by command.
      const nameable = CALLS.filter(({ tool, input }) => tool !== "Agent" && !/^(echo|cat|touch) /.test(input.command));
      // An agent that could not be started at all is reported by that rule alone.
      const startable = PRINCIPALS.filter((as) => as !== "agent:w" || !sides[0].deny.includes("Agent"));
      const opened = startable
        .flatMap((as) => nameable.map((each) => ({ as, ...each })))
        .filter(
          (each) =>
            RANK[before.decide(each).decision] < RANK[after.decide(each).decision] &&
            RANK[after.decide(each).decision] >= RANK.classifier,
        );
      if (opened.length === 0) return;
      const forbid = [{ rule: ruleFor(opened[roll % opened.length]) }];
      expect(
        (await findingsOf(base, head, { forbid })).map(({ kind }) => kind),
        forbid[0].rule,
      ).toContain("forbidden");
    }),
    600,
  ));

test("a configuration against itself is unchanged", () =>
  check(
    fc.asyncProperty(configuration([...PLAIN_RULES, ...NEGATIONS]), async (config) => {
      expect(await findingsOf(filesOf(config), filesOf(config))).toEqual([]);
    }),
  ));

test("shuffling and respelling change nothing", () => {
  const respell = (rule) =>
    rule
      .replace(/^Bash\((mk|git|mk a) \*\)$/, "Bash($1:*)")
      .replace("(*.md)", "(**/*.MD)")
      .replace(/^mcp__s$/, "mcp__s__*")
      .replace(/^Agent/, "Task");
  return check(
    fc.asyncProperty(configuration(PLAIN_RULES), async (config) => {
      const lists = ["allow", "ask", "deny", "grants"].map((key) => [key, config[key].map(respell).reverse()]);
      const findings = await findingsOf(filesOf(config), filesOf({ ...config, ...Object.fromEntries(lists) }));
      expect(findings.filter(({ direction }) => direction !== "note")).toEqual([]);
    }),
  );
});

test("adding a plain deny never widens", () =>
  check(
    fc.asyncProperty(configuration(PLAIN_RULES), fc.constantFrom(...PLAIN_RULES), async (config, rule) => {
      expect(await concernsOf(filesOf(config), filesOf({ ...config, deny: [...config.deny, rule] }))).toEqual([]);
    }),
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
