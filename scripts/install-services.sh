#!/usr/bin/env bash
# Installs what the system tests need and this machine lacks: from Debian's packages, and the rest from conda-forge.
set -euo pipefail

# test/support/services/tools.ts looks in the same places.
tools=$HOME/.cache/rbk-tools
PATH=$PATH:/usr/sbin:$tools/bin

# Each is a package and, after the colon, a program or a file that shows it is installed.
debian=(
  bubblewrap:bwrap git:git tmux:tmux zsh:zsh fish:fish python3:python3 perl:perl procps:pgrep iproute2:ss lsof:lsof jq:jq curl:curl
  systemd:/lib/systemd/systemd gzip:gzip util-linux:unshare mount:mount mawk:awk
  'libedit2:/usr/lib/*/libedit.so.2' 'libgnutls30:/usr/lib/*/libgnutls.so.30' 'libseccomp2:/usr/lib/*/libseccomp.so.2'
  openssl:openssl bind9-dnsutils:dig dnsmasq-base:dnsmasq nginx-light:nginx redis-server:redis-server etcd-server:etcd
  etcd-client:etcdctl rabbitmq-server:rabbitmq-server 'postgresql:/usr/lib/postgresql/*/bin/initdb' chromium:chromium
  fonts-noto-cjk:/usr/share/fonts/opentype/noto fonts-noto-core:/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf
  fonts-noto-color-emoji:/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf
  fonts-liberation:/usr/share/fonts/truetype/liberation
)
conda=(kubernetes-server:kube-apiserver kubernetes-client:kubectl powershell:pwsh)

lacking() {
  for need; do
    command -v "${need#*:}" >/dev/null || compgen -G "${need#*:}" >/dev/null || echo "${need%%:*}"
  done
}

require() {
  command -v "$1" >/dev/null && return
  echo "The system tests need ${*:2}, and there is no $1 here. Install one or the other, then run this again." >&2
  exit 1
}

from_debian() {
  (($# > 0)) || return 0
  require apt-get "$@"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 -o Dpkg::Options::=--force-unsafe-io)
  if ((EUID != 0)); then
    require sudo "$@"
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing $*"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# Installed in the usual way, chrony would take over this machine's clock.
unpack_chrony() {
  command -v chronyd >/dev/null && return
  require apt-get chrony
  local folder
  folder=$(mktemp -d)
  (cd "$folder" && apt-get -qq -o APT::Sandbox::User=root download chrony && dpkg -x ./*.deb .)
  install -D -t "$tools/bin" "$folder/usr/sbin/chronyd" "$folder/usr/bin/chronyc"
  rm -r "$folder"
}

from_conda() {
  (($# > 0)) || return 0
  require micromamba "$@"
  echo "Installing $* in $tools"
  local verb=create
  [[ ! -d $tools/conda-meta ]] || verb=install
  micromamba "$verb" -y -q -p "$tools" --override-channels -c conda-forge "$@"
}

# For scripts/test-matrix.sh, and for Pi, which needs Node 22 or later. In a prefix of its own, it is on nobody's PATH.
install_node_lts() {
  local major=26 prefix=$HOME/.cache/rbk-node-lts
  [[ $("$prefix/bin/node" --version 2>/dev/null) != v$major.* ]] || return 0
  require micromamba "Node $major in $prefix"
  rm -rf "$prefix"
  # It reads files at the path where it was installed, and other users cannot enter root's home.
  if ((EUID == 0)); then
    mkdir -p "$HOME/.cache"
    ln -s /opt/rbk-node-lts "$prefix"
    prefix=/opt/rbk-node-lts
    rm -rf "$prefix"
  fi
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "nodejs=$major"
}

# The agent SDKs are too large for the project's own `npm ci`.
install_harnesses() (
  cd "$(dirname "$0")/../test/system/harnesses"
  cmp -s package-lock.json node_modules/.installed && return
  echo "Installing the agent SDKs in $PWD"
  npm ci --prefix . --ignore-scripts --no-audit --no-fund --loglevel error
  cp package-lock.json node_modules/.installed
)

mapfile -t conda < <(lacking "${conda[@]}")
mapfile -t debian < <(lacking "${debian[@]}")
install_harnesses &
harnesses=$!
(from_conda "${conda[@]}"; install_node_lts) &
from_debian "${debian[@]}"
wait $!
wait "$harnesses"
unpack_chrony
