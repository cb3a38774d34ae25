// What a string in a hook's code may be: a part of the hook's answer, or an address.

/** The keys with which a hook answers, alone or in JSON. */
export const DECISION_KEY = /permissionDecision\b|(^|[{,"']\s*)(decision|behavior|continue)($|\\?["']?\s*:(?!\s*true))/;
const answer = (words: string): RegExp => new RegExp(`^(${words})$|["'](${words})\\\\?["']|=(${words})$`);
export const APPROVAL = answer("allow|approve");
export const REFUSAL = answer("deny|block|ask");
export const ADDRESS = /^\w+:\/\/\S*$/;

export const isAnswerOrAddress = (value: string): boolean =>
  /:\/\/|ecision|behavior|continue|allow|approve|deny|block|ask/.test(value) &&
  [DECISION_KEY, APPROVAL, REFUSAL, ADDRESS].some((form) => form.test(value));
