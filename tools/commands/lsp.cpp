// `gai lsp`: the language server on stdin and stdout.
#include <cerrno>

#include <unistd.h>

#include "tools/commands/commands.h"
#include "tools/lsp/server.h"
#include "tools/terminal.h"

namespace gai::tools {

Exit lsp_command() {
  lsp::Server server(lsp::real_disk());
  std::string chunk(size_t{1} << 20U, '\0');
  while (!server.has_exited()) {
    const ssize_t count = ::read(STDIN_FILENO, chunk.data(), chunk.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;  // The editor is gone.
    write_out(server.receive({chunk.data(), static_cast<size_t>(count)}));
    finish_output();
  }
  return server.is_shut_down() ? Exit::Fine : Exit::Failed;
}

}  // namespace gai::tools
