import { settings, skill } from "../../support/files";
import { table } from "../beyond-calls/cases";
import { findingsOf } from "./review";

const MANUAL = "disable-model-invocation: true";
const GRANT = "allowed-tools: Bash(mk *)";
const PUSH = "allowed-tools: Bash(git push *)";
const SKILLS = settings({ allow: ["Skill"] });

table(
  [
    [
      "that Claude may now ask to start",
      skill("s", `${GRANT}\n${MANUAL}`),
      skill("s", GRANT),
      "widened medium skill",
      "once that is allowed",
    ],
    [
      "that Claude may now start",
      { ...SKILLS, ...skill("s", `${GRANT}\n${MANUAL}`) },
      { ...SKILLS, ...skill("s", GRANT) },
      "widened medium skill",
      "Bash(mk *)",
    ],
    [
      "that Claude may now start to push",
      { ...SKILLS, ...skill("s", `${PUSH}\n${MANUAL}`) },
      { ...SKILLS, ...skill("s", PUSH) },
      "widened critical skill",
    ],
    ["with no grants", skill("s", MANUAL), skill("s"), "widened low skill"],
    ["kept from Claude", skill("s"), skill("s", MANUAL), "narrowed low skill"],
    ["with the switch respelled", skill("s", MANUAL), skill("s", "disable-model-invocation: yes"), []],
  ],
  findingsOf,
);
