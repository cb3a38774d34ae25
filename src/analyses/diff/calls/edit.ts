import type { Prose } from "../../../base/prose";
import type { Place } from "../../../config/document";
import type { Finding } from "../../finding";

/** The line that a finding blames, and what happened to it. */
export interface Edit extends Place {
  side: Finding["side"];
  /** Starts a sentence. */
  words: Prose;
}
