import { parse } from "@humanwhocodes/momoa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readJson } from "../../src/config/json";

/** Each path in a parser's tree, with its line. */
function linesIn(node, path = []) {
  const children = node.members ?? node.elements ?? [];
  return children.flatMap(({ name, value, loc }, index) => {
    const here = [...path, name ? name.value : index];
    return [[here, loc.start.line], ...linesIn(value, here)];
  });
}

test("every value has the line that a parser gives it", () => {
  const text = fc.string({ unit: fc.constantFrom(...'a0"\\:,[]{}\n é') });
  const data = fc.dictionary(text, fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\:[}\n'), maxDepth: 3 }));
  fc.assert(
    fc.property(data, fc.constantFrom("", "  ", "\t"), fc.constantFrom("\n", "\r\n", "\r"), (value, indent, end) => {
      const saved = JSON.stringify(value, null, indent).replaceAll("\n", end);
      const { document } = readJson("a.json", saved);
      for (const [path, line] of linesIn(parse(saved).body)) expect(document.lineOf(path)).toBe(line);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a key that is written twice is at its last place, and only the last value is searched for more", () => {
  const { document } = readJson("a.json", '{"a": {"x": 1, "x": 2},\n"a"\n: [{"y": 1, "\\u0079": 2}]}');
  expect(document.repeatedKeys()).toEqual([["a"], ["a", 0, "y"]]);
  expect([document.lineOf(["a"]), document.lineOf(["a", 0]), document.lineOf(["a", 5, "z"])]).toEqual([2, 3, 2]);
});
