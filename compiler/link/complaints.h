// LLVM's back end and its bitcode reader tell their context of an error, and a context without a handler
// prints it and ends the process.
#pragma once

#include <string>
#include <vector>

#include <llvm-c/Types.h>

namespace gai::link {

// While one lives, it takes the context's errors and warnings.
class Complaints {
 public:
  explicit Complaints(LLVMContextRef context);
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints();

  // Empty if there was none.
  const std::string& first_error() const { return first_error_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  LLVMContextRef context_;
  std::string first_error_;
  std::vector<std::string> warnings_;
};

}  // namespace gai::link
