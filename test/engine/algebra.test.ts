import fc from "fast-check";
import ignore from "ignore";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/base/limits";
import { Budget, spend, TOO_COMPLEX } from "../../src/engine/patterns/budget";
import { commandPattern } from "../../src/engine/patterns/command";
import { hostPattern } from "../../src/engine/patterns/host";
import { accepts, complement, intersection, union } from "../../src/engine/patterns/language";
import { type Exceptions, except, parseGlob, pathPattern } from "../../src/engine/patterns/path";
import { includes, matches, mayMeet, overlaps, wildcard } from "../../src/engine/patterns/pattern";
import { PatternSet } from "../../src/engine/patterns/pattern-set";
import { languageOf } from "../../src/engine/patterns/regexp";
import { witness } from "../../src/engine/patterns/witness";

const check = (property, numRuns = 300) => fc.assert(property, { seed: 7, numRuns });
const text = (units, maxLength, minLength = 0) => fc.string({ unit: fc.constantFrom(...units), minLength, maxLength });

function wordsUpTo(length, alphabet) {
  return length === 0
    ? [""]
    : ["", ...wordsUpTo(length - 1, alphabet).flatMap((word) => [...alphabet].map((c) => c + word))];
}

describe("against brute force", () => {
  const WORDS = wordsUpTo(6, "abx");
  const glob = text("ab*", 5);
  const patternOf = (source) => wildcard(source.split("*"));
  const bruteForce = (source) => {
    const expression = new RegExp(`^${source.replaceAll("*", ".*")}$`);
    return (word) => expression.test(word);
  };

  test("membership", () => {
    check(
      fc.property(glob, (source) => {
        const pattern = patternOf(source);
        expect(WORDS.filter((word) => matches(pattern, word))).toEqual(WORDS.filter(bruteForce(source)));
      }),
    );
  });

  test("a difference has a witness exactly when it has a member", () => {
    check(
      fc.property(glob, glob, fc.array(glob, { maxLength: 4 }), (a, b, blockers) => {
        const isMember = (word) =>
          bruteForce(a)(word) && bruteForce(b)(word) && !blockers.some((c) => bruteForce(c)(word));
        const languages = (sources) => sources.map((source) => patternOf(source).language());
        const found = witness(intersection([...languages([a, b]), complement(union(languages(blockers)))]));
        expect(found === undefined ? !WORDS.some(isMember) : isMember(found)).toBe(true);
      }),
      600,
    );
  });

  test("inclusion and overlap", () => {
    check(
      fc.property(text("ab*", 3), text("ab*", 3), (a, b) => {
        const members = WORDS.filter(bruteForce(b));
        expect(includes(patternOf(a), patternOf(b))).toBe(members.every(bruteForce(a)));
        expect(overlaps(patternOf(a), patternOf(b))).toBe(members.some(bruteForce(a)));
      }),
    );
  });

  test("an indexed set answers as a scan does", () => {
    const sources = fc.array(text(["abcd", "bcda", "a", "b", "*"], 4, 1), { minLength: 70, maxLength: 120 });
    check(
      fc.property(sources, text("abcd", 12), text("abcd*", 6), (all, word, probe) => {
        const items = all
          .filter((source) => source.length > 3)
          .concat(Array(65).fill("zzzz"))
          .map((source) => ({ pattern: patternOf(source) }));
        const set = new PatternSet(items);
        expect(set.find(word) !== undefined).toBe(items.some(({ pattern }) => matches(pattern, word)));
        expect(new Set(set.meeting(patternOf(probe)))).toEqual(
          new Set(items.filter(({ pattern }) => mayMeet(pattern, patternOf(probe)))),
        );
      }),
    );
  });

  test("tables written as regular expressions mean what JavaScript means", () => {
    const { expression } = fc.letrec((tie) => ({
      expression: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom("a", "b", ".", "[ab]", "[^a]", "[a-b]", "\\w", "\\S", "\\.", ".*"),
        fc.tuple(tie("expression"), tie("expression")).map(([a, b]) => a + b),
        fc.tuple(tie("expression"), tie("expression")).map(([a, b]) => `(${a}|${b})`),
        fc.tuple(tie("expression"), fc.constantFrom("*", "+", "?")).map(([a, times]) => `(?:${a})${times}`),
      ),
    }));
    const words = wordsUpTo(4, "ab .");
    check(
      fc.property(expression, (source) => {
        const [language, whole] = [languageOf(new RegExp(source)), new RegExp(`^${source}$`)];
        expect(words.filter((word) => accepts(language, word))).toEqual(words.filter((word) => whole.test(word)));
      }),
    );
  });
});

