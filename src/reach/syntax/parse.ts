import { remember } from "../../base/collections";
import { rememberUpTo } from "../cache";
import { isTypeScript, parseJavaScript } from "./javascript";
import { parsePython } from "./python";
import { Scopes } from "./scopes";

const MOST_TREES = 1_000;
const trees = new Map<string, Map<string, Promise<Scopes>>>();

/** Equal text is parsed once, whichever file or commit holds it. A syntax error is a `Failure`. */
export function scopesOf(language: "javascript" | "python", path: string, text: string): Promise<Scopes> {
  const byText = remember(trees, `${language} ${isTypeScript(path)}`, () => new Map<string, Promise<Scopes>>());
  const parse = async (): Promise<Scopes> =>
    new Scopes(await (language === "python" ? parsePython(text) : parseJavaScript(path, text)));
  return rememberUpTo(MOST_TREES, byText, text, parse);
}
