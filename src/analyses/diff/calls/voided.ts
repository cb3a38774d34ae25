// A settings file that Claude Code no longer reads loses all its guards at once. That is one finding.
import { distinctBy } from "../../../base/collections";
import { canonical } from "../../../base/json";
import { listed, say } from "../../../base/prose";
import type { Settings } from "../../../config/types";
import type { Change } from "../../change";
import { type Finding, finding, reaches, withSentence } from "../../finding";
import { decidesEvent, isLiveGuard, isOnTools, titleOf } from "../beyond-calls/hooks/handlers";
import { lostGuards } from "../beyond-calls/settings";

function voidedFinding(was: Settings, now: Settings, consequences: Finding[]): Finding {
  const { deny, ask, readFence, writeFence } = was.permissions;
  const fences = [readFence, writeFence].flatMap((fence) => (fence ? [String(fence.path.at(-1))] : []));
  const otherGuards = lostGuards(was);
  const guards = [...[...deny, ...ask].map(({ value }) => value), ...fences, ...otherGuards];
  const widenings = consequences.filter(({ direction }) => direction === "widened");
  const widening = widenings.find(({ example }) => example?.after === "allow") ?? widenings[0];
  const isLoss = widening || consequences.some(({ direction }) => direction === "review") || otherGuards.length > 0;
  const distinct = distinctBy(guards, canonical);
  const lost = isLoss ? say` Guards lost: ${listed(distinct, 12)}.` : [];
  const ids = consequences.map(({ id }) => id).sort();
  // Release 1.0.0 also counted a hook that can block a prompt as a guard.
  const blockingHooks = was.hooks
    .filter((it) => isLiveGuard(it) || (decidesEvent(it) && !isOnTools(it)))
    .map((it) => say`the ${titleOf(it)}`);
  return finding({
    kind: "voided-settings",
    direction: widening ? "widened" : isLoss ? "review" : "narrowed",
    severity: isLoss ? "critical" : "low",
    file: now.document.file,
    line: now.fault?.line ?? 1,
    message: say`Claude Code now ignores this whole file: ${now.fault?.reason ?? []}.${lost}`,
    fix: { advice: say`Correct this line.` },
    example: widening?.example,
    // Released waivers hold the very words of `lostGuards`, so those must not change. A test pins them.
    identity: [now.path, ids, otherGuards],
    formerIdentity: [now.path, ids, [...blockingHooks, ...lostGuards({ ...was, hooks: [] })]],
  });
}

export function withVoidedFiles({ base, head }: Change, findings: Finding[]): Finding[] {
  let rest = findings;
  for (const now of head.settings) {
    const was = now.fault && base.settings.find(({ path, fault }) => path === now.path && !fault);
    if (!was) continue;
    const isFromFile = ({ file, side }: Finding): boolean => side === "base" && file === was.document.file;
    const isBreach = ({ cause }: Finding): boolean => cause !== undefined;
    const own = rest.filter(isFromFile);
    const voided = voidedFinding(was, now, own);
    const place = { file: voided.file, line: voided.line, side: voided.side, cause: voided.id };
    const breaches = own
      .filter(isBreach)
      .map((breach) => ({ ...breach, ...place, message: say`An ignored file counts as empty. ${breach.message}` }));
    rest = [voided, ...breaches, ...rest.filter((each) => !isFromFile(each))];
  }
  // The diff of a repair shows none of the rules that it brings to life.
  const faulty = new Set(base.settings.flatMap(({ document, fault }) => (fault ? document.file : [])));
  return rest.map((each) =>
    faulty.has(each.file) && (each.cause || reaches(each.severity, "high"))
      ? withSentence(each, say`The file did not load before.`)
      : each,
  );
}
