#!/bin/sh
# Usage: fetch.sh DATA_FOLDER VERSION
# Puts the binary in DATA_FOLDER/VERSION, or the reason why not in DATA_FOLDER/failure.
data=$1
version=$2
plugin=$(cd "${0%/*}/.." && pwd -P)
mkdir -p "$data" || exit 1
trap '' HUP

# A link is made in one step and carries its maker's pid, so the lock of a killed fetch can be told apart.
until ln -s $$ "$data/lock" 2>/dev/null; do
  [ -w "$data" ] || exit 1
  if kill -0 "$(readlink "$data/lock")" 2>/dev/null; then sleep 1; else rm -f "$data/lock"; fi
done
trap 'rm -f "$data/lock"' EXIT
trap 'exit 1' INT TERM
[ ! -x "$data/$version/keepsake" ] || exit 0

download_release() {
  KEEPSAKE_INSTALL_DIR=$data/$version sh "$plugin/scripts/install.sh"
}

# Until a release is pinned, the marketplace's own clone is the only source.
build_clone() {
  for clone in "$plugin/../.." "$plugin/../../../../marketplaces/keepsake"; do
    [ -f "$clone/src/build/npm/scripts.mjs" ] || continue
    command -v node >/dev/null || break
    node "$clone/src/build/npm/scripts.mjs" build &&
      mkdir -p "$data/$version" &&
      cp "$clone/dist/keepsake" "$data/$version/draft" &&
      mv "$data/$version/draft" "$data/$version/keepsake"
    return
  done
  echo "It is built from its clone, which needs Node and npm on the PATH."
  return 1
}

if [ -f "$plugin/scripts/install.sh" ]; then download_release; else build_clone; fi >"$data/fetch.log" 2>&1 || {
  tail -n 2 "$data/fetch.log" | tr '\n' ' ' | tee "$data/failure" >&2
  exit 1
}
rm -f "$data/failure"
for folder in "$data"/[0-9]*; do
  [ "$folder" = "$data/$version" ] || rm -rf "$folder"
done
