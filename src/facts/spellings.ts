// The other ways in which people write a command that a deny rule names. These are our judgement.

/** Options that mean the same, by program and subcommand. */
export const SYNONYMS: readonly [command: RegExp, spellings: readonly string[]][] = [
  [/^git (push|clean|checkout|add|tag|rm)$/, ["--force", "-f"]],
  [/^git (push|branch|tag)$/, ["--delete", "-d"]],
  [/^git branch$/, ["-D", "--delete --force"]],
  [/^git commit$/, ["--no-verify", "-n"]],
  [/^git add$/, ["--all", "-A"]],
  [/^rm$/, ["-rf", "-fr", "-r -f", "-Rf"]],
  [/^rm$/, ["-r", "-R", "--recursive"]],
  [/^rm$|^docker (rm|rmi)$/, ["-f", "--force"]],
  [/^(chmod|chown)$/, ["-R", "--recursive"]],
  [/^curl$/, ["-X", "--request"]],
  [/^curl$/, ["-d", "--data"]],
  [/^gh api$/, ["-X", "--method"]],
  [/^(npm|pnpm) (install|i|add)$/, ["-g", "--global"]],
  [/^sed$/, ["-i", "--in-place"]],
  [/^(terraform|tofu) \w+$/, ["-auto-approve", "--auto-approve"]],
];

/** Commands with two names. */
export const ALIASES: readonly (readonly string[])[] = [
  ["npm install", "npm i"],
  ["npm uninstall", "npm rm"],
  ["pnpm install", "pnpm i"],
  ["pip install", "pip3 install", "python -m pip install", "python3 -m pip install"],
  ["python", "python3"],
  ["docker rm", "docker container rm"],
  ["docker rmi", "docker image rm"],
  ["docker push", "docker image push"],
  ["docker run", "docker container run"],
  ["docker compose", "docker-compose"],
  ["helm uninstall", "helm delete"],
  ["terraform destroy", "terraform apply -destroy"],
];

/** An everyday option that a program takes before its subcommand. */
export const LEADING_OPTIONS: ReadonlyMap<string, string> = new Map([
  ["git", "-C ."],
  ["kubectl", "-n default"],
  ["helm", "-n default"],
  ["terraform", "-chdir=."],
  ["tofu", "-chdir=."],
  ["docker", "--context default"],
  ["aws", "--profile default"],
  ["gcloud", "--quiet"],
  ["npm", "--prefix ."],
  ["pnpm", "-C ."],
  ["yarn", "--cwd ."],
  ["make", "-C ."],
  ["cargo", "--quiet"],
  ["pip", "--quiet"],
]);

/** Commands that do nothing without an operand, each with a typical one. */
export const NEEDED_OPERANDS: readonly [command: RegExp, operand: string][] = [
  [/^(sudo|doas|eval|xargs|npx|uvx|bunx)$/, "make"],
  [/^(curl|wget)$/, "https://example.com"],
  [/^(ssh|nc|ncat|telnet|ftp|sftp)$/, "example.com"],
  [/^(rm|rmdir|shred|cat|touch|tee|source|chmod \S+|chown \S+|git (rm|checkout|restore|add))$/, "src"],
  [/^(cp|mv|ln|scp|rsync|chmod|chown|dd|mkfs|mount|sed|awk|kill|killall|pkill)$/, "a b"],
  [
    /^(git|gh|npm|pnpm|pip3?|docker|podman|kubectl|helm|terraform|aws|gcloud|az|cargo|brew|apt|apt-get|systemctl)$/,
    "x",
  ],
  [/^(kubectl (delete|apply|exec)|docker (run|exec|rm|rmi|push)|helm (install|upgrade|uninstall|delete))$/, "app"],
  [/^(pip3? (un)?install|(apt|apt-get|brew) (install|remove)|aws s3 (rm|rb|cp)|gh api|git (branch|clone))$/, "x"],
  [/^git commit$/, "-m x"],
];

/** Their options cannot move behind an operand. */
export const FIXED_ORDER = /^(sudo|env|xargs|find|git (checkout|config)$|docker (run|exec)$)/;
