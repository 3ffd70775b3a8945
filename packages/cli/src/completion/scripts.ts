// A script knows no command: at each Tab it asks `rbk __complete`. None of them evaluates what it is given.

const BASH = `# Completes rbk in bash.
_rbk() {
  local kind word
  COMPREPLY=()
  {
    read -r kind
    while IFS= read -r word; do COMPREPLY+=("$word"); done
  } < <(command rbk __complete bash -- "\${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null </dev/null)
  if [[ $kind == files ]]; then compopt +o nospace -o default -o bashdefault 2>/dev/null; fi
}
complete -o nospace -F _rbk rbk
`;

const ZSH = `#compdef rbk
# Completes rbk in zsh.
_rbk() {
  local -a lines whole unfinished
  local line word item typed=$PREFIX
  [[ -n $compstate[quote] ]] || typed=\${(Q)PREFIX}
  lines=("\${(@f)$(command rbk __complete zsh -- "\${(@Q)words[2,CURRENT-1]}" "$typed" 2>/dev/null </dev/null)}")
  if [[ $lines[1] == files ]]; then
    compset -P '*='
    _files
    return
  fi
  for line in "\${(@)lines[2,-1]}"; do
    word=\${line%%$'\\t'*}
    item=\${\${word//\\\\/\\\\\\\\}//:/\\\\:}
    [[ $line == *$'\\t' ]] || item+=:\${line#*$'\\t'}
    if [[ $word == *[/=] ]]; then unfinished+=("$item"); else whole+=("$item"); fi
  done
  _describe rbk whole -- unfinished -S ''
}
if [[ $funcstack[1] == _rbk ]]; then _rbk "$@"; else compdef _rbk rbk; fi
`;

const FISH = `# Completes rbk in fish.
function __rbk_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l word (commandline -ct)
    command -q rbk; or return
    set -l lines (command rbk __complete fish -- $words "$word" 2>/dev/null </dev/null)
    if test "$lines[1]" = files
        complete -C "__rbk_files $word"
    else if set -q lines[2]
        printf '%s\\n' $lines[2..-1]
    end
end
complete -c rbk -e
complete -c rbk -f -a '(__rbk_complete)'
`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };

export type Shell = keyof typeof SCRIPTS;
