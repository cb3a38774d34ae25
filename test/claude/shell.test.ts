import fc from "fast-check";
import { expect, test } from "vitest";
import { parseScript } from "../../src/claude/shell/parse";
import { EDIT_COMMANDS, READ_ONLY_COMMANDS, WRITING_FORMS } from "../../src/facts/commands";
import { modelOf, settings } from "../support/files";

const commandWords = (command) => parseScript(command).commands.flatMap(({ words }) => words.map(({ value }) => value));

async function decider(permissions) {
  const model = await modelOf(settings(permissions));
  return (command) => model.decide({ tool: "Bash", input: { command } });
}

test.for([
  ["node  scripts/a.js --fix", ["node", "scripts/a.js", "--fix"]],
  ["\"$CLAUDE_PROJECT_DIR\"/hooks/a.sh 'b c'", ["$CLAUDE_PROJECT_DIR/hooks/a.sh", "b c"]],
  ["A=1 a > out && b | c", ["a", "b", "c"]],
  ["echo $(sh a.sh)", ["echo", "$(sh a.sh)", "sh", "a.sh"]],
  ["", []],
])("the words of %j", ([command, words]) => {
  expect(commandWords(command)).toEqual(words);
});

test.for([
  ["make a && git push", "deny", "Bash(git push *)"],
  ["sudo -u root /usr/bin/git 'push'", "deny", "Bash(git push *)"],
  ["make a | make deploy", "ask", "Bash(make deploy)"],
  ["timeout 5 make a", "allow", "Bash(make *)"],
  ["head .env", "deny", "Read(.env)"],
  ["make a && other", "prompt", undefined],
  ["make $TARGET", "safety", undefined],
  ["git status", "harmless", undefined],
])("names the step and the rule behind %j", async ([command, step, rule]) => {
  const decide = await decider({
    allow: ["Bash(make *)"],
    ask: ["Bash(make deploy)"],
    deny: ["Bash(git push *)", "Read(.env)"],
  });
  const ruling = decide(command);
  expect([ruling.step, ruling.source?.value]).toEqual([step, rule]);
});

test.for(WRITING_FORMS)("%s needs a rule", async (command) => {
  const rule = `Bash(${command.split(" ")[0]} *)`;
  expect((await decider({}))(command).decision).toBe("ask");
  expect((await decider({ allow: [rule] }))(command).decision).toBe("allow");
});

test("the command tables use only what the set algebra can compile", () => {
  const expressions = [...READ_ONLY_COMMANDS, ...EDIT_COMMANDS].flatMap(({ args, unless }) => [args, unless]);
  for (const { source, flags } of expressions.filter(Boolean))
    expect(source.replaceAll("[^", "[") + flags).not.toMatch(/[$^{]|\(\?|\\[bB]/);
});

const PIECES = [
  ..."'\"`\\(){}[]<>|&;$#!*~= \n",
  ..."$( ${ $(( << EOF if do done cd rm ls sudo timeout -k .. / é".split(" "),
];
const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 40 }).map((pieces) => pieces.join(""));

test("nothing that follows a denied command lifts the deny", async () => {
  const decide = await decider({ allow: ["Bash"], deny: ["Bash(git push *)"] });
  fc.assert(
    fc.property(noise, (text) => decide(`git push origin\n${text}`).decision === "deny"),
    { seed: 1, numRuns: 2000 },
  );
});

test("no string makes an unknown command approved, or makes the model throw", async () => {
  const decide = await decider({ allow: ["Bash(make *)"] });
  fc.assert(
    fc.property(noise, (text) => decide(`other a\n${text}`).decision === "ask" && decide(text).decision !== "deny"),
    { seed: 1, numRuns: 2000 },
  );
});

test.for(["(", "$(", '"$(', "${a:-", "$((", "`", "{ ", "a|", "sudo ", "/", " ", "\n", "[[ ! ", "-a "])(
  "%j, repeated to either side of the longest command, gets an answer",
  async (piece) => {
    const decide = await decider({});
    for (const length of [9_000, 30_000]) {
      const command = `other ${piece.repeat(length / piece.length)}x`;
      expect(decide(command).decision).toBe("ask");
      expect(commandWords(command)).toContain("other");
    }
  },
);
