import type { Prose } from "../base/prose";
import type { Commit } from "../source/objects";
import type { Outcome } from "./outcome";
import type { Proposal } from "./proposals";

/** What the check would have said of one commit. With a `failure` it would have given no answer, and so failed. */
export type PastCheck = { commit: Commit } & (
  | { outcome: Outcome; failure?: undefined }
  | { outcome?: undefined; failure: Prose }
);

export interface History {
  /** Newest first. */
  checks: PastCheck[];
  /** Each with the commits that no longer block under it alone. */
  proposals: (Proposal & { clears: Commit[] })[];
  /** How many commits still block under all the proposals together. */
  stillBlocking: number;
}

export const wouldBlock = ({ outcome }: PastCheck): boolean => outcome?.blocks ?? true;
