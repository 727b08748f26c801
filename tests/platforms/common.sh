# shellcheck shell=bash
# What the platforms' tests share. Each needs a built `gai`, installs its own toolchain, and works in a new folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
platform=$(basename "$0")
gai=${GAI_EXECUTABLE:-$root/build/bin/gai}
fixtures=$root/tests/fixtures/cross
source "$root/scripts/toolchains.sh"
export GAI_CACHE=off
steps=150
scripts=("$fixtures/everything.gai" "$root"/examples/{flock,village,farm/beekeeping}.gai)

"$root/scripts/setup" "$platform"
if command -v ccache >/dev/null; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
fi

work=$(mktemp -d)
cd "$work"

before_exit() { :; }

finish() {
  local status=$? job
  for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
  before_exit || true
  rm -rf "$work"
  ((status == 0)) && echo "$platform: passed" || echo "$platform: FAILED" >&2
}
trap finish EXIT

# usage: expect WHAT EXPECTED ACTUAL
expect() {
  [[ -n $2 && $2 == "$3" ]] || { printf '%s: %s\n  expected: %s\n  actual:   %s\n' "$platform" "$@" >&2 && exit 1; }
  echo "$platform: ok: $1"
}

# Shows a command's output only if it fails. A pipe would stay open in the services that wine starts.
quietly() { "$@" >"$work/quiet.log" 2>&1 || { cat "$work/quiet.log" >&2 && return 1; }; }

# usage: hash_here SCRIPT [ARGUMENT...]     The line that `gai run --hash` ends with.
hash_here() { "$gai" run -O2 "$@" --steps $steps --hash | tail -n 1; }

# usage: await TEXT FILE     Waits for a program in the background to write the text.
await() {
  local deadline=$((SECONDS + 120))
  until grep -qsF -- "$1" "$2"; do
    ((SECONDS < deadline)) || { echo "$platform: there is no \"$1\" in:" >&2 && cat "$2" >&2 && exit 1; }
    sleep 0.1
  done
}

build_for_windows() (
  cd "$root"
  quietly cmake --preset windows -DGAI_WARNINGS_AS_ERRORS=ON -DGAI_RELATIVE_PATHS=ON
  quietly cmake --build --preset windows
)
