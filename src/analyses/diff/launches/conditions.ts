// Compares the `if:` conditions before a launch by what they let through, however they are spelled.
import { arrayOf, jsonIn, listOf } from "../../../base/json";
import { type Expression, parseExpression } from "../../../config/launches/workflows/expression-syntax";
import type { Launch } from "../../../config/types";
import {
  ANYBODY_DECIDES,
  KEEPS_OUT_BOTS,
  LABEL,
  OUTSIDE_EVENTS,
  STATUS_FUNCTION,
} from "../../../facts/launches/action";

/** With `equals`, it says whether `subject` is that word. Without, it says whether `subject` is true. */
interface Test {
  subject: string;
  equals?: string;
  holds: boolean;
}

type Formula = Test | { all: Formula[] } | { any: Formula[] };

const ALWAYS: Formula = { all: [] };

/** Past this, one condition is not taken to imply another. */
const MOST_STEPS = 3_000;

/** GitHub compares text without case. */
function textOf(expression: Expression): string {
  if ("operator" in expression) return `${expression.operator}(${expression.operands.map(textOf)})`;
  return "name" in expression ? expression.name : JSON.stringify(expression.literal).toLowerCase();
}

function equality(sides: Expression[]): Test {
  const [first = "", second = ""] = sides.map(textOf).sort();
  // Only words exclude each other. A missing value equals both '' and '0'.
  const isWord = /^"[a-z]/.test(first) && !second.startsWith('"');
  return isWord ? { subject: second, equals: first, holds: true } : { subject: `==(${first},${second})`, holds: true };
}

/** The items of `fromJSON('["OWNER", "MEMBER"]')`. */
function wordsListedBy(expression: Expression | undefined): string[] | undefined {
  const [json] =
    expression && "operator" in expression && expression.operator === "fromjson" ? expression.operands : [];
  const items = arrayOf(json && "literal" in json ? jsonIn(String(json.literal)) : undefined);
  return items.length > 0 && items.every((item) => typeof item === "string") ? items : undefined;
}

function formulaOf(expression: Expression): Formula {
  if ("literal" in expression) return expression.literal ? ALWAYS : not(ALWAYS);
  if ("name" in expression) return { subject: expression.name, holds: true };
  const { operator, operands } = expression;
  if (operator === "&&") return { all: operands.map(formulaOf) };
  if (operator === "||") return { any: operands.map(formulaOf) };
  if (operator === "!") return not({ all: operands.map(formulaOf) });
  if (operator === "==") return equality(operands);
  if (operator === "!=") return not(equality(operands));
  if (operator === "always") return ALWAYS;
  const words = operator === "contains" ? wordsListedBy(operands[0]) : undefined;
  if (words) return { any: words.map((literal) => equality([{ literal }, ...operands.slice(1)])) };
  return { subject: textOf(expression), holds: true };
}

function not(formula: Formula): Formula {
  if ("all" in formula) return { any: formula.all.map(not) };
  return "any" in formula ? { all: formula.any.map(not) } : { ...formula, holds: !formula.holds };
}

function withTests(formula: Formula, replace: (test: Test) => Formula): Formula {
  const each = (parts: Formula[]): Formula[] => parts.map((part) => withTests(part, replace));
  return "all" in formula
    ? { all: each(formula.all) }
    : "any" in formula
      ? { any: each(formula.any) }
      : replace(formula);
}

const contradict = (a: Test, b: Test): boolean =>
  a.subject === b.subject &&
  (a.equals === b.equals ? a.holds !== b.holds : a.holds && b.holds && !!a.equals && !!b.equals);

/** True only if every event that meets `premise` meets `conclusion`. */
function implies(premise: Formula, conclusion: Formula): boolean {
  let steps = 0;
  function canAllHold([formula, ...rest]: Formula[], known: Test[]): boolean {
    if (!formula || ++steps > MOST_STEPS) return true;
    if ("all" in formula) return canAllHold([...formula.all, ...rest], known);
    if ("any" in formula) return formula.any.some((part) => canAllHold([part, ...rest], known));
    return !known.some((test) => contradict(test, formula)) && canAllHold(rest, [...known, formula]);
  }
  return !canAllHold([premise, not(conclusion)], []);
}

/** `if` holds the conditions of the step and its job. `needs` holds those of the jobs that it waits for. */
function conditionsOf(launch: Launch, keys = ["if", "needs"]): Formula {
  const texts = keys.flatMap((key) => {
    const written = listOf(launch.document.data[key]).map(String);
    // GitHub adds `success()` to a condition that names no status.
    return key === "if" && !STATUS_FUNCTION.test(written.join()) ? [...written, "success()"] : written;
  });
  return { all: texts.map((text) => formulaOf(parseExpression(text) ?? { name: text })) };
}

/** Whether every event that meets all the conditions of `launch` meets those that `other` has under `key`. */
export const keepsConditions = (launch: Launch, other: Launch, key: string): boolean =>
  implies(conditionsOf(launch), conditionsOf(other, [key]));

/** Any label takes the same access to add, so its name does not matter. */
const withAnyLabel = (test: Test): Test =>
  test.holds && LABEL.test(test.subject) ? { subject: LABEL.exec(test.subject)?.[0] ?? "", holds: true } : test;

const anybodyCanMeet = ({ subject, equals = "", holds }: Test): boolean =>
  ANYBODY_DECIDES.test(subject) || (!holds && (LABEL.test(subject) || KEEPS_OUT_BOTS.test(subject + equals)));

/** The same as `keepsConditions`, for only those that keep an outsider out. A word in a comment does not. */
export function keepsOutsidersOut(head: Launch, base: Launch, key: string): boolean {
  // An outsider can also review a pull request from one of the repository's own branches, which runs with secrets.
  const events = [...OUTSIDE_EVENTS, "pull_request_review", "pull_request_review_comment"];
  const outsideEvent = {
    any: events.map((literal) => equality([{ literal }, { name: "github.event_name" }])),
  };
  return implies(
    { all: [outsideEvent, withTests(conditionsOf(head), withAnyLabel)] },
    withTests(conditionsOf(base, [key]), (test) => (anybodyCanMeet(test) ? ALWAYS : withAnyLabel(test))),
  );
}
