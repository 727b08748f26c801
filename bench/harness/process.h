// A child process, with pipes to its stdin and from its stdout.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include <sys/types.h>

namespace gai::bench {

class Process {
 public:
  // The first argument is the program, which is looked for on the PATH.
  explicit Process(std::vector<std::string> arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { finish(); }

  std::FILE* input() const { return input_; }
  std::FILE* output() const { return output_; }

  struct Outcome {
    bool succeeded;
    double cpu_seconds;
  };
  // Closes its input, drops the rest of its output, and waits for its end.
  Outcome finish();

 private:
  pid_t id_ = 0;
  std::FILE* input_ = nullptr;
  std::FILE* output_ = nullptr;
};

}  // namespace gai::bench
