// The lines of a skill's Markdown that tell Claude what to run.

const FENCE = /^\s*(`{3,}|~{3,})\s*([^\s`]*)[^`]*$/;
const SHELLS = ["", "!", "sh", "bash", "zsh", "shell", "console"];
const WARNING = /\b(never|do not|don't|must not|avoid|instead of|bad|wrong|incorrect|unsafe|vulnerable)\b|[❌✗🚫]/iu;
const TABLE_ROW = /^\s*\|/;

/** `src/app.ts` by itself names a file, where `./build.sh` starts one. */
const isFileName = (text: string): boolean => /^\s*(?!\.\/)[\w.-]+\/\S+\s*([-#(←].*)?$/.test(text);

function inProse(line: string): string[] {
  if (TABLE_ROW.test(line)) return [];
  // A warning holds to the end of its sentence.
  const advised = line.split(/(?<=[.!;])\s/).map((sentence) => sentence.split(WARNING)[0] ?? "");
  const spans = advised.flatMap((text) => [...text.matchAll(/`([^`]+)`/g)].map(([, span = ""]) => span));
  return spans.filter((span) => !isFileName(span));
}

/** A comment that warns holds for the lines below it, up to the next comment or empty line. */
function inBlock(lines: string[], isLabelled: boolean): string[] {
  let isWarned = false;
  return lines.filter((line) => {
    const warns = WARNING.test(/(?:^|\s)#.*/.exec(line)?.[0] ?? "");
    if (/^\s*(#|$)/.test(line)) isWarned = warns;
    return !isWarned && !warns && (isLabelled || !isFileName(line));
  });
}

/** Shell blocks and code spans. Tables, other languages and what the text warns against are left out. */
export function commandLinesIn(markdown: string): string[] {
  const found: string[][] = [];
  let introduction = "";
  let block: { fence: string; language: string; lines: string[] } | undefined;
  for (const line of markdown.split(/\r?\n/)) {
    const [, fence, language = ""] = FENCE.exec(line) ?? [];
    if (block && fence?.startsWith(block.fence) && language === "") {
      const isToRun = SHELLS.includes(block.language) && !WARNING.test(introduction);
      if (isToRun) found.push(inBlock(block.lines, block.language !== ""));
      block = undefined;
    } else if (block) block.lines.push(line);
    else if (fence) block = { fence, language: language.toLowerCase(), lines: [] };
    else if (line.trim()) {
      introduction = line;
      found.push(inProse(line));
    }
  }
  return found.flat();
}
