import { plain } from "../../src/base/prose";
import { review } from "../../src/pipeline/review";
import { table } from "../diff/beyond-calls/cases";
import { json, snapshotOf } from "../support/files";

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

export const markdown = (lines, body = "Do it.") => `---\nname: a\ndescription: Helps\n${lines}\n---\n${body}\n`;
export const manifest = (rest = {}) => ({ ".claude-plugin/plugin.json": json({ name: "kit", ...rest }) });
export const plugin = (files = {}, rest = {}, folder = "kit") => under(folder, { ...manifest(rest), ...files });
export const marketplace = (...plugins) => ({ ".claude-plugin/marketplace.json": json({ name: "shop", plugins }) });
export const policy = (terms) => ({ ".github/claude-permdiff.yml": json(terms) });

export async function reviewed(before, after) {
  const [base, head] = [snapshotOf(before), snapshotOf(after)];
  return (await review({ tip: base, base, head })).findings;
}

export const concerns = async (before, after) =>
  (await reviewed(before, after)).filter(({ direction }) => direction === "widened" || direction === "review");

export const messagesOf = (findings) => findings.map(({ message }) => plain(message)).join("\n");

/** Rows as in test/diff/beyond-calls, over the whole review. Only findings that could block are listed. */
export const concernTable = (rows) => table(rows, concerns);
