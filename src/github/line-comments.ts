import { hasTrapFix, suggestionOf } from "../analyses/finding";
import type { FindingWithStatus, Outcome } from "../policy/outcome";
import { inlineComment } from "../report/markdown/finding";
import { unless } from "./client";
import type { Answer, Judgement } from "./judge";
import { placeFor } from "./line-places";
import type { Pull, Thread } from "./pull";
import type { Run } from "./run";

/** More than this bury a review. The main comment lists every finding. */
const MOST_COMMENTS = 50;

const markerOf = ({ id }: FindingWithStatus): string => `<!-- claude-permdiff ${id} -->`;
const findingIdOf = ({ body }: Thread): string | undefined => /^<!-- claude-permdiff (\w+) -->/.exec(body)?.[1];

const WITHDRAWN = "This finding no longer needs attention. The main comment has the current result.";

/** An open thread can hold a merge. So only a blocking finding gets one, or a mistake with a mechanical fix. */
const deservingThreads = ({ findings, policy }: Outcome): FindingWithStatus[] =>
  policy.failOn === "never"
    ? []
    : findings.filter((finding) => finding.status === "blocking" || (hasTrapFix(finding) && suggestionOf(finding)));

/** Resolving a thread would need `contents: write`, so it is deleted. One that people have answered is theirs to resolve. */
async function withdraw({ github, repository }: Run, { id, hasReplies }: Thread): Promise<void> {
  const address = { ...repository, comment_id: id };
  await (hasReplies
    ? github.pulls.updateReviewComment({ ...address, body: WITHDRAWN })
    : github.pulls.deleteReviewComment(address)
  ).catch(unless(404));
}

/** Returns whether any of them has a place in the diff. */
async function post(run: Run, pull: Pull, judgement: Judgement, wanted: FindingWithStatus[]): Promise<boolean> {
  const address = { ...run.repository, pull_number: pull.number };
  const paths = wanted.map(({ file }) => file);
  const [files, base, head] = await Promise.all([
    run.github.paginate(run.github.pulls.listFiles, { ...address, per_page: 100 }),
    judgement.base.lines(paths),
    judgement.head.lines(paths),
  ]);

  const comments = wanted.flatMap((finding) => {
    const file = files.find(({ filename, previous_filename }) => [filename, previous_filename].includes(finding.file));
    const lines = { base, head }[finding.side].get(finding.file)?.map((line) => line.trimEnd());
    const { place, offersEdit } = placeFor(finding, file?.patch ?? "", lines ?? []);
    if (!file || !place) return [];
    const fix = offersEdit ? finding.fix : finding.fix && { advice: finding.fix.advice };
    const body = `${markerOf(finding)}\n${inlineComment({ ...finding, fix })}`;
    return [{ path: file.filename, side: place.side, line: place.line, body }];
  });
  if (comments.length === 0) return false;
  const body = "Claude Code permissions: the lines that cause these findings. The main comment has the current result.";
  const review = { commit_id: pull.head, event: "COMMENT", body, comments } as const;
  await run.github.pulls.createReview({ ...address, ...review, request: { retries: 0 } });
  return true;
}

/** Keeps one comment on the cause of each finding that deserves it, and none on any other. */
export function lineComments(run: Run): (pull: Pull, answer: Answer) => Promise<boolean> {
  // GitHub's list of threads may not show our last write yet.
  const posted = new Set<string>();

  return async (pull, answer) => {
    if ("failure" in answer) return false;
    const wanted = new Map(deservingThreads(answer.outcome).map((finding) => [finding.id, finding]));
    const kept = new Set<string>();
    let hasWithdrawn = false;
    for (const thread of pull.threads.toSorted((a, b) => a.id - b.id)) {
      const id = thread.isOurs && findingIdOf(thread);
      if (!id) continue;
      if (wanted.has(id) && (!kept.has(id) || thread.hasReplies)) kept.add(id);
      else {
        await withdraw(run, thread);
        // Taking away a second copy cannot be a mistake, so nothing needs reading again.
        hasWithdrawn ||= !wanted.has(id);
      }
    }
    const missing = [...wanted.values()]
      .filter(({ id }) => !kept.has(id) && !posted.has(id))
      .slice(0, Math.max(MOST_COMMENTS - new Set([...kept, ...posted]).size, 0));
    const hasPosted = missing.length > 0 && (await post(run, pull, answer, missing));
    for (const { id } of missing) posted.add(id);
    return hasWithdrawn || hasPosted;
  };
}
