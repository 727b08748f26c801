// The subcommands, each a function of its options. They use only the public API, as a game does. A failure
// that ends one is an exception, whose message is shown to the user.
#pragma once

#include "tools/options.h"

namespace gai::tools {

Exit run_command(const RunOptions& options);
Exit replay_command(const ReplayOptions& options);
Exit repl_command(const ReplOptions& options);
Exit test_command(const TestOptions& options);
Exit explore_command(const ExploreOptions& options);
Exit check_command(const CheckOptions& options);
Exit build_command(const BuildOptions& options);
// These three work on a script's text, and call the compiler's stages themselves.
Exit fmt_command(const FmtOptions& options);
Exit graph_command(const GraphOptions& options);
Exit lsp_command();

}  // namespace gai::tools
