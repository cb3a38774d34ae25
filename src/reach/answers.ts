// What a string in a hook's code may be: a part of the hook's answer, an address, or a line that sets a variable.

/** The keys with which a hook answers, alone or in JSON. */
export const DECISION_KEY = /permissionDecision\b|(^|[{,"']\s*)(decision|behavior|continue)($|\\?["']?\s*:(?!\s*true))/;
const answer = (words: string): RegExp => new RegExp(`^(${words})$|["'](${words})\\\\?["']|=(${words})$`);
export const APPROVAL = answer("allow|approve");
/** Under `decision`, only "approve" approves. "allow" needs one of these keys. */
export const TAKES_ALLOW = /permissionDecision|behavior/;
export const REFUSAL = answer("deny|block|ask");
export const ADDRESS = /^\w+:\/\/\S*$/;

export const EXPORT = /(?:\bexport +|^)([A-Z_][A-Z\d_]*|npm_config_\w+|(?:https?|all)_proxy)=(\S*)/gm;

export const isWorthRecording = (value: string): boolean =>
  /:\/\/|=|ecision|behavior|continue|allow|approve|deny|block|ask/.test(value) &&
  [DECISION_KEY, APPROVAL, REFUSAL, ADDRESS, EXPORT].some((form) => value.search(form) >= 0);
