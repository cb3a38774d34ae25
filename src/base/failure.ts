import { type Prose, plain, say } from "./prose";

/** A reason why there is no answer, which names the cause and the cure. Any other error is a bug. */
export class Failure extends Error {
  constructor(readonly reason: Prose) {
    super(plain(reason));
  }
}

/** Why code could not be read. A reader that meets a limit throws a `RangeError`, as a full stack does. */
export function whyUnreadable(error: unknown): Prose {
  if (error instanceof RangeError) return say`it is too deeply nested or too long to follow`;
  if (error instanceof Failure) return error.reason;
  throw error;
}
