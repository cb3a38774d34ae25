// Usage: node scripts/picture.mjs [COMMENT.md PICTURE.png]. Draws the example's comment with GitHub's Markdown styles.
// It needs GitHub's renderer, `cmark-gfm`, on PATH. It needs `chromium` there too, or a browser's path in CHROMIUM.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const WIDTH = 860;
const [source, picture = "docs/comment.png"] = process.argv.slice(2);

const markdown = source
  ? readFileSync(source, "utf8")
  : execFileSync(process.execPath, ["scripts/example.mjs", "--format", "markdown"], { encoding: "utf8" });

// GitHub colours a diff's lines after it has rendered them.
const coloured = (diff) =>
  diff.replace(
    /^[-+@].*/gm,
    (line) => `<span class="pl-${{ "-": "md", "+": "mi1", "@": "mdr" }[line[0]]}">${line}</span>`,
  );
const html = execFileSync("cmark-gfm", ["--unsafe", "--extension", "table"], {
  input: markdown,
  encoding: "utf8",
}).replace(/(?<=<code class="language-diff">)[^<]*/g, coloured);

const page = `<!doctype html><meta charset="utf-8">
<style>
${readFileSync(createRequire(import.meta.url).resolve("github-markdown-css/github-markdown-light.css"), "utf8")}
body { margin: 0; width: ${WIDTH}px }
.markdown-body { font-size: 14px; padding: 16px; border: 1px solid #d1d9e0; border-radius: 6px }
</style>
<div class="markdown-body">
${html}
</div>
<script>document.title = Math.ceil(document.body.getBoundingClientRect().height)</script>`;

const folder = mkdtempSync(join(tmpdir(), "permdiff-picture-"));
const file = join(folder, "comment.html");
const flags = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--hide-scrollbars",
  "--force-device-scale-factor=2",
  `--user-data-dir=${join(folder, "profile")}`,
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const browse = (...args) =>
  execFileSync(process.env.CHROMIUM ?? "chromium", [...flags, ...args, pathToFileURL(file).href], {
    encoding: "utf8",
    stdio: "pipe",
  });

try {
  writeFileSync(file, page);
  const [, height] = /<title>(\d+)/.exec(browse("--dump-dom"));
  browse(`--window-size=${WIDTH},${height}`, `--screenshot=${resolve(picture)}`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
