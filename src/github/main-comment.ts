import { remember } from "../base/collections";
import { COMMENT_BYTES } from "../report/markdown";
import { unless } from "./client";
import type { Answer } from "./judge";
import { markdownOf } from "./markdown";
import type { Pull } from "./pull";
import type { Run } from "./run";

const MARKER = "<!-- claude-permdiff -->\n";

const hasFindings = (answer: Answer): boolean => "outcome" in answer && answer.outcome.findings.length > 0;

/** Keeps one comment that holds the answer. None is made until there is a finding to show. */
export function mainComment({ github, repository }: Run): (pull: Pull, answer: Answer) => Promise<boolean> {
  const bodies = new WeakMap<Answer, string>();
  const bodyOf = (answer: Answer): string =>
    remember(bodies, answer, () => MARKER + markdownOf(answer, COMMENT_BYTES - MARKER.length).trimEnd());
  // GitHub's list of comments may not show our last write yet.
  let written: { id: number; body: string } | undefined;

  return async (pull, answer) => {
    const [listed, ...extra] = pull.comments.filter(({ body, isOurs }) => isOurs && body.startsWith(MARKER));
    const kept = !listed || listed.id === written?.id ? written : listed;
    const isStale = kept ? kept.body !== bodyOf(answer) : hasFindings(answer);
    if (isStale) {
      const comment = { ...repository, body: bodyOf(answer) };
      const { data } = await (kept
        ? github.issues.updateComment({ ...comment, comment_id: kept.id })
        : github.issues.createComment({ ...comment, issue_number: pull.number, request: { retries: 0 } }));
      written = { id: Number(data.id), body: comment.body };
    }
    for (const { id } of extra) await github.issues.deleteComment({ ...repository, comment_id: id }).catch(unless(404));
    return isStale;
  };
}
