/** A sentence that keeps our words apart from the repository's, so that every format can quote the latter. */
export type Prose = readonly (string | { readonly quoted: string })[];

/** In a template, a string is untrusted and gets quoted. A number or other prose is spliced in as it is. */
export function say(words: TemplateStringsArray, ...values: (string | number | Prose)[]): Prose {
  const prose: Prose[number][] = [];
  for (let index = 0; index < words.length; index++) {
    const value = values[index] ?? [];
    prose.push(words[index] ?? "");
    if (typeof value === "string") prose.push({ quoted: value });
    else if (typeof value === "number") prose.push(String(value));
    else for (const part of value) prose.push(part);
  }
  return prose;
}

/** Words from one of our own tables. Never pass it text from a repository. */
export const ours = (words: string): Prose => [words];

export const joinedBy = (separator: string, items: readonly Prose[]): Prose =>
  items.flatMap((item, index) => (index === 0 ? item : [separator, ...item]));

/** "a, b and c", or "a, b and 7 more" past `most`. */
export function listed(items: readonly (string | Prose)[], most = 6): Prose {
  const shown = items.length > most ? [...items.slice(0, most - 1), say`${items.length - most + 1} more`] : items;
  const separator = (index: number): string => (index === 0 ? "" : index === shown.length - 1 ? " and " : ", ");
  return shown.flatMap((item, index) => say`${ours(separator(index))}${item}`);
}

/** Not escaped: `report/` does that for each format. */
export const plain = (prose: Prose): string =>
  prose.map((part) => (typeof part === "string" ? part : `\`${part.quoted}\``)).join("");

/** "1 trap", or "2 traps". */
export const counted = (count: number, one: string, many = `${one}s`): Prose =>
  say`${count} ${ours(count === 1 ? one : many)}`;
