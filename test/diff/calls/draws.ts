// Random repositories, random edits to them, and the calls that the properties put to both sides.
import fc from "fast-check";
import { agent, json, settings, skill } from "../../support/files";

export const check = (property, numRuns = 200) =>
  fc.assert(property, { seed: Number(process.env.SEED ?? 11), numRuns: numRuns * Number(process.env.TIMES ?? 1) });

const inside = (tool, specifiers) => specifiers.map((specifier) => `${tool}(${specifier})`);
const PATHS = ["/a/**", "a/**", "a", "/a/b/**", "*.md", "/a/*.md", "**/b/*", "/**", "//tmp/**", "//**", "~/a/**", "b/"];
export const PLAIN_RULES = [
  ...inside("Bash", ["mk", "mk *", "mk:*", "mk*", "mk a", "mk a *", "mk * b", "* b", "mk b:*", "git *", "git push *"]),
  ...inside("Edit", PATHS),
  ...inside("Read", PATHS),
  ...inside("Write", ["/a/**", "*"]),
  ...inside("WebFetch", ["domain:a.example", "domain:*.a.example", "domain:*a.example", "domain:*"]),
  ...["Bash", "Bash", "Edit", "Write", "Read", "WebFetch", "WebSearch", "Agent", "Agent(Explore)", "Agent(w)"],
  ...["Agent(general-purpose)", "mcp__s", "mcp__s__get", "mcp__s__g*", "mcp__*"],
];
const NEGATIONS = ["Edit(!a)", "Edit(!x.md)", "Read(!b)", "Read(!x.md)"];
const PARAMETERS = ["Agent(model:opus)", "Agent(model:*)", "Bash(run_in_background:true)", "Edit(replace_all:*)"];
export const RULES = [...PLAIN_RULES, ...NEGATIONS];

const call = (tool, field, subjects, rest = {}) =>
  subjects.map((subject) => ({ tool, input: { [field]: subject, ...rest } }));
const on = (channel, calls) => calls.map((each) => ({ ...each, channel }));
const FILES = [
  "x",
  "x.md",
  "a/x",
  "a/x.md",
  "a/b/x",
  "b/x",
  "b/a/x",
  "/tmp/x",
  "/data/x",
  "/data/a/x",
  "~/a/x",
  "~/x",
  ".git/x",
];
const NESTED_FILES = ["pkg/x", "pkg/a/x", "pkg/a/x.md", "pkg/b/x"];
export const CALLS = [
  ...on("Bash", call("Bash", "command", ["mk", "mk a", "mk b", "mk a b", "mkx", "z b", "z", "git push", "git add x"])),
  ...on("ShellWrite", call("Bash", "command", ["echo x > a/x", "echo x > /tmp/x"])),
  ...on("ShellRead", call("Bash", "command", ["cat a/x", "cat /tmp/x"])),
  ...["Write", "Edit", "Read"].flatMap((tool) => on(tool, call(tool, "file_path", [...FILES, ...NESTED_FILES]))),
  ...on(
    "WebFetch",
    call(
      "WebFetch",
      "url",
      ["a", "x.a", "xa", "z"].map((host) => `https://${host}.example/`),
    ),
  ),
  ...on("Agent", call("Agent", "subagent_type", ["Explore", "Plan", "w"])),
  ...on(
    "Agent(model)",
    ["opus", "haiku"].flatMap((model) => call("Agent", "subagent_type", ["Plan"], { model })),
  ),
  ...on("Bash(run_in_background)", call("Bash", "command", ["mk a", "z"], { run_in_background: true })),
  ...on("Edit(replace_all)", call("Edit", "file_path", ["a/x"], { replace_all: true })),
  { channel: "WebSearch", tool: "WebSearch", input: {} },
  ...["mcp__s__get", "mcp__s__put", "mcp__t__get"].map((tool) => ({ channel: "mcp", tool, input: {} })),
];

