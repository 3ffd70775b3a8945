// What bash reads in place of ~/.bashrc. It makes bash tell of each command, in the marks that marks.ts reads.
import { shellWord } from "rbk/validator";
import { FRAME_BYTES } from "./marks.js";

const FOR_A_PERSON = `
[[ -r ~/.bashrc ]] && . ~/.bashrc
# The old history can be recalled, and nothing is added to it. That holds for a bash that this one starts, too.
[[ -r \${HISTFILE-} ]] && builtin history -r
`;

/** Lines are read as if typed, but a tab or a `!` in them is only text. */
const FOR_A_SCRIPT = `
exec {__rbk_out}>&1
builtin unalias -a
builtin unset PROMPT_COMMAND HISTCONTROL
builtin set +H
builtin bind 'set disable-completion on'
builtin bind 'set enable-bracketed-paste off'
builtin bind 'set convert-meta off'
builtin bind 'set input-meta on'
builtin bind 'set output-meta on'
`;

/** These come first, so that none of the user's aliases is expanded in them. */
const functions = (key: string, isTerminal: boolean) => `
__rbk_send() (
  builtin set +eux
  LC_ALL=C text=
  for field; do
    field=\${field//'%'/%25} field=\${field//;/%3B} field=\${field//$'\\n'/%0A} field=\${field//$'\\r'/%0D}
    field=\${field//$'\\t'/%09} field=\${field//$'\\e'/%1B} field=\${field//$'\\a'/%07}
    text+="$field;"
  done
  for ((at = 0; at < \${#text}; at += ${FRAME_BYTES})); do
    builtin printf '\\e]%s;%d;%d;%s\\a' ${key} "$at" "\${#text}" "\${text:at:${FRAME_BYTES}}"
  done >${isTerminal ? "/dev/tty" : "&$__rbk_out"}
)
__rbk_variables() (
  builtin set +eux
  IFS=$'\\n'
  for __rbk_name in $(builtin compgen -v); do
    case \${__rbk_name^^} in *PASS* | *_PWD | *SECRET* | *TOKEN* | *CREDENTIAL* | *_AUTH | *KEY*)
      builtin set -- "$@" "$__rbk_name" "\${!__rbk_name}"
    esac
  done
  __rbk_send variables "$@"
)
# In a subshell, once a command has been read. Between pasted commands there is no prompt, so it also ends the last.
__rbk_start() {
  __rbk_send end "$?"
  builtin set +eux
  __rbk_variables
  for __rbk_name in "\${!BASH_ALIASES[@]}"; do builtin set -- "$@" "$__rbk_name" "\${BASH_ALIASES[$__rbk_name]}"; done
  [[ -o history ]] && __rbk_entry=$(HISTTIMEFORMAT= builtin history 1)
  __rbk_send start "$PWD" "$__rbk_entry" "$__rbk_control" "$(builtin jobs -rp)" "$@"
}
__rbk_end() {
  __rbk_status=$? __rbk_flags=$-
  builtin set +x
  __rbk_send end "$__rbk_status"
  __rbk_variables
  __rbk_adopt
}
# Takes over what has been put in PROMPT_COMMAND, as by reading ~/.bashrc again.
__rbk_adopt() {
  builtin local __rbk_part
  for __rbk_part in "\${PROMPT_COMMAND[@]}"; do
    [[ $__rbk_part == "$__rbk_hook" ]] && continue
    __rbk_part=\${__rbk_part//"$__rbk_hook"/:}
    [[ $__rbk_theirs == *"$__rbk_part"* ]] || __rbk_theirs+=$'\\n'$__rbk_part
  done
  # Some of those copy each command to a file.
  history() { :; }
  fc() { :; }
}
__rbk_last_status() { builtin return "$__rbk_status"; }
__rbk_arm() {
  builtin unset -f history fc
  [[ \${HISTCONTROL-} ]] && __rbk_control=$HISTCONTROL
  builtin unset HISTCONTROL HISTIGNORE PROMPT_COMMAND
  [[ \${HISTSIZE-0} == 0 ]] && HISTSIZE=1000
  builtin shopt -s cmdhist lithist promptvars
  # From 5.1 it is a list, and an assignment replaces only its first item.
  PROMPT_COMMAND[BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] > 500 ? 99 : 0]=$__rbk_hook
  PS0='$({ __rbk_start; } 2>/dev/null)'
  [[ \${PS1-} == *"$__rbk_badge"* ]] || PS1=$__rbk_badge\${PS1-}
  builtin export -n PS0 PS1
  [[ $__rbk_flags != *x* ]] || builtin set -x
}
read() {
  builtin local __rbk_result=0 __rbk_hidden= __rbk_option OPTIND=1 OPTARG
  builtin read "$@" || __rbk_result=$?
  while builtin getopts :a:d:i:n:N:p:t:u:ers __rbk_option; do [[ $__rbk_option != s ]] || __rbk_hidden=1; done
  if [[ $__rbk_hidden ]]; then
    builtin shift "$((OPTIND - 1))"
    for __rbk_option in "\${@:-REPLY}"; do __rbk_send hidden "$__rbk_option" "\${!__rbk_option-}"; done 2>/dev/null
  fi
  builtin return "$__rbk_result"
}
__rbk_theirs= __rbk_control= __rbk_entry= __rbk_flags=
__rbk_hook='{ __rbk_end; } 2>/dev/null; __rbk_last_status && :; builtin eval "$__rbk_theirs"; { __rbk_arm; builtin trap - DEBUG; } 2>/dev/null'
`;

const arming = (badge: string) => `
builtin declare -rx HISTFILE=/dev/null || builtin exit
__rbk_badge=${shellWord(badge)}
__rbk_adopt
__rbk_arm
builtin trap - DEBUG
__rbk_send ready $(builtin compgen -A function -X '_*')
`;

/** `badge` goes before the prompt, in the notation of PS1. */
export const startupScript = (key: string, isTerminal: boolean, badge: string): string =>
  [
    "((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || exit\n",
    // The pipe that this script came through. Bash has read it whole.
    'eval "exec ${BASH_SOURCE##*/}<&-"',
    functions(key, isTerminal),
    isTerminal ? FOR_A_PERSON : FOR_A_SCRIPT,
    arming(badge),
  ].join("");
