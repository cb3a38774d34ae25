// Whether the action waits for a mention, or starts by itself.
import { listed, say } from "../../../base/prose";
import { placeAt } from "../../../config/document";
import type { Launch } from "../../../config/types";
import { MENTION_EVENT, OUTSIDE_EVENTS } from "../../../facts/launches/action";
import { asNarrowing } from "../../finding";
import { factOf } from "./option-edits";
import type { LaunchDraft } from "./options";
import { eventsOf, isOpenToAnybody } from "./outsiders";

export const NEVER_STARTED = say`Before, this step never started it: without a \`prompt\` the action waits for a mention, and its events had none.`;

export function startEdit(base: Launch, head: Launch): LaunchDraft | undefined {
  if (base.starts === head.starts || head.form !== "action") return undefined;
  const common = { ...placeAt(head), identity: ["starts", head.starts ?? "by itself"] };
  if (head.starts === "never")
    return {
      ...common,
      ...asNarrowing(
        say`This step no longer starts Claude Code: it has no \`prompt\`, and the action answers no mention on its events.`,
      ),
    };
  if (head.starts) return undefined;
  const events = eventsOf(head);
  // Whoever can cause an event with a mention in it could start the step before. Any other is as good as new.
  const isSerious = (event: string): boolean =>
    !MENTION_EVENT.test(event) &&
    (!!factOf("on").highItems?.test(event) || (isOpenToAnybody(head) && OUTSIDE_EVENTS.has(event)));
  return {
    ...common,
    direction: "widened",
    severity: events.some(isSerious) ? "high" : "medium",
    message: say`The action now has a prompt, so it no longer waits for a mention. It starts Claude Code by itself${events.length > 0 ? say` on ${listed(events)}` : []}.`,
  };
}
