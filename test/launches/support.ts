import { reaches } from "../../src/analyses/finding";
import { plain } from "../../src/base/prose";
import { loadChangedConfigs } from "../../src/config/load";
import { compare } from "../support/compare";
import { configOf, snapshotOf } from "../support/files";
import { NO_POLICY_OPTIONS } from "../support/findings";

export const WORKFLOW = ".github/workflows/claude.yml";

export const load = (files) => configOf(files, { isSdkFile: (path) => path.startsWith("src/") });

export async function changes(base, head) {
  const findings = await compare(await load(base), await load(head), NO_POLICY_OPTIONS);
  return findings.map((finding) => ({ ...finding, text: plain(finding.message) }));
}

/** As a pull request with no policy is read: only the files that the change leads to. */
export async function reviewed(base, head) {
  const [[before], [after]] = await loadChangedConfigs(snapshotOf(base), snapshotOf(head), {});
  return (await compare(before, after, NO_POLICY_OPTIONS)).map((finding) => ({
    ...finding,
    text: plain(finding.message),
  }));
}

export const blocks = ({ direction, severity }) => /widened|review/.test(direction) && reaches(severity, "high");

const indented = (text, depth) => text.replaceAll(/^/gm, " ".repeat(depth));

/** `top` and `job` are more lines at those levels. Without them, the first of `inputs` is on line 9. */
export const workflow = (inputs, { top = "on: issues", job = "", uses = "anthropics/claude-code-action@v1" } = {}) => ({
  [WORKFLOW]: `${top}
jobs:
  triage:
    runs-on: ubuntu-latest${job && `\n${indented(job, 4)}`}
    steps:
      - uses: ${uses}
        with:
          prompt: Label the issue
${indented(inputs, 10)}
`,
});

/** The first of `lines` is on line 10. */
export const args = (...lines) => workflow(`claude_args: |\n${indented(lines.join("\n"), 2)}`);

/** `before` is on line 2, and `options` two lines after it. */
export const script = (options, before = "", file = "src/agent.ts") => ({
  [file]: `import { query } from "@anthropic-ai/claude-agent-sdk";
${before}
const run = (prompt) => query({ prompt, options: {
${options}
} });
`,
});

/** `before` is on line 2, and `options` two lines after it. */
export const python = (options, before = "") => ({
  "src/agent.py": `from claude_agent_sdk import ClaudeAgentOptions, HookMatcher, query
${before}
def run(prompt): return query(prompt=prompt, options=ClaudeAgentOptions(
${options}
))
`,
});

/** The files, with one piece of text replaced. */
export function edited(files, from, to) {
  const [path, text] = Object.entries(files).find(([, content]) => content.includes(from));
  return { ...files, [path]: text.replace(from, () => to) };
}
