#include "tools/lsp/framing.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace gai::tools::lsp {
namespace {

constexpr size_t kMaxHeaderLine = 4096;

std::optional<size_t> content_length(std::string_view line) {
  const auto name = std::ranges::search(line, std::string_view("content-length:"), {}, [](char byte) {
    return std::tolower(static_cast<unsigned char>(byte));
  });
  if (name.empty()) return std::nullopt;
  std::string_view value(name.end(), line.end());
  while (value.starts_with(' ')) value.remove_prefix(1);
  size_t length = 0;
  if (std::from_chars(value.data(), value.data() + value.size(), length).ec != std::errc())
    return std::nullopt;
  return length;
}

}  // namespace

void MessageReader::add(std::string_view bytes) {
  buffer_.erase(0, read_).append(bytes);
  read_ = 0;
}

bool MessageReader::read_header() {
  for (size_t end = 0; (end = buffer_.find('\n', read_)) != std::string::npos;) {
    const std::string_view line = std::string_view(buffer_).substr(read_, end - read_);
    read_ = end + 1;
    if (length_ && (line.empty() || line == "\r")) return true;
    if (const std::optional<size_t> length = content_length(line)) length_ = length;
  }
  if (buffer_.size() - read_ > kMaxHeaderLine) read_ = buffer_.size() - kMaxHeaderLine;
  return false;
}

std::optional<std::string> MessageReader::next() {
  in_body_ = in_body_ || read_header();
  if (!in_body_ || !length_) return std::nullopt;
  // The body of an overlong message is then passed over like any other noise.
  const size_t length = *length_ > kMaxMessageBytes ? 0 : *length_;
  if (buffer_.size() - read_ < length) return std::nullopt;
  read_ += length;
  in_body_ = false;
  length_.reset();
  return buffer_.substr(read_ - length, length);
}

std::string framed(std::string_view body) {
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + std::string(body);
}

}  // namespace gai::tools::lsp
