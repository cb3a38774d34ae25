import { ours, type Prose, say } from "../../../base/prose";
import { SANDBOX, SANDBOX_AUTO_ALLOW, SANDBOX_ENABLED } from "../../../facts/keys/settings";
import { mayPredate, SINCE } from "../../../facts/release";
import { type Finding, finding, isConcern, reaches, siteOf } from "../../finding";
import { keyFindings, type Layers, layersAt, type Subject } from "./keys";

export function sandboxFindings(settings: Layers, owner: Subject, oldestRelease: string | undefined): Finding[] {
  const subject: Subject = { ...owner, kind: "sandbox" };
  const sandbox = layersAt(settings, ["sandbox"]);
  const enabled = layersAt(sandbox, ["enabled"]);
  const autoAllow = layersAt(sandbox, ["autoAllowBashIfSandboxed"]);
  const [wasOn, isOn] = [enabled.base.at(-1)?.value === true, enabled.head.at(-1)?.value === true];
  const switching = keyFindings(SANDBOX_ENABLED, enabled, subject);
  if (wasOn && !isOn) return switching;

  const isNew = isOn && !wasOn;
  const details = keyFindings(SANDBOX, sandbox, subject);
  const approving = keyFindings(SANDBOX_AUTO_ALLOW, isNew ? { ...autoAllow, base: [] } : autoAllow, subject).filter(
    ({ direction }) => direction !== "note",
  );
  // Where nothing was set, `false` still switches off the sandbox that a person chose.
  if (!isOn) return [...switching.map(asHigh), ...[...details, ...approving].map(atMostMedium(IF_ENABLED))];

  const reliesOnDefault = autoAllow.head.length === 0 && (isNew || autoAllow.base.at(-1)?.value === false);
  const isOlderLooser = reliesOnDefault && mayPredate(SINCE.sandboxAutoAllowOff, oldestRelease);
  const older = finding({
    ...siteOf(enabled.head.at(-1)),
    kind: "older-release",
    direction: "review",
    severity: "medium",
    message: say`Before Claude Code ${ours(SINCE.sandboxAutoAllowOff)}, this sandbox runs shell commands with no prompt.`,
    fix: { advice: say`Set ${"autoAllowBashIfSandboxed"} to ${"false"}.` },
    identity: [subject.reach, "sandbox"],
  });
  const counted = isNew ? details.filter(isConcern).map(atMostMedium(WITH_SANDBOX)) : details;
  return [...switching, ...counted, ...(isOlderLooser ? [older] : approving)];
}

const IF_ENABLED = say`This holds for those who switch the sandbox on.`;
const WITH_SANDBOX = say`The sandbox arrives with this hole, so nothing is more open than before.`;

const asHigh = (found: Finding): Finding => (found.direction === "widened" ? { ...found, severity: "high" } : found);

const atMostMedium =
  (reason: Prose) =>
  (found: Finding): Finding =>
    found.direction === "widened" && reaches(found.severity, "medium")
      ? { ...found, severity: "medium", message: say`${found.message} ${reason}` }
      : found;
