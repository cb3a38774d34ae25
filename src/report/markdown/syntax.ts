export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

export const listItem = (text: string): string => `- ${text.replace(/\n(?!\n)/g, "\n  ")}`;

export const list = (items: string[]): string => items.map(listItem).join("\n");

export const fold = (summary: string, content: string): string =>
  content && `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
