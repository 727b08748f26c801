# shellcheck shell=bash
# Where scripts/setup puts the toolchains that are no system packages, and how to use them. All checkouts share them.
toolchains=${XDG_CACHE_HOME:-$HOME/.cache}/gai/toolchains

use_dotnet() {
  export DOTNET_ROOT=$toolchains/dotnet/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  PATH=$DOTNET_ROOT:$PATH
}

# Its folder also has a clang, a Python and a Node.js, which must not hide the system's.
use_emscripten() {
  export EM_BINARYEN_ROOT=$toolchains/binaryen
  PATH=$PATH:$toolchains/emscripten/bin
}
