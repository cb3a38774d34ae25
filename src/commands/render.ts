// The output of the commands that print tables: `audit`, `history` and `verify`.

import { wantsColour } from "../report/colour";
import type { Page } from "../report/page";
import { pageMarkdown } from "../report/page/markdown";
import { pageText } from "../report/page/text";
import type { Answer, Format } from "./options";

/** An answer in each of its forms. Only the one that is asked for is made. */
export interface Forms {
  page(): Page;
  json(): Answer["output"];
  csv?(): string;
  sarif?(): string;
}

export function render(forms: Forms, format: Format | "csv"): Answer["output"] {
  if (format === "text") return pageText(forms.page(), wantsColour(process.stdout));
  return format === "markdown" ? pageMarkdown(forms.page()) : (forms[format]?.() ?? "");
}
