// Cuts a stream of bytes into messages: each is a header with a `Content-Length`, an empty line, and a body.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gai::tools::lsp {

inline constexpr size_t kMaxMessageBytes = size_t{64} << 20;

// Anything before a `Content-Length` is skipped, so the reader recovers after a malformed message.
class MessageReader {
 public:
  void add(std::string_view bytes);
  // The next body, once all of it is here. One that is too long is dropped, and comes out empty.
  std::optional<std::string> next();

 private:
  bool read_header();

  std::string buffer_;
  size_t read_ = 0;
  std::optional<size_t> length_;
  bool in_body_ = false;
};

std::string framed(std::string_view body);

}  // namespace gai::tools::lsp
