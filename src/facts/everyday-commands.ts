// What people usually mean when they allow a whole program. A fix offers those that lie within the rule, and pass.

const below = (start: string, rests: string): string[] => rests.split(", ").map((rest) => `${start} ${rest}`);
const eachBelow = (starts: string, rests: string): string[] =>
  starts.split(", ").flatMap((start) => below(start, rests));

const PYTHON_TOOLS = "pytest, ruff, mypy";
const NODE_TOOLS = "tsc, eslint, prettier, vitest, jest";

/** Each takes any arguments. The likeliest come first. */
export const everydayCommands = (): string[] => [
  ...below("git", "add, commit, switch, stash, fetch"),
  ...below("gh pr", "view, list, diff, checks, create"),
  ...below("gh", "issue view, issue list, run view, run list, repo view, release view, release list, secret list"),
  ...below("gh", "auth status, workflow list, workflow view"),
  ...below("glab", "mr view, mr list, mr diff, issue view, issue list"),
  ...eachBelow("npm, pnpm, yarn, bun", "test, run test, run lint, run build, run typecheck"),
  ...eachBelow("npx, bunx, npm exec, pnpm exec, pnpm dlx, yarn dlx, bun x", NODE_TOOLS),
  ...below("node", "--test, --check"),
  ...below("deno", "test, lint, fmt, check"),
  ...eachBelow("python -m, python3 -m, py -m", `${PYTHON_TOOLS}, py_compile`),
  ...eachBelow("uv run, uv run python -m, poetry run, pipenv run, uvx, pipx run, conda run", PYTHON_TOOLS),
  ...eachBelow("pip, pip3, uv pip", "list, show, check"),
  ...eachBelow("bash, sh, zsh", "-n"),
  ...below("cargo", "check, test, build, clippy, fmt"),
  ...below("go", "test, build, vet, fmt"),
  ...below("swift", "build, test"),
  ...below("dotnet", "build, test, format"),
  ...eachBelow("mvn, ./mvnw", "test, compile"),
  ...eachBelow("gradle, ./gradlew", "test, build"),
  ...below("bundle exec", "rspec, rubocop"),
  ...below("ruby", "-c"),
  ...below("php", "-l"),
  ...eachBelow("make, just", "test, lint, build"),
  ...eachBelow("docker, podman", "ps, logs, inspect, build"),
  ...eachBelow("docker compose, docker-compose", "ps, logs, build, config"),
  ...below("kubectl", "get, describe, logs"),
  ...below("helm", "list, status, lint, template"),
  ...eachBelow("terraform, tofu, terragrunt", "plan, validate, fmt"),
  ...below("pulumi", "preview"),
  ...below("aws", "sts get-caller-identity, s3 ls"),
  ...below("claude", "mcp list, plugin validate"),
  ...below("tar", "-tf, -tzf"),
  ...below("unzip", "-l"),
];

/** Commands that are an approval target only with one of these options, by how the option starts. */
export const OPTIONS_THAT_NEED_APPROVAL: ReadonlyMap<string, readonly string[]> = new Map([
  ["gh api", ["-X", "--method", "-f", "-F", "--field", "--raw-field", "--input"]],
]);
