// The few things of the Language Server Protocol that its features share, as plain data.
#pragma once

#include <compare>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace gai::tools::lsp {

// Both count from 0. `character` counts UTF-16 code units.
struct Position {
  uint32_t line = 0;
  uint32_t character = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

struct Range {
  Position start;
  Position end;

  friend auto operator<=>(const Range&, const Range&) = default;
};

struct Location {
  std::string path;
  Range range;

  friend auto operator<=>(const Location&, const Location&) = default;
};

struct TextEdit {
  Range range;
  std::string text;
};

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803,
};

// Ends a request with an error, whose message the editor shows.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(const std::string& message, ErrorCode code = ErrorCode::RequestFailed)
      : std::runtime_error(message), code_(code) {}

  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace gai::tools::lsp
