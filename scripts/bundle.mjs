// Usage: node scripts/bundle.mjs [FOLDER]. Bundles the command line, the Action and what runs in the jail, into dist/ by default.
// Node compiles a file before it runs any of it. So whatever the source loads with import() becomes a file of its own.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { build } from "rolldown";

const outdir = process.argv[2] ?? "dist";

// These stay apart even where the source loads them with require(), at the moment when it needs them.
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
  "smol-toml",
  "unbash",
  "yaml",
];
const vendorFile = (name) => `vendor/${name.replace(/^@|\/.*\.wasm$/, "").replace("/", "-")}`;
const resolve = createRequire(import.meta.url).resolve;

const linkVendored = {
  name: "link-vendored",
  resolveId: (name) =>
    VENDORED.includes(name) ? { id: `./${vendorFile(name)}${extname(name) || ".js"}`, external: "absolute" } : null,
  // The bundler follows require(), but not require.resolve().
  transform: (code) => {
    const linked = code.replace(/(?<=require\.resolve\(")[^"]+\.wasm/g, (name) => `./${vendorFile(name)}.wasm`);
    return linked === code ? null : linked;
  },
};

// We never let gray-matter run JavaScript. Its eval() would keep the whole chunk from being minified,
// and its YAML parser would look for esprima on disk at every start.
const withoutJavaScriptFrontmatter = {
  name: "without-javascript-frontmatter",
  transform: {
    filter: { id: /gray-matter.lib.engines\.js$|js-yaml.type.js.function\.js$/ },
    handler: (code) => code.replace(/eval\(str\)|_require\('esprima'\)/, "undefined"),
  },
};

const bundle = (input, plugins, chunkFileNames) =>
  build({
    input,
    plugins,
    platform: "node",
    checks: { eval: false, ineffectiveDynamicImport: false, mixedExports: false },
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "node20", define: { "import.meta.url": "__filename" } },
    output: {
      dir: outdir,
      format: "cjs",
      minify: true,
      // One character beyond ASCII doubles the memory that the whole file takes.
      charset: "ascii",
      topLevelVar: true,
      dynamicImportInCjs: false,
      chunkFileNames,
    },
  });

rmSync(outdir, { recursive: true, force: true });
const ours = [withoutJavaScriptFrontmatter, linkVendored];
const wasm = VENDORED.filter((name) => extname(name));
const libraries = VENDORED.filter((name) => !extname(name));
const builds = await Promise.all([
  bundle({ cli: "src/cli.ts" }, ours, "cli-[name].js"),
  bundle({ action: "src/action.ts" }, ours, "action-[name].js"),
  bundle({ jailed: "src/verify/jailed/main.ts" }, ours),
  bundle(Object.fromEntries(libraries.map((name) => [vendorFile(name), name])), [], "vendor/shared-[name].js"),
]);
for (const name of wasm) cpSync(resolve(name), `${outdir}/${vendorFile(name)}.wasm`);
chmodSync(`${outdir}/cli.js`, 0o755);

// The bundled packages' licences ask that their notices travel with them.
const inputs = [
  ...builds.flatMap(({ output }) => output.flatMap(({ moduleIds }) => moduleIds)),
  ...wasm.map((name) => resolve(name)),
];
const packages = new Set(
  inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/"))?.[0] ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim() : "";
  return `${name} ${version} (${license})\n\n${text}\n`;
});
writeFileSync(`${outdir}/licences.txt`, notices.join("\n----\n\n"));
