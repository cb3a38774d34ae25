export interface Review {
  state: "APPROVED" | "CHANGES_REQUESTED" | "DISMISSED" | "COMMENTED";
  body: string;
  submittedAt: string;
  authorCanPushToRepository: boolean;
  author: { login: string; __typename: string } | null;
  /** Who changed its text last. Anyone with write access can. */
  editor: { login: string } | null;
  commit: { oid: string } | null;
}

const CODE_OR_HIDDEN = /^(```|~~~).*?(?:^\1|(?!.))|<!--.*?(?:-->|(?!.))/gms;

/** Whether a line of its prose starts with the command. */
const saysAccept = (body: string): boolean => /^ {0,3}\/permdiff accept(?!\S)/m.test(body.replace(CODE_OR_HIDDEN, ""));

/** A review of the kind "Comment" decides nothing, unless the pull request's author accepts the findings in it. */
export const isDecision = (review: Review, author: string | undefined): boolean =>
  review.state !== "COMMENTED" || (review.author?.login === author && saysAccept(review.body));

/** When each request for changes was made that took back an approval. `reviews` are oldest first. */
export function reversalTimes(reviews: Review[]): string[] {
  const approvers = new Set<string | undefined>();
  return reviews.flatMap(({ state, author, submittedAt }) => {
    if (state === "APPROVED") approvers.add(author?.login);
    return state === "CHANGES_REQUESTED" && approvers.delete(author?.login) ? [submittedAt] : [];
  });
}
