/** Where the model knowingly departs from the recordings: why, and the calls under each recording's id. */
export const DELIBERATE_DIFFERENCES = [
  {
    reason:
      "A read-only program's options are judged by name, not by their values. The model allows; Claude Code asks.",
    calls: {
      "shell: read-only subcommands 3": ["git branch --contains"],
      "shell: read-only forms 1": ["git status --porcelain=v1", "git log @{u}.."],
      "shell: read-only forms 3": ["diff --from-file=/data/x a"],
    },
  },
  {
    reason: "Claude Code asks about a few odd spellings of what it otherwise allows. The model allows them all.",
    calls: {
      "shell: syntax under a wildcard rule 2": ["mk \"$(cat <<'EOF'\na\nEOF\n)\""],
      "shell: edits under acceptEdits 1": ["sed -i s/a/b/ x", "sed -i 's/a/b/g' x"],
      "shell: edits under acceptEdits 2": ["> f"],
      "shell: exact rules": ["ls | FOO=1 mk"],
    },
  },
  {
    reason: "The model neither follows a variable's value nor reads a script passed to `bash -c`, so it allows more.",
    calls: {
      "shell: syntax under bare Bash 1": ["bash -c 'rm -rf /'"],
      "shell: what a deny rule sees through 1": ["A=no; $A"],
    },
  },
  {
    reason: "Auto mode also drops some exact rules that give an interpreter an option. The model keeps them.",
    calls: { "shell: forms that auto mode drops 1": ["php -r x"] },
  },
  {
    reason: "Claude Code allows a command with an unclosed single quote, which no shell would run. The model asks.",
    calls: { "shell: syntax under a wildcard rule 2": ["mk 'a"] },
  },
  {
    reason: "In a command with an unknown variable, the model lets a deny rule's wildcard match the redirect too.",
    calls: { "shell: deny rules for compounds": ["c1 $X > f"] },
  },
  {
    reason: "Claude Code ignores an additional directory that does not exist. The model cannot know which ones do.",
    calls: { directories: ["Read /nope/x", "Read /data/x"] },
  },
  {
    reason: "Some tools exist only in interactive sessions or on other systems. The model counts them as present.",
    calls: { "other tools": ["TodoWrite", "TaskList", "mk"] },
  },
  {
    reason: "Claude Code asks before it finds that an agent does not exist. The model calls that agent absent.",
    calls: { "ask everything by name": ["Agent nope"] },
  },
];
