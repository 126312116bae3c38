# shellcheck shell=bash

# use_tools NAME PACKAGE... installs conda-forge packages once, outside the checkout, and puts them on PATH.
# They come last there, so that a Go or Python that they depend on does not replace the machine's.
use_tools() {
  local name=$1
  shift
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/solward-ci/$name
  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]]; then
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" || return
    echo "$*" > "$prefix/.packages"
  fi
  PATH=$PATH:$prefix/bin
}
