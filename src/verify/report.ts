// What we predicted, beside what happened.
import { groupBy } from "../base/collections";
import { counted, ours, type Prose, say } from "../base/prose";
import { MODELLED_RELEASE } from "../facts/release";
import { whoName } from "../report/audit/wording";
import { jsonText, plainText } from "../report/escape";
import { HEADER } from "../report/json";
import { type Page, type Row, sentences } from "../report/page";
import { callText } from "../report/wording";
import { differs, type Trial, type Verification } from ".";
import type { GuardAnswer } from "./session";

interface Report extends Verification {
  release: string;
  /** Whether the calls are findings' examples, on both sides. */
  hasBase: boolean;
  /** Whether there are guards, which did not run. */
  skipsGuards: boolean;
}

const HAPPENS: Record<Trial["got"], string> = {
  allow: "runs",
  classifier: "classifier",
  ask: "asks",
  deny: "denied",
  absent: "no such tool",
  error: "no answer",
};

const GUARD_SENTENCES: Record<GuardAnswer, string> = {
  refused: "A guard refused it.",
  failed: "A guard failed, and only exit status 2 blocks.",
  asked: "A guard asked for a person.",
  approved: "A guard approved it.",
  passed: "A guard saw it, and did not object.",
};

function rowOf(trial: Trial, isFirst: boolean, hasBase: boolean): Row {
  const { about, side, as, cwd = "", mode, expected, got, guard, detail } = trial;
  const isWrong = differs(trial) || got === "error";
  return {
    cells: [
      isFirst ? about : [],
      ours(isWrong ? "NO" : "yes"),
      ...(hasBase ? [ours(side)] : []),
      ours(HAPPENS[expected]),
      ours(HAPPENS[got]),
      whoName({ as, cwd, mode, setup: trial }),
      say`${callText(trial)}`,
    ],
    details: sentences(
      guard && (guard !== "passed" || got === "allow") && ours(GUARD_SENTENCES[guard]),
      !!detail && say`It said ${detail}.`,
    ),
    isAlarming: isWrong,
  };
}

function conclusionOf({ trials, release, hasBase }: Report): Pick<Page, "result" | "headline"> {
  const wrong = trials.filter(differs).length;
  const lost = trials.filter(({ got }) => got === "error").length;
  const [claude, calls] = [say`Claude Code ${ours(release)}`, counted(trials.length, "call")];
  if (trials.length === 0)
    return { result: ["yellow", "Nothing to verify"], headline: say`no finding has an example call to repeat` };
  if (wrong > 0) return { result: ["red", "Differs"], headline: say`${claude} decided ${wrong} of ${calls} otherwise` };
  if (lost > 0)
    return { result: ["red", "Incomplete"], headline: say`${claude} gave no answer to ${lost} of ${calls}` };
  const ran = trials.filter(({ got }) => got === "allow").length;
  const unattended = hasBase ? [] : say`, and let ${ran} run with nobody there`;
  return { result: ["green", "Confirmed"], headline: say`${claude} decided ${calls} as predicted${unattended}` };
}

export function verificationPage(report: Report): Page {
  const { trials, unasked, release, hasBase, skipsGuards } = report;
  const groups = [...groupBy(trials, ({ about }) => about).values()];
  const rows = groups
    .sort((a, b) => Number(b.some(differs)) - Number(a.some(differs)))
    .flatMap((group) => group.map((trial, index) => rowOf(trial, index === 0, hasBase)));
  const sides = hasBase ? ["Side"] : [];
  const columns = [hasBase ? "Finding" : "Target", "Agrees", ...sides, "Predicted", "Happened", "Who", "Call", "Notes"];
  const left = unasked.map((question): Row => {
    const details: Prose[] = [say`As ${question.as}: ${question.reason}.`];
    return { cells: [say`${callText(question)}`], details };
  });
  return {
    title: "verify",
    ...conclusionOf(report),
    tables: [
      { title: "Calls", columns, rows, isGrouped: true, notes: [say`Nobody answers, so a call that asks is refused.`] },
      { title: "Not asked", columns: ["Call", "Why not"], rows: left },
    ],
    notices: sentences(
      release !== MODELLED_RELEASE && say`The predictions are for Claude Code ${ours(MODELLED_RELEASE)}.`,
      skipsGuards && say`No hook ran. To see the guards at work, add ${"--run-hooks"}.`,
    ),
  };
}

export const verificationJson = ({ release, trials, unasked }: Report): string =>
  jsonText({
    ...HEADER,
    release,
    calls: trials.map((trial) => ({ ...trial, about: plainText(trial.about) })),
    unasked: unasked.map((each) => ({ ...each, about: plainText(each.about), reason: plainText(each.reason) })),
  });
