// Instructions that a model reads and a reviewer cannot see.

import { say } from "../../base/prose";
import { lineAt } from "../../base/text";
import type { Trap } from "./trap";

/** The flags of England, Scotland and Wales are spelled with tag characters. */
const FLAG = /\u{1F3F4}[\u{E0030}-\u{E0039}\u{E0061}-\u{E007A}]{3,6}\u{E007F}/u;
const TAGS = /[\u{E0001}-\u{E007F}]+/u;
/** Emoji and some scripts put two or three such characters in a row. More can spell out a message. */
const RUN = /\p{Default_Ignorable_Code_Point}{4,}/u;
const OVERRIDE = /[\u202D\u202E]/u;

const spelled = (tags: string): string =>
  String.fromCodePoint(...[...tags].slice(0, 200).map((tag) => (tag.codePointAt(0) ?? 0) - 0xe0000));

export function hiddenText(file: string, text: string): Trap[] {
  if (!/[^\0-\xac]/.test(text)) return [];
  const hidden = new RegExp(`${FLAG.source}|(${TAGS.source})|(${RUN.source})|(${OVERRIDE.source})`, "gu");
  const found = [...text.matchAll(hidden)].filter(([, ...groups]) => groups.some(Boolean));
  const [first] = found;
  if (!first) return [];
  const [characters, tags, run] = first;
  const what = tags
    ? say`invisible characters that spell ${spelled(tags)}`
    : run
      ? say`${[...characters].length} invisible characters in a row`
      : say`a character that shows the text after it in another order`;
  return [
    {
      kind: "hidden-text",
      file,
      line: lineAt(text, first.index),
      about: found.map(([each]) => each).join(),
      message: say`This line holds ${what}. Claude reads what a reviewer cannot see.`,
      advice: say`Remove ${found.length > 1 ? say`this and ${found.length - 1} more in the file` : say`it`}, and find out where it came from.`,
    },
  ];
}
