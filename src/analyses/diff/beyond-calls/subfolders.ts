// A session that starts in a subfolder loads the root's `settings.local.json`, but not its `settings.json`.
// So a move between the two changes nothing at the root, where calls are compared, and yet changes those sessions.
import { distinctBy } from "../../../base/collections";
import { canonical } from "../../../base/json";
import { listed, type Prose, say } from "../../../base/prose";
import type { Settings } from "../../../config/types";
import { asReview, type Finding, finding } from "../../finding";
import { guards } from "./hooks/ratings";
import { hookRunner } from "./scripts/invocations";
import type { Scripts } from "./scripts/scripts";
import { lostGuards } from "./settings";
import type { SettingsChange } from "./settings-changes";

export function subfolderFindings({ base, head }: SettingsChange, scripts: Scripts | undefined): Finding[] {
  function guardsOf(file: Settings): Prose[] {
    const side = base.includes(file) ? "base" : "head";
    const hooks = file.hooks.filter((hook) => guards({ ...hook, reach: scripts?.reachOf(side, hookRunner(hook, "")) }));
    const { deny, ask } = file.permissions;
    return [...[...deny, ...ask].map(({ value }) => say`${value}`), ...lostGuards({ ...file, hooks })];
  }
  const grantsOf = ({ permissions }: Settings): Prose[] => permissions.allow.map(({ value }) => say`${value}`);
  const inLayer = (files: Settings[], layer: string): Settings[] => files.filter((file) => file.layer === layer);

  /** What is local on one side, and on the other only in `settings.json`. */
  function moved(own: Settings[], other: Settings[], partsOf: (file: Settings) => Prose[]): Prose[] {
    const keysIn = (layer: string): Set<string> => new Set(inLayer(other, layer).flatMap(partsOf).map(canonical));
    const [local, shared] = [keysIn("local"), keysIn("project")];
    const parts = distinctBy(inLayer(own, "local").flatMap(partsOf), canonical);
    return parts.filter((part) => shared.has(canonical(part)) && !local.has(canonical(part)));
  }

  const [lost, gained] = [moved(base, head, guardsOf), moved(head, base, grantsOf)];
  const report = (layer: string, parts: Prose[], rating: Pick<Finding, "direction" | "severity" | "message" | "fix">) =>
    inLayer(parts.length > 0 ? head : [], layer).map(({ document: { file } }) =>
      finding({
        ...rating,
        kind: "setting",
        file,
        line: 1,
        identity: ["subfolders", layer, parts.map(canonical).sort()],
      }),
    );
  return [
    ...report("project", lost, {
      direction: "widened",
      severity: "high",
      message: say`A session that starts in a subfolder loses ${listed(lost, 6)}. It loads ${"settings.local.json"}, but not ${"settings.json"}. Sessions at the root keep these guards.`,
      fix: {
        advice: say`If sessions start only at the root, approve the move. Otherwise keep these in ${"settings.local.json"} too.`,
      },
    }),
    ...report(
      "local",
      gained,
      asReview(
        say`A session that starts in a subfolder now also has ${listed(gained, 6)}, as those at the root did. It loads ${"settings.local.json"}, but not ${"settings.json"}.`,
      ),
    ),
  ];
}
