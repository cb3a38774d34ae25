import { expect, it } from "vitest";
import { reachOf } from "./support";

const kindsOf = async (code) => (await reachOf('bash a.sh "$@"', { "a.sh": code })).effects.map(({ kind }) => kind);

it.each([
  'case "$1" in a|b) "$1" ;; esac',
  'case "${1:-a}" in a|"b") "$@" ;; *) exit ;; esac',
  'c=$1; shift; case $c in a) "$c" "$@" ;; esac',
  'case "$1" in a) set -e; b; "$1" ;; esac',
])("a case arm runs only its patterns: %s", async (code) => {
  expect(await kindsOf(`a() { :; }; b() { :; }; ${code}`)).toEqual([]);
});

it.each([
  'case "$1" in a|b*) "$1" ;; esac',
  'case "$1" in a|$2) "$1" ;; esac',
  'case "$1" in a) "$2" ;; esac',
  'case "$1" in a) shift; "$1" ;; esac',
  'case "$1" in a) set -- "$2"; "$1" ;; esac',
  'case "$1" in a) while :; do "$1"; shift; done ;; esac',
  'case "$1" in *) : ;& a) "$1" ;; esac',
  'case "$1" in a) : ;; esac; "$1"',
  'case "$1" in env) "$@" ;; esac',
  'f() { "$1"; }; case "$1" in a) f "$2" ;; esac',
  'c=$1; case $c in a) c=$2; "$c" ;; esac',
  'c=$1; f() { "$c"; }; case $c in a) f ;; esac; f',
])("a case still runs its arguments: %s", async (code) => {
  expect(await kindsOf(code)).toContain("arguments");
});

it("follows the function that an arm names", async () => {
  expect(await kindsOf('a() { git push; }; case "$1" in a) "$1" ;; esac')).toContain("target");
});
