// Usage: node scripts/bundle.mjs [FOLDER]. Bundles the command line, the Action and what runs in the jail, into dist/ by default.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { build, transform } from "esbuild";

const outdir = process.argv[2] ?? "dist";

// Node compiles a file before it runs any of it, so each large package gets a file of its own.
// The source loads these with import() or require(), at the moment when it needs them.
const VENDORED = [
  "@babel/parser",
  "web-tree-sitter",
  "web-tree-sitter/web-tree-sitter.wasm",
  "tree-sitter-python/tree-sitter-python.wasm",
  "shell-quote",
  "@octokit/rest",
  "@octokit/plugin-retry",
  "@octokit/plugin-throttling",
  "minimatch",
  "picomatch",
  "@humanwhocodes/momoa",
  "re2js",
  "unbash",
  "yaml",
];
const vendorFile = (name) => `vendor/${name.replace(/^@|\/.*\.wasm$/, "").replace("/", "-")}`;

const shared = {
  outdir,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  mainFields: ["module", "main"],
  loader: { ".wasm": "copy" },
  define: { "import.meta.url": "__filename" },
  metafile: true,
  logLevel: "warning",
};

const linkVendored = {
  name: "link-vendored",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[@\w]/ }, ({ path }) =>
      VENDORED.includes(path) ? { path: `./${vendorFile(path)}${extname(path) || ".js"}`, external: true } : undefined,
    ),
};

// We never let gray-matter run JavaScript. Its eval() would keep the whole chunk from being minified,
// and its YAML parser would look for esprima on disk at every start.
const withoutJavaScriptFrontmatter = {
  name: "without-javascript-frontmatter",
  setup: (bundler) =>
    bundler.onLoad({ filter: /gray-matter.lib.engines\.js$|js-yaml.type.js.function\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/eval\(str\)|_require\('esprima'\)/, "undefined"),
    })),
};

// What the source loads with import() becomes a chunk, so a run compiles only what it uses.
// esbuild splits only ES modules, and Node starts CommonJS sooner, so each chunk is converted.
async function buildInChunks(options) {
  const result = await build({ ...options, format: "esm", splitting: true, write: false });
  const { minify, platform, target, format } = options;
  for (const { path, text } of result.outputFiles) {
    // In an ES module esbuild does not follow require.resolve(), by which the source finds WebAssembly.
    const linked = text.replace(/(?<=\.resolve\(")[^"]+\.wasm/g, (name) => `./${vendorFile(name)}.wasm`);
    const { code } = await transform(linked, {
      minify,
      platform,
      target,
      format,
      supported: { "dynamic-import": false },
    });
    writeFileSync(path, code, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  return result;
}

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
const builds = await Promise.all([
  buildInChunks({ ...shared, entryPoints: ["src/cli.ts"], plugins: [withoutJavaScriptFrontmatter, linkVendored] }),
  build({
    ...shared,
    entryPoints: { action: "src/action.ts", jailed: "src/verify/jailed/main.ts" },
    plugins: [withoutJavaScriptFrontmatter, linkVendored],
    supported: { "dynamic-import": false },
  }),
  build({ ...shared, entryPoints: VENDORED.map((name) => ({ in: name, out: vendorFile(name) })) }),
]);

// The bundled packages' licences ask that their notices travel with them.
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim() : "";
  return `${name} ${version} (${license})\n\n${text}\n`;
});
writeFileSync(`${outdir}/licences.txt`, notices.join("\n----\n\n"));
