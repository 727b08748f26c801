#include "tests/support/process.h"

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/paths.h"
#include "tests/support/temp_folder.h"

namespace gai::test {
namespace {

constexpr int kCannotStart = 127;
constexpr int kSignalBase = 128;

// No `gai` that a test starts, in whatever way, may read or fill the user's cache.
[[maybe_unused]] const int kCacheIsOff = setenv("GAI_CACHE", "off", 1);

bool redirect(int stream, const std::string& path, int flags) {
  const int file = open(path.c_str(), flags | O_CLOEXEC);
  return file >= 0 && dup2(file, stream) >= 0;
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options) {
  // Files, unlike pipes, never fill up, so nothing has to be read while the program runs.
  const TempFolder streams;
  const std::string input = streams.write("input", options.input);
  const std::string output = streams.write("output", "");
  const std::string errors = streams.write("errors", "");

  std::vector<std::string> words = command;
  if (!options.environment.empty()) {
    words.insert(words.begin(), options.environment.begin(), options.environment.end());
    words.insert(words.begin(), "env");
  }
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    const bool ready = redirect(STDIN_FILENO, input, O_RDONLY) &&
                       redirect(STDOUT_FILENO, output, O_WRONLY | O_APPEND) &&
                       redirect(STDERR_FILENO, options.merge_errors ? output : errors, O_WRONLY | O_APPEND) &&
                       (options.folder.empty() || chdir(options.folder.c_str()) == 0);
    alarm(options.timeout_seconds);
    if (ready) execvp(arguments.front(), arguments.data());
    _exit(kCannotStart);
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waitpid");
  }
  return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalBase + WTERMSIG(status),
          .output = streams.read("output"),
          .errors = streams.read("errors")};
}

ProcessResult run_gai(std::vector<std::string> arguments, const ProcessOptions& options) {
  arguments.insert(arguments.begin(), gai_executable());
  return run_process(arguments, options);
}

std::vector<std::string> split_arguments(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && (c == ' ' || c == '\t')) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const bool escapes = c == '\\' && i + 1 < line.size() &&
                         (quote == 0 || (quote == '"' && (line[i + 1] == '"' || line[i + 1] == '\\')));
    if (escapes) {
      words.back() += line[++i];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw std::invalid_argument("a quote is left open in: " + std::string(line));
  return words;
}

}  // namespace gai::test