const some = (items, maxLength) => fc.array(fc.constantFrom(...items), { maxLength });
const maybe = (...values) => fc.oneof(fc.constant(undefined), fc.constantFrom(...values));
const seldom = (...values) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary: fc.constantFrom(...values), weight: 1 });
const TOOLS = ["Read", "Write", "Edit", "Bash", "WebFetch", "Agent", "mcp__s", "mcp__s__get"];
const MODES = ["acceptEdits", "dontAsk", "default", "plan", "auto", "bypassPermissions"];

/** Each key is `OWNER.FIELD`, so that an edit can change any few of them. */
function parts(rules) {
  const guards = [...rules, ...(rules === RULES ? PARAMETERS : [])];
  const file = {
    allow: some(rules, 4),
    ask: some(guards, 2),
    deny: some(guards, 2),
    defaultMode: maybe(...MODES),
    additionalDirectories: seldom(["/data"], ["/tmp"]),
    blockWritesOutsideWorkingDirectories: seldom(true),
    blockReadsOutsideWorkingDirectories: seldom(true),
    agent: seldom("w", "v", "Explore"),
  };
  const subagent = {
    tools: fc.option(some(TOOLS, 4), { nil: undefined }),
    disallowedTools: some(TOOLS, 2),
    permissionMode: maybe(...MODES),
    isMissing: seldom(true),
  };
  const command = {
    "allowed-tools": some(rules, 3),
    "disallowed-tools": some(guards, 1),
    agent: maybe("w", "v", "Explore"),
    isMissing: seldom(true),
  };
  const launch = { allowedTools: some(rules, 2), disallowedTools: some(rules, 1), "permission-mode": maybe(...MODES) };
  const owners = {
    root: file,
    pkg: file,
    local: { allow: some(rules, 1), deny: some(guards, 1) },
    w: subagent,
    v: subagent,
    s: command,
    t: command,
    launch,
  };
  return Object.fromEntries(
    Object.entries(owners).flatMap(([owner, fields]) =>
      Object.entries(fields).map(([field, values]) => [`${owner}.${field}`, values]),
    ),
  );
}

export const configuration = (rules) => fc.record(parts(rules));

export function filesOf(config) {
  const of = (owner) =>
    Object.fromEntries(
      Object.entries(config).flatMap(([key, value]) =>
        key.startsWith(`${owner}.`) && value ? [[key.slice(owner.length + 1), value]] : [],
      ),
    );
  const lines = (fields) =>
    Object.entries(fields)
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
      .join("\n");
  const settingsOf = ({ agent, ...permissions }) => settings(permissions, { agent })[".claude/settings.json"];
  const agentOf = (name, { isMissing, ...fields } = of(name)) => (isMissing ? {} : agent(name, lines(fields)));
  const skillOf = (name, { isMissing, ...fields } = of(name)) =>
    isMissing ? {} : skill(name, lines({ ...fields, ...(fields.agent && { context: "fork" }) }));
  const flags = Object.entries(of("launch")).flatMap(([flag, value]) =>
    value.length > 0 ? `--${flag} "${value}"` : [],
  );
  const step = { uses: "anthropics/claude-code-action@v1", with: { prompt: "Review", claude_args: flags.join(" ") } };
  return {
    ".claude/settings.json": settingsOf(of("root")),
    ".claude/settings.local.json": settingsOf(of("local")),
    "pkg/.claude/settings.json": settingsOf(of("pkg")),
    ".github/workflows/claude.yml": json({ on: "push", jobs: { review: { steps: [step] } } }),
    ...agentOf("w"),
    ...agentOf("v"),
    ...skillOf("s"),
    ...skillOf("t"),
  };
}

/** The files of a repository, and of one that differs from it in a few parts. */
export const edit = fc
  .tuple(
    configuration(RULES),
    configuration(RULES),
    fc.uniqueArray(fc.constantFrom(...Object.keys(parts(RULES))), { minLength: 1, maxLength: 4 }),
  )
  .map(([base, other, keys]) =>
    [base, { ...base, ...Object.fromEntries(keys.map((key) => [key, other[key]])) }].map(filesOf),
  )
  .filter(([base, head]) => json(base) !== json(head));
