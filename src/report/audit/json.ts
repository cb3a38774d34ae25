import type { Who } from "../../analyses/audit/principals";
import type { Reach } from "../../analyses/audit/reach";
import { type Audit, auditCounts, type Standing } from "../../analyses/audit/summary";
import type { Finding } from "../../analyses/finding";
import { isPortable } from "../../claude/channels";
import { placeOf } from "../../config/document";
import { MODELLED_RELEASE } from "../../facts/release";
import { jsonText, plainText } from "../escape";

const HEADER = { version: 1, modelledRelease: MODELLED_RELEASE };

const findingJson = (finding: Finding): object => ({
  ...finding,
  message: plainText(finding.message),
  fix: finding.fix && { ...finding.fix, advice: plainText(finding.fix.advice) },
});

const whoJson = ({ as, cwd }: Who): Partial<Who> => ({ as, cwd: cwd || undefined });

/** A principal that starts in a folder is written `main@folder`. */
const whoText = ({ as, cwd }: Who): string => (cwd ? `${as}@${cwd}` : as);

const reachJson = ({ call, ruling: { decision, step, source } }: Reach, [who]: Who[]): object => ({
  decision,
  step,
  source: source && { text: source.value, ...placeOf(source) },
  example: who && isPortable(call) ? { ...whoJson(who), ...call } : undefined,
});

export const auditJson = (audit: Audit): string =>
  jsonText({
    ...HEADER,
    ref: audit.ref,
    blocks: audit.blocks,
    counts: auditCounts(audit),
    notices: audit.notices.map(plainText),
    findings: audit.findings.map(findingJson),
    targets: audit.targets.map(({ target: { name, reason }, origin, answers }) => ({
      name,
      reason,
      origin,
      answers: answers.map(({ holder, unattended, reach, guarded, hooks, principals }) => ({
        heldBy: holder,
        unattended,
        ...(reach && reachJson(reach, principals)),
        partlyHeld: guarded && reachJson(guarded, principals),
        hooks: hooks.map(({ event, handler }) => ({ event, ...placeOf(handler) })),
        principals: principals.map(whoText),
      })),
    })),
    subagents: audit.subagents.map(({ as, cwd, place, routeToWriting, ...rest }) => ({
      ...whoJson({ as, cwd }),
      ...place,
      readOnly: !routeToWriting,
      routeToWriting: routeToWriting && plainText(routeToWriting),
      ...rest,
    })),
    writable: audit.writable.map((row) => ({
      anywhere: row.isAnywhere,
      ...reachJson(row, row.principals),
      principals: row.principals.map(whoText),
    })),
    automatic: audit.automatic.map(({ title, deed, ...rest }) => ({
      ...rest,
      what: plainText([...title, " ", ...deed]),
    })),
  });

export const organisationJson = (standings: Standing[]): string =>
  jsonText({
    ...HEADER,
    repositories: standings.map(({ name, ...standing }) => {
      if ("failure" in standing) return { name, failure: plainText(standing.failure) };
      const { unheld, findings, ...rest } = standing.summary;
      return { name, ...rest, unheld: unheld.map((target) => target.name), findings: findings.map(findingJson) };
    }),
  });
