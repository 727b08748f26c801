// Catches the errors and warnings that LLVM reports to a context. Its back end and its bitcode reader report
// them that way, and a context without a handler prints the error and ends the process.
#pragma once

#include <string>
#include <vector>

#include <llvm-c/Types.h>

namespace gai::link {

// The context's diagnostic handler, for as long as it lives.
class ErrorCapture {
 public:
  explicit ErrorCapture(LLVMContextRef context);
  ErrorCapture(const ErrorCapture&) = delete;
  ErrorCapture& operator=(const ErrorCapture&) = delete;
  ~ErrorCapture();

  // Empty if there was none.
  const std::string& first_error() const { return first_error_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  LLVMContextRef context_;
  std::string first_error_;
  std::vector<std::string> warnings_;
};

}  // namespace gai::link