describe("path rules against the ignore package", () => {
  const segment = fc.constantFrom("a", "b", "A", "ab", "*", "a*", "*b", "?", "[ab]", "[a-b]b", "**", ".a");
  // Claude Code drops a final `/**` before it asks that package, and so do we.
  const rule = fc
    .tuple(fc.constantFrom("", "/"), fc.array(segment, { minLength: 1, maxLength: 3 }), fc.constantFrom("", "", "/"))
    .filter(([, segments]) => segments.at(-1) !== "**" && !segments.join("/").includes("**/**"))
    .map(([start, segments, end]) => start + segments.join("/") + end);
  const names = ["a", "B", "ab", ".a", "x"];
  const below = (paths) => paths.flatMap((path) => names.map((name) => `${path}/${name}`));
  const PATHS = [...names, ...below(names), ...below(below(names))];

  test("one rule, and lists with exceptions", () => {
    check(
      fc.property(fc.array(fc.tuple(fc.nat(2), rule), { minLength: 1, maxLength: 4 }), (list) => {
        const reference = ignore().add(list.map(([roll, source]) => (roll === 0 ? `!${source}` : source)));
        const patterns = [];
        let exceptions: Exceptions | undefined;
        for (const [roll, source] of list.toReversed()) {
          if (roll === 0) exceptions = except(parseGlob(source, true), exceptions);
          else patterns.push(pathPattern("/r", parseGlob(source, true), exceptions));
        }
        const ours = PATHS.filter((path) => patterns.some((pattern) => matches(pattern, `/r/${path}`.toLowerCase())));
        expect(ours).toEqual(PATHS.filter((path) => reference.ignores(path)));
      }),
      800,
    );
  });

  test("a sample is a member", () => {
    check(
      fc.property(rule, fc.constantFrom("", "/**"), (source, end) => {
        const pattern = pathPattern("/r", parseGlob(source.replace(/\/$/, "") + end, false));
        expect(matches(pattern, pattern.sample.toLowerCase())).toBe(true);
      }),
    );
  });
});

test.each([
  [commandPattern("git:*"), commandPattern("git *")],
  [commandPattern("a ** b"), commandPattern("a  * b")],
  [hostPattern("A.example."), hostPattern("a.example")],
  [pathPattern("", parseGlob(".env", true)), pathPattern("", parseGlob("**/.ENV", true))],
  [pathPattern("", parseGlob("/src", true)), pathPattern("", parseGlob("/src/**", true))],
])("respellings share a key (%#)", (a, b) => {
  expect(a.key).toBe(b.key);
});

test("a question that would explode runs out of budget instead", () => {
  const late = (letter) => pathPattern("", parseGlob(`*${letter}${"?".repeat(30)}`, true)).language();
  const everything = intersection([late("a"), complement(union([late("[ab]"), late("c")]))]);
  expect(new Budget().attempt(() => witness(everything))).toBe(TOO_COMPLEX);
});

test("a proof that a language is empty is paid for once", () => {
  const language = intersection([wildcard(["", "once", "a"]).language(), wildcard(["", "once", "b"]).language()]);
  const withNoStepsLeft = () => new Budget().attempt(() => spend(LIMITS.searchSteps) ?? witness(language));
  expect(withNoStepsLeft()).toBe(TOO_COMPLEX);
  expect(witness(language)).toBeUndefined();
  expect(withNoStepsLeft()).toBeUndefined();
});
