// Runs a program to its end and gathers what it wrote.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gai::test {

struct ProcessOptions {
  std::string folder;                    // Where it runs; by default, where the test does.
  std::string input;                     // All of its stdin.
  std::vector<std::string> environment;  // NAME=value, on top of the test's own.
  bool merge_errors = false;             // Sends stderr to `output` too, in the order written.
  unsigned timeout_seconds = 300;        // Ends a program that hangs, with SIGALRM.
};

struct ProcessResult {
  int exit_code = 0;  // As in a shell: 128 + N after signal N, and 127 if the program could not start.
  std::string output;
  std::string errors;
};

// The first word is the program; without a slash it is looked up on PATH.
ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options = {});

ProcessResult run_gai(std::vector<std::string> arguments, const ProcessOptions& options = {});

// Splits at spaces, with a shell's '...', "..." and backslash. Throws if a quote is left open.
std::vector<std::string> split_arguments(std::string_view line);

}  // namespace gai::test
