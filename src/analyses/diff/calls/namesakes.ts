// Skills that share a name: one hides the other.

import { excerpt } from "../../../base/excerpt";
import { listed, say } from "../../../base/prose";
import type { Model } from "../../../claude/model";
import { placeAt } from "../../../config/document";
import { namesOf } from "../../../config/project";
import type { Change } from "../../change";
import { asNote, type Finding, finding } from "../../finding";

/** A note for new grants in a file that nothing can start. They are judged once the file that hides it goes. */
export function hiddenGrantFindings({ skills }: Change, model: Model): Finding[] {
  return skills.flatMap(({ base, head }) => {
    if (!head || head === base) return [];
    const loaded = model.session(head.folder).project.skills;
    const shadow = loaded.get(head.name);
    if (!shadow || namesOf(head).some((name) => loaded.get(name) === head)) return [];
    const known = new Set([...shadow.allowedTools, ...(base?.allowedTools ?? [])].map(({ value }) => value));
    const grants = head.allowedTools.map(({ value }) => value).filter((value) => !known.has(value));
    if (grants.length === 0) return [];
    const message = say`Its grant of ${listed(grants.map(excerpt))} has no effect while ${shadow.path} has the same name.`;
    return finding({
      ...placeAt(head, "allowed-tools"),
      ...asNote(message),
      kind: "skill",
      identity: [head.name, grants],
    });
  });
}
