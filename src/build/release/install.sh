#!/bin/sh
# Installs keepsake into ~/.local/bin (or KEEPSAKE_INSTALL_DIR). It needs no root.
set -eu

version='{{version}}'
release_url='{{releaseUrl}}'
checksums='{{checksums}}'

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

platform() {
  case $(uname -m) in
    x86_64 | amd64) cpu=x64 ;;
    aarch64 | arm64) cpu=arm64 ;;
    *) cpu=$(uname -m) ;;
  esac
  case $(uname -s) in
    Linux)
      if ldd --version 2>&1 | grep -qi musl; then echo "linux-$cpu-musl"; else echo "linux-$cpu"; fi
      ;;
    Darwin)
      # Under Rosetta, uname names Intel on an Apple chip.
      if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then echo darwin-arm64; else echo "darwin-$cpu"; fi
      ;;
    MINGW* | MSYS* | CYGWIN*) echo "windows-$cpu" ;;
    *) echo "$(uname -s)-$cpu" ;;
  esac
}

download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 30 --speed-time 60 --output "$2" "$1"
  else
    wget --quiet --timeout=60 -O "$2" "$1"
  fi
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Nothing runs until the last line, so a script that was cut short on its way here does nothing.
main() {
  target=$(platform)
  archive="keepsake-$version-$target.tar.gz"
  expected=$(printf '%s\n' "$checksums" | awk -v name="$archive" '$2 == name { print $1 }')
  [ -n "$expected" ] || fail "keepsake $version has no binary for $target." \
    "It runs on Linux with glibc (x64, arm64), macOS and Windows (x64)."
  case $target in windows-*) binary=keepsake.exe ;; *) binary=keepsake ;; esac

  folder=${KEEPSAKE_INSTALL_DIR:-$HOME/.local/bin}
  # Beside its destination, the new binary can take the old one's place in one step.
  { mkdir -p "$folder" && draft=$(mktemp -d "$folder/.keepsake-XXXXXX"); } ||
    fail "Cannot write to $folder." "Name another folder in KEEPSAKE_INSTALL_DIR."
  trap 'rm -rf "$draft"' EXIT
  trap 'exit 1' HUP INT TERM

  unchanged="Nothing was changed."
  url="${KEEPSAKE_RELEASE_URL:-$release_url}/v$version/$archive"
  echo "Downloading $url" >&2
  download "$url" "$draft/$archive" || fail "The download failed. $unchanged"
  [ "$(sha256 <"$draft/$archive")" = "$expected" ] || fail "The download has the wrong checksum. $unchanged"
  (cd "$draft" && tar -xzf "$archive" "$binary") || fail "The download could not be unpacked. $unchanged"
  "$draft/$binary" --version >/dev/null || fail "The binary does not run on this system. $unchanged"
  # Windows lets a running program be renamed, but not replaced.
  if [ "$binary" = keepsake.exe ] && [ -f "$folder/$binary" ]; then
    mv "$folder/$binary" "$folder/$binary.$$.old"
    rm -f "$folder/$binary".*.old 2>/dev/null || true
  fi
  mv -f "$draft/$binary" "$folder/$binary"

  case :$PATH: in *:"$folder":*) command=keepsake ;; *) command="$folder/$binary" ;; esac
  echo "Installed keepsake $version in $folder." >&2
  [ "$target" != darwin-x64 ] || echo "Intel Macs have no ONNX runtime, so it will search by words alone." >&2
  [ "$command" = keepsake ] || echo "That folder is not on your PATH; add it to type just 'keepsake'." >&2
  echo "To connect your agents, run: $command install" >&2
}

main
