import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, judgePull } from "./judge";
import { lineComments } from "./line-comments";
import { mainComment } from "./main-comment";
import { type Pull, readPull } from "./pull";
import type { Run } from "./run";

export interface JudgedPull {
  pull: Pull;
  answer: Answer;
}

/** Everything about a pull request that starts a newer run when it changes. */
const stateOf = ({ head, branch, reviews }: Pull): string => JSON.stringify([head, branch, reviews]);

/** A POST that fails this way may still have worked, so the comments are read again before it is repeated. */
const mayHaveWorked = (error: { status?: number; request?: { method: string } }): boolean =>
  (error.status ?? 0) >= 500 && error.request?.method === "POST";

const ATTEMPTS = 4;

/**
 * Brings our comments up to date. `onChange` is called if the pull request changes meanwhile.
 * GitHub has no conditional write, so the pull request is read again after every write.
 * If a newer push or review has come, this run corrects what it wrote. If two runs each made a comment, the older stays.
 */
export async function keepComments(run: Run, first: JudgedPull, onChange: (latest: JudgedPull) => void): Promise<void> {
  let { pull, answer } = first;
  // Each of these writes what differs, and tells whether anything did. One that fails does not stop the other.
  const writers = new Set([mainComment(run), lineComments(run)]);
  const errors: unknown[] = [];

  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const written = await Promise.all(
      [...writers].map((write) =>
        write(pull, answer).catch((error) => {
          if (mayHaveWorked(error) && attempt < ATTEMPTS) return sleep(attempt * 1000, true);
          errors.push(error);
          writers.delete(write);
          return false;
        }),
      ),
    );
    if (!written.includes(true)) break;
    const before = stateOf(pull);
    pull = await readPull(run, pull.number);
    if (stateOf(pull) === before) continue;
    answer = await judgePull(run, pull);
    onChange({ pull, answer });
  }
  if (errors.length > 0) throw errors[0];
}
