import type { Prose } from "../base/prose";
import { type Call, type Decision, type Ruling, STEPS } from "../claude/decision";
import { placeOf } from "../config/document";
import { painter, type Style } from "./colour";
import { inert, logText } from "./escape";
import { callText } from "./wording";

const MEANINGS: Record<Decision, [Style, string]> = {
  absent: ["green", "it cannot be called"],
  deny: ["green", "it is refused"],
  ask: ["yellow", "a person is asked first"],
  classifier: ["yellow", "auto mode decides, without a person"],
  allow: ["red", "it runs without a prompt"],
};

interface Explanation {
  call: Call;
  ruling: Ruling;
  notes: Prose[];
}

export function explanationText({ call, ruling, notes }: Explanation, colour = false): string {
  const paint = painter(colour);
  const { decision, step, source } = ruling;
  const [style, meaning] = MEANINGS[decision];
  const place = source && placeOf(source);
  const detail = (name: string, text: string): string => `  ${paint("dim", `= ${name}:`)} ${text}`;
  return [
    `${paint(style, decision)}: ${paint("bold", inert(callText(call)))} as ${inert(call.as ?? "main")}${call.mode ? ` in ${call.mode} mode` : ""}: ${meaning}`,
    ...(place ? [` ${paint("dim", "-->")} ${inert(place.file)}:${place.line}: ${inert(source.value)}`] : []),
    detail("step", `${step} (${STEPS[step]})`),
    ...notes.map((note) => detail("note", logText(note))),
    "",
  ].join("\n");
}
