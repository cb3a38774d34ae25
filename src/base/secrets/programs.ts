// Where programs take a secret under a name that does not say so. `--password` and `--token` need no entry.
import { once } from "../collections";

interface Usage {
  /** A word of the command, without its folder: the program or a subcommand. */
  word: RegExp;
  /** Matches the arguments after that word, each ended by a newline. `secret` is the value. */
  takes: RegExp;
}

/** `-p VALUE`, `-pVALUE` and `--body=VALUE`. */
const option = (names: string, before = ""): RegExp =>
  new RegExp(`^(?:${names})[\\n=]?(?!-|\\d+:\\d+$)${before}(?<secret>.+)`, "dm");

const attached = (names: string): RegExp => new RegExp(`^(?:${names})(?!\\d+:\\d+$)(?<secret>.+)`, "dm");

const table = (): Usage[] => [
  { word: /mysql\w*|mariadb[\w-]*|mycli|7z[az]?|(?:un)?rar/, takes: attached("-p") },
  { word: /mongo\w*|sshpass|cqlsh|cypher-shell|twine|rabbitmqadmin|ncftp\w*|beeline|login/, takes: option("-p") },
  { word: /sqlcmd|mssql-cli|bcp|[oit]sql|mosquitto_\w+|ipmitool|(?:un)?zip|ssh-keygen/, takes: option("-P") },
  { word: /redis|valkey|keydb)-(?:cli|benchmark/, takes: option("-a|AUTH$|auth$") },
  { word: /ldap\w+|add-(?:generic|internet)-password/, takes: option("-w") },
  { word: /(?:unlock|create)-keychain/, takes: option("-p") },
  { word: /ssh-keygen/, takes: option("-N") },
  { word: /vercel|influx|doctl|codecov|login/, takes: option("-t(?![a-z])") },
  { word: /openssl|nuget/, takes: option("-[kK]$") },
  { word: /openssl/, takes: attached("pass:") },
  { word: /curl/, takes: option("-[a-zA-Z]{0,6}[uU]|--(?:proxy-)?user", "[^:\\n]*:") },
  { word: /curl/, takes: option("-[a-zA-Z]{0,6}u|--user", "(?=[^:\\n]{12,}:$)") },
  { word: /curl/, takes: option("-b", "[^=\\n]*=") },
  { word: /https?|xh/, takes: option("-a", "(?:[^:\\n]*:)?") },
  { word: /smbclient|rpcclient|lftp|etcdctl/, takes: option("-[uU]|--user", "[^%,:\\n]*[%,:]") },
  { word: /sqlplus|expdp|impdp|rman/, takes: /^\w+\/(?<secret>[^@\n]+)/dm },
  { word: /secrets?|secretsmanager|put-parameter/, takes: option("-b$|--body|--value|--secret-string") },
  { word: /add_user|change_password/, takes: /^.+\n(?<secret>.+)/d },
  { word: /user-secrets/, takes: /^set\n.+\n(?<secret>.+)/d },
  { word: /htpasswd/, takes: /^-\w*b\w*\n(?:.+\n)+(?<secret>.+)\n$/d },
  { word: /ConvertTo-SecureString/, takes: /^(?!-)(?<secret>.+)/dm },
];

export const usages = once(() =>
  table().map(({ word, takes }) => ({ word: new RegExp(`^(?:${word.source})$`), takes })),
);

const anyWord = once(
  () =>
    new RegExp(
      `\\b(?:${table()
        .map(({ word }) => word.source)
        .join("|")})\\b`,
    ),
);
export const namesProgramWithSecret = (text: string): boolean => text.includes(" ") && anyWord().test(text);

/** A command with one of these words stores the value of each `NAME=VALUE` as a secret. */
export const STORES_SECRETS = /^(?:secrets?(?::set)?|kv)$/;

/** A command with one of these words reads a secret from its input. */
export const READS_SECRET =
  /^(?:--[\w-]*(?:password|passphrase|token)[\w-]*|--stdin|login|secrets?|chpasswd|passwd|kinit|-S|env)$/;
