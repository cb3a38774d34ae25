// Where programs take a secret under a name that does not say so. `--password` and `--token` need no entry.
import { once } from "../collections";

/**
 * `-p VALUE`, `-pVALUE` and `--body=VALUE`, but not the ports of `-p 80:80`.
 * `before` is a start of the value that is no secret, such as the user in `me:password`.
 */
const option = (names: string, before = ""): string => `^(?:${names})[\\n=]?(?!-|\\d+:\\d+$)${before}(.+)`;

const attached = (name: string): string => `^${name}(?!\\d+:\\d+$)(.+)`;

/** The argument that comes after `count` others, not counting options. */
const operand = (count: number): string => `(?<![^])(?:(?:-.*\\n)*(?!-).+\\n){${count}}(?:-.*\\n)*(?!-)(.+)`;

/** A program or subcommand, and a pattern over the arguments after it, one to a line. Its group is the secret. */
const USAGES: [word: string, secret: string][] = [
  ["mysql\\w*|mariadb[\\w-]*|mycli|7z[az]?|rar|unrar", attached("-p")],
  ["mongo\\w*|sshpass|cqlsh|cypher-shell|twine|rabbitmqadmin|ncftp\\w*|beeline|supabase|useradd|login", option("-p")],
  ["sqlcmd|mssql-cli|bcp|[oit]sql|mosquitto_\\w+|ipmitool|zip|unzip|ssh-keygen|security", option("-P")],
  ["(?:redis|valkey|keydb)-(?:cli|benchmark)", option("-a|AUTH$|auth$")],
  ["ldap\\w+|add-generic-password|add-internet-password", option("-w")],
  ["unlock-keychain|create-keychain", option("-p")],
  ["ssh-keygen", option("-N")],
  ["plink|pscp", option("-pw")],
  ["snmp\\w+", option("-c")],
  ["xfreerdp", attached("/p:")],
  ["signtool|schtasks", option("/r?p$")],
  ["ab|hey", option("-[aA]", "[^:\\n]*:")],
  ["vercel|influx|doctl|codecov|login", option("-t(?![a-z])")],
  ["openssl|nuget|set-key-partition-list", option("-[kK]$")],
  ["openssl", attached("pass:")],
  ["curl", option("-[a-zA-Z]{0,6}[uU]|--user|--proxy-user|-E|--cert", "[^:\\n]*:")],
  ["curl", option("-[a-zA-Z]{0,6}u|--user", "(?=[^:\\n]{12,}:$)")],
  ["curl", option("-b", "[^=\\n]*=")],
  ["https?|xh", option("-a", "(?:[^:\\n]*:)?")],
  ["smbclient|rpcclient|lftp|etcdctl", option("-[uU]|--user", "[^%,:\\n]*[%,:]")],
  ["sqlplus|expdp|impdp|rman", "^\\w+/([^@\\n]+)"],
  ["secrets?|variable|secretsmanager|put-parameter", option("-b$|--body|--value|--secret-string")],
  ["ConvertTo-SecureString", operand(0)],
  ["add_user|authenticate_user|change_password", operand(1)],
  ["user-secrets|htpasswd", operand(2)],
  ["htpasswd", "^-\\w*n\\w*\\n.+\\n(.+)"],
];

export const usages = once(() =>
  USAGES.map(([word, secret]) => ({ word: new RegExp(`^(?:${word})$`), secret: new RegExp(secret, "dm") })),
);

export const PROGRAM_WORDS = USAGES.map(([word]) => word).join("|");

/** A command with one of these words stores the value of each `NAME=VALUE` as a secret. */
export const STORES_SECRETS = /^(?:secrets?(?::set)?|kv)$/;

/** A command with one of these words reads a secret from its input. */
export const READS_SECRET =
  /^(?:--[\w-]*(?:password|passphrase|token)[\w-]*|--stdin|login|secrets?|chpasswd|passwd|kinit|-S|env)$/;
