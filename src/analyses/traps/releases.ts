// Releases of Claude Code that are newer than the one that we model.
import { ours, type Prose, say } from "../../base/prose";
import { placeOf } from "../../config/document";
import type { Config } from "../../config/types";
import { isNewerThanModelled, MODELLED_RELEASE } from "../../facts/release";
import type { Trap } from "./trap";

const isNewer = (release: string): Prose =>
  say`Claude Code ${release}, which is newer than the ${ours(MODELLED_RELEASE)} that this check models.`;

const adviceOn = (release: string): Prose =>
  say`Run ${`claude-permdiff verify --release ${release}`} to see whether it decides otherwise.`;

export const newerPins = ({ pins = [] }: Config): Trap[] =>
  pins
    .filter(({ value }) => isNewerThanModelled(value))
    .map((pin) => ({
      kind: "newer-release",
      ...placeOf(pin),
      about: pin.value,
      message: say`This pins ${isNewer(pin.value)}`,
      advice: adviceOn(pin.value),
    }));

/** A notice for every report under a policy whose oldest release is such a one. */
export const newerOldestRelease = (oldest: string | undefined): Prose[] =>
  oldest && isNewerThanModelled(oldest)
    ? [say`The policy asks for at least ${isNewer(oldest)} ${adviceOn(oldest)}`]
    : [];
