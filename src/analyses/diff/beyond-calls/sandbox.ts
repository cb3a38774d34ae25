import { ours, type Prose, say } from "../../../base/prose";
import { SANDBOX, SANDBOX_AUTO_ALLOW, SANDBOX_ENABLED } from "../../../facts/keys/settings";
import { mayPredate, SINCE } from "../../../facts/release";
import { type Finding, finding, isConcern, reaches, siteOf, withSentence } from "../../finding";
import { type KeyOwner, type KeyValues, keyFindings, valuesAt } from "./keys";

export function sandboxFindings(settings: KeyValues, owner: KeyOwner, oldestRelease: string | undefined): Finding[] {
  const keyOwner: KeyOwner = { ...owner, kind: "sandbox" };
  const sandbox = valuesAt(settings, ["sandbox"]);
  const enabled = valuesAt(sandbox, ["enabled"]);
  const autoAllow = valuesAt(sandbox, ["autoAllowBashIfSandboxed"]);
  const [wasOn, isOn] = [enabled.base.at(-1)?.value === true, enabled.head.at(-1)?.value === true];
  const switching = keyFindings(SANDBOX_ENABLED, enabled, keyOwner);
  if (wasOn && !isOn) return switching;

  const isNew = isOn && !wasOn;
  const details = keyFindings(SANDBOX, sandbox, keyOwner);
  const approving = keyFindings(SANDBOX_AUTO_ALLOW, isNew ? { ...autoAllow, base: [] } : autoAllow, keyOwner).filter(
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
    identity: [keyOwner.reach, "sandbox"],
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
      ? withSentence({ ...found, severity: "medium" }, reason)
      : found;
