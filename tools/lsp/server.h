// The language server, as a function from the bytes that an editor sends to the bytes that it gets back.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tools/lsp/framing.h"
#include "tools/lsp/problems.h"
#include "tools/lsp/session.h"

namespace gai::tools::lsp {

class Server {
 public:
  explicit Server(Disk disk) : session_{Workspace(std::move(disk))} {}

  // Takes any bytes, cut anywhere. Edits that arrive together are checked once. In a large workspace they
  // wait for `check`, and a request that a later edit has overtaken is refused, so that no work piles up.
  std::string receive(std::string_view bytes);
  // How long the editor should have been silent before `check` is called. Nothing if no check is due.
  std::optional<std::chrono::milliseconds> pause_before_check() const;
  std::string check();

  bool has_exited() const { return has_exited_; }
  // Whether the editor announced the end, as it should.
  bool is_shut_down() const { return stage_ == Stage::ShutDown; }

 private:
  enum class Stage : uint8_t { New, Serving, ShutDown };

  // `later` are the messages that have arrived behind it.
  void handle(Json& message, std::span<const Json> later);
  Json answer(const std::string& method, const Json& params);
  void handle_notification(const std::string& method, const Json& params);
  void publish_problems_if_quick();
  void publish_problems();
  void send(Json message);
  void send_error(const Json& id, ErrorCode code, const std::string& message);
  void log(const std::string& message);

  Session session_;
  MessageReader reader_;
  std::string output_;
  Stage stage_ = Stage::New;
  bool has_exited_ = false;
  bool has_news_ = false;
  ProblemsByPath published_;
};

}  // namespace gai::tools::lsp
