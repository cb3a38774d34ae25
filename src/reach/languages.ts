import { describeCommand } from "./programs";
import type { Language } from "./types";

/** What the first line says runs the text. */
export function languageOfShebang(text: string): Language | "other" | undefined {
  const [, line] = /^#! *(.{1,200})/.exec(text) ?? [];
  if (!line) return undefined;
  const words = line.trim().split(/\s+/);
  if (words.some((word) => /(^|\/)(uv|python[\d.]*)$/.test(word))) return "python";
  if (words.some((word) => /(^|\/)(bun|deno)$/.test(word))) return "javascript";
  const language = describeCommand([...words, "script"]).runs.at(-1)?.language;
  return language === "powershell" ? "other" : (language ?? "other");
}

export function languageOfName(path: string): Language | "other" | undefined {
  if (/\.(sh|bash|zsh)$/.test(path)) return "shell";
  if (/\.([cm]?[jt]s|[jt]sx)$/.test(path)) return "javascript";
  return path.endsWith(".py") ? "python" : /\.\w+$|(^|\/)Rakefile$/.test(path) ? "other" : undefined;
}
