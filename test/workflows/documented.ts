import { readdirSync, readFileSync } from "node:fs";

export const PAGES = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

/** The whole workflows among a page's examples. */
export const workflowsIn = (page) =>
  [...readFileSync(page, "utf8").matchAll(/```ya?ml\n(.*?)```/gs)]
    .map(([, text]) => text)
    .filter((text) => /^on:/m.test(text) && /^jobs:/m.test(text) && text.includes("YOUR_ORG/"));

/** The first workflow of the roll-out that holds `words`. */
export const documented = (words) => workflowsIn("docs/organisation.md").find((text) => text.includes(words));
