#include "bench/harness/process.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" char** environ;

namespace gai::bench {
namespace {

// The `gai` command must neither gain by the user's cache nor fill it.
[[maybe_unused]] const int kChildrenHaveNoCache = setenv("GAI_CACHE", "off", 1);

struct Pipe {
  Pipe() {
    if (pipe(ends) != 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends) {
      if (end >= 0) close(end);
    }
  }

  std::FILE* take_reader() { return fdopen(std::exchange(ends[0], -1), "r"); }
  std::FILE* take_writer() { return fdopen(std::exchange(ends[1], -1), "w"); }

  int ends[2];
};

double in_seconds(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

Process::Process(std::vector<std::string> arguments) {
  std::vector<char*> words;
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  Pipe to_child;
  Pipe from_child;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, to_child.ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, from_child.ends[1], STDOUT_FILENO);
  const int error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + arguments[0]);
  input_ = to_child.take_writer();
  output_ = from_child.take_reader();
}

Process::Outcome Process::finish() {
  if (id_ == 0) return {};
  std::fclose(input_);
  while (std::fgetc(output_) != EOF) continue;
  std::fclose(output_);
  int status = 0;
  rusage usage{};
  const bool ended = wait4(std::exchange(id_, 0), &status, 0, &usage) > 0;
  return {ended && status == 0, in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime)};
}

}  // namespace gai::bench
