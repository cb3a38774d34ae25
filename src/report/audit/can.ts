// Who can make a call.
import { needsNobody, type Standing } from "../../analyses/audit/cross-check";
import { counted, say } from "../../base/prose";
import { placeOf } from "../../config/document";
import { type Page, sentences } from "../page";
import { AS_MODELLED, shortName } from "../wording";
import type { CsvRow } from "./csv";
import { whoText } from "./json";
import { ANSWER_COLUMNS, answerRows, hookNote } from "./targets";

export interface Ability {
  ref: string;
  answers: Standing[];
}

/** Principals that a row of the text names. JSON and CSV name them all. */
const MOST_NAMED = 12;

export const CAN_COLUMNS = ["principal", "heldBy", "unattended", "source", "file", "line"];

export const canRows = ({ answers }: Ability): CsvRow[] =>
  answers.flatMap(({ heldBy, unattended, highest, approvedBy, principals }) => {
    const source = highest?.ruling.source;
    const cause = approvedBy
      ? { source: `${approvedBy.event} hook`, ...placeOf(approvedBy.handler) }
      : source && { source: source.value, ...placeOf(source) };
    return principals.map((who) => ({ principal: whoText(who), heldBy, unattended, ...cause }));
  });

export const ableIn = ({ answers }: Ability): Standing["principals"] =>
  answers.filter(needsNobody).flatMap(({ principals }) => principals);

export function canPage(call: string, ability: Ability): Page {
  const { ref, answers } = ability;
  const able = ableIn(ability).length;
  const notes = sentences(say`Whoever lacks the tool is left out.`, hookNote(answers));
  return {
    title: "audit",
    result: able > 0 ? ["yellow", "Yes"] : ["green", "No"],
    headline: say`${able > 0 ? counted(able, "principal") : say`nobody`} can make ${call} with no person asked`,
    tables: [{ title: "Who can", columns: ANSWER_COLUMNS, rows: answerRows(answers, call, MOST_NAMED), notes }],
    notices: [say`Audited ${shortName(ref)}, ${AS_MODELLED}.`],
  };
}
