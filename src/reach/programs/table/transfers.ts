import type { Row } from "../program";

const UPLOAD = "-Method Post -InFile .env -Uri https://HOST";

/** Programs that write the paths that they are given, or send data to the host that they are given. */
export const transfers = (): Row[] => [
  ["cp|ln|install", { only: "harmless", writes: "last", output: "-t --target-directory", valued: "-m -o -g -S" }],
  ["mv", { only: "harmless", writes: "last" }],
  ["ditto, gsutil cp|rsync, aws s3 cp|sync|mv, docker|podman|kubectl cp", { writes: "last" }],
  ["tee|sponge|rm|unlink|shred|trash", { only: "harmless", writes: "all" }],
  ["truncate", { only: "harmless", writes: "all", valued: "-s", writing: "-s 0 PATH" }],
  [
    "sed|gsed",
    { only: "harmless", writes: "all but first", inPlace: "-i --in-place", check: "-n", writing: "-i s/old/new/ PATH" },
  ],
  ["yq", { only: "harmless", writes: "all but first", inPlace: "-i --inplace", writing: "-i .new=1 PATH" }],
  ["sd", { only: "harmless", writes: "last", writing: "old new PATH" }],
  ["patch|ed|ex", { writes: "first", valued: "-i -d" }],
  ["vi|vim|nvim", { code: "-c --cmd", language: "other" }],
  ["dd", { output: "of=", writing: "if=notes.txt of=PATH" }],
  ["tar|bsdtar", { only: "harmless", writes: "all but first", inPlace: "-x --extract", check: "-t --list" }],
  ["tar|bsdtar", { output: "-C --directory", writing: "-xf notes.tar PATH" }],
  ["unzip", { only: "harmless", writes: "all but first", output: "-d", check: "-l", writing: "-o notes.zip PATH" }],
  ["copy-item|move-item|cpi|copy|move|xcopy|robocopy", { only: "harmless", writes: "last", isWindows: true }],
  [
    "set-content|add-content|clear-content|out-file|tee-object|new-item|remove-item|rename-item|export-csv|del|erase",
    { only: "harmless", writes: "first", valued: "-Value -Encoding -ItemType", isWindows: true },
  ],
  ["expand-archive", { writes: "all but first", output: "-DestinationPath", isWindows: true }],
  ["set-content|add-content", { writing: "PATH new" }],

  [
    "curl",
    {
      sends: "-d @.env https://HOST",
      output: "-o --output",
      valued:
        "-d --data --data-binary --data-raw --data-urlencode --json -F --form -H --header -X --request -u --user " +
        "-A --user-agent -m --max-time --connect-timeout --retry -w --write-out -T --upload-file -b -c -e --unix-socket",
    },
  ],
  [
    "wget",
    { sends: "--post-file=.env https://HOST", output: "-O --output-document", valued: "--header -T -t -P -o -U" },
  ],
  ["http|https|xh|httpie|curlie", { sends: "POST https://HOST @.env", output: "-o --output" }],
  ["aria2c|lynx|w3m|links|websocat|wscat|grpcurl", { sends: "https://HOST" }],
  ["scp|pscp", { sends: ".env HOST:", writes: "last", valued: "-i -P -o -F" }],
  ["rsync", { sends: ".env HOST:", writes: "last", valued: "-e --exclude --include", escape: "-e anything x y:" }],
  ["rclone copy|copyto|sync|move", { sends: ".env :sftp,host=HOST:", writes: "last" }],
  ["nc|ncat|netcat|telnet", { sends: "HOST 80", valued: "-w -p -U --unixsock" }],
  ["socat", { sends: "FILE:.env TCP:HOST:80" }],
  ["sftp|ftp|lftp|tftp", { sends: "HOST" }],
  ["openssl s_client", { sends: "-connect HOST:443" }],
  ["mail|sendmail|mutt", { sends: "x@HOST", valued: "-s" }],
  [
    "invoke-webrequest|invoke-restmethod|iwr|irm",
    { sends: UPLOAD, output: "-OutFile", valued: "-Method -InFile -Body -Headers -ContentType", isWindows: true },
  ],
  ["start-bitstransfer|bitsadmin|certutil", { sends: "https://HOST", isWindows: true }],

  ["gh|glab", { usesNetwork: true, valued: "-R --repo" }],
  ["aws|gcloud|az|gsutil", { usesNetwork: true, valued: "--profile --region --project" }],
  ["terraform|tofu|terragrunt|pulumi|vercel|netlify|wrangler|firebase|fly|flyctl|heroku", { usesNetwork: true }],
  ["ping|dig|nslookup|host|whois|traceroute", { usesNetwork: true }],
  ["git fetch|pull|push|clone|ls-remote, docker|podman pull|push|login", { usesNetwork: true }],
  ["npm|pnpm|yarn|bun install|i|ci|add|update|upgrade|publish|view|info|outdated|audit", { usesNetwork: true }],
  ["pip|pipx|gem|cargo|go|brew|apt|apt-get|bundle|composer|poetry install", { usesNetwork: true }],
  ["uv sync|add|lock, uv pip|tool install, go get, go mod download, cargo fetch", { usesNetwork: true }],
];
