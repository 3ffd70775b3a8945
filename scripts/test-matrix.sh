#!/usr/bin/env bash
# Builds and tests a copy of the work tree under each Node and as each user. Run scripts/install-services.sh first.
#
#   scripts/test-matrix.sh [--node own|lts] [--user self|nobody] [arguments for vitest]
#
# `own` is the Node on PATH. Only root can become `nobody`, so anyone else tests as `self` alone.
set -euo pipefail
cd "$(dirname "$0")/.."

nodes=(own lts)
users=(self)
((EUID != 0)) || users+=(nobody)
while [[ ${1-} == --node || ${1-} == --user ]]; do
  case "$1 ${2-}" in
    '--node own' | '--node lts') nodes=("$2") ;;
    '--user self' | '--user nobody') users=("$2") ;;
    *) echo "Give --node own or lts, and --user self or nobody." >&2 && exit 2 ;;
  esac
  shift 2
done

# By hard links where it can, as these are large. So the files keep their owner, and only the folders may get a new one.
share() {
  [[ -e $1 ]] || return 0
  mkdir -p "$2"
  cp -al "$1/." "$2" 2>/dev/null || cp -a --remove-destination "$1/." "$2"
}

pass() (
  node=$1 user=$2
  shift 2
  place=$(mktemp -d -t rbk-matrix-XXXXXX)
  trap 'rm -rf "$place"' EXIT
  mkdir -p "$place/rbk" "$place/home/.cache"
  git ls-files -z --cached --others --exclude-standard |
    tar -c --null --files-from - --ignore-failed-read | tar -x -C "$place/rbk"
  git init -q "$place/rbk"
  [[ $user == self ]] || chown -R "$user:" "$place"
  for folder in node_modules test/system/harnesses/node_modules; do share "$folder" "$place/rbk/$folder"; done
  rm -rf "$place/rbk/node_modules/.vite"
  export RBK_CORPUS=${RBK_CORPUS-$PWD/../shared/corpus}

  become=()
  if [[ $user != self ]]; then
    share "$HOME/.cache/rbk-tools" "$place/home/.cache/rbk-tools"
    ln -s "$(readlink -m "$HOME/.cache/rbk-node-lts")" "$place/home/.cache/rbk-node-lts"
    find "$place" -type d -exec chown "$user:" {} +
    # Root's own Node, and other folders on its PATH, may be in a home that nobody else can enter.
    PATH=$(tr : '\n' <<<"$PATH" | grep -v "^$HOME/" | paste -sd :)
    [[ $node == lts || $(command -v node) == "$own_node" ]] || { echo "$user cannot run $own_node." >&2 && exit 2; }
    export HOME=$place/home USER=$user LOGNAME=$user
    unset "${!XDG_@}" "${!npm_@}"
    become=(setpriv --reuid "$user" --regid "$(id -g "$user")" --clear-groups)
  fi
  if [[ $node == lts ]]; then
    [[ -x $HOME/.cache/rbk-node-lts/bin/node ]] || { echo "Run scripts/install-services.sh first." >&2 && exit 2; }
    # The prefix has other programs too, such as its own openssl.
    mkdir -m 755 "$place/bin"
    ln -s "$HOME"/.cache/rbk-node-lts/bin/{node,npm,npx} "$place/bin"
    PATH=$place/bin:$PATH
  fi

  cd "$place/rbk"
  "${become[@]}" bash -ec 'echo "== Node $(node --version), as $(id -un)"; npm run -s build; npx vitest run "$@"' - "$@"
)

own_node=$(command -v node)
failed=()
for node in "${nodes[@]}"; do
  for user in "${users[@]}"; do
    # Not `pass || …`, which would switch errexit off inside it.
    set +e
    (set -e && pass "$node" "$user" "$@")
    (($? == 0)) || failed+=("--node $node --user $user")
    set -e
  done
done
((${#failed[@]} == 0)) || { printf 'Failed: %s\n' "${failed[@]}" >&2 && exit 1; }
