// `gai lsp`: the language server on stdin and stdout.
#include <algorithm>
#include <cerrno>
#include <chrono>
#include <optional>

#include <poll.h>
#include <unistd.h>

#include "tools/commands/commands.h"
#include "tools/lsp/server.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

bool editor_sends_within(std::chrono::milliseconds time) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return ::poll(&input, 1, static_cast<int>(time.count())) > 0;
}

// Waits for input, and gives all that has come. It is empty if the editor is gone.
std::string read_from_editor() {
  // A pipe holds less than one edit of a large file, so the editor needs a moment to fill it again.
  constexpr std::chrono::milliseconds kRefill{1};
  constexpr size_t kChunkBytes = size_t{1} << 16U;
  std::string bytes;
  do {
    const size_t size = bytes.size();
    bytes.resize(size + kChunkBytes);
    const ssize_t count = ::read(STDIN_FILENO, &bytes[size], kChunkBytes);
    bytes.resize(size + static_cast<size_t>(std::max<ssize_t>(count, 0)));
    if (count == 0 || (count < 0 && errno != EINTR)) break;
  } while (bytes.empty() || (bytes.size() < lsp::kMaxMessageBytes && editor_sends_within(kRefill)));
  return bytes;
}

void send_to_editor(const std::string& bytes) {
  write_out(bytes);
  finish_output();
}

}  // namespace

Exit lsp_command() {
  lsp::Server server(lsp::real_disk());
  for (bool is_gone = false; !is_gone && !server.has_exited();) {
    const std::string bytes = read_from_editor();
    is_gone = bytes.empty();
    send_to_editor(server.receive(bytes));
    const std::optional<std::chrono::milliseconds> pause = server.pause_before_check();
    if (pause && (is_gone || !editor_sends_within(*pause))) send_to_editor(server.check());
  }
  return server.is_shut_down() ? Exit::Fine : Exit::Failed;
}

}  // namespace gai::tools
