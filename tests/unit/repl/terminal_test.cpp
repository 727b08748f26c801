// Types at the real `gai repl` through a pseudo-terminal.
#include <csignal>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "tests/support/paths.h"
#include "tests/unit/repl/prompt.h"

namespace gai::test {
namespace {

class Terminal {
 public:
  // `before_exec` runs in the new process group.
  explicit Terminal(
      const TempFolder& folder, const std::function<void()>& before_exec = [] {})
      : master_(posix_openpt(O_RDWR | O_NOCTTY)) {
    if (master_ < 0 || grantpt(master_) != 0 || unlockpt(master_) != 0)
      throw std::runtime_error("no terminal");
    const std::string device = ptsname(master_);
    const std::string program = gai_executable();
    const std::string script = folder.path("yard.gai");
    const std::string state = "XDG_STATE_HOME=" + folder.path("state");
    const char* environment[] = {state.c_str(), "TERM=xterm", "NO_COLOR=1", "LC_ALL=C", nullptr};
    child_ = fork();
    if (child_ != 0) return;
    setsid();
    before_exec();
    const int slave = open(device.c_str(), O_RDWR);
    ioctl(slave, TIOCSCTTY, 0);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(slave, stream);
    execle(program.c_str(), program.c_str(), "repl", script.c_str(), "-O0", nullptr, environment);
    _exit(127);
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() {
    if (child_ > 0 && kill(child_, SIGKILL) == 0) waitpid(child_, nullptr, 0);
    close(master_);
  }

  // Types the keys, and reads up to the text. It throws if that never comes.
  void exchange(std::string_view keys, std::string_view wanted) {
    if (write(master_, keys.data(), keys.size()) != std::ssize(keys)) throw std::runtime_error("cannot type");
    while (unread_.find(wanted) == std::string::npos) {
      constexpr int kHangMilliseconds = 120'000;
      pollfd input{.fd = master_, .events = POLLIN};
      char bytes[256];
      const ssize_t count = poll(&input, 1, kHangMilliseconds) > 0 ? read(master_, bytes, sizeof(bytes)) : 0;
      if (count <= 0) throw std::runtime_error("`" + std::string(wanted) + "` is not in:\n" + unread_);
      unread_.append(bytes, static_cast<size_t>(count));
    }
    unread_.erase(0, unread_.find(wanted) + wanted.size());
  }

  // The same, and then waits until keys go to the editor again.
  void ask(std::string_view keys, std::string_view answer, std::string_view prompt = "gai> ") {
    exchange(keys, answer);
    exchange("", prompt);
    for (termios mode{}; tcgetattr(master_, &mode) == 0 && (mode.c_lflag & ICANON) != 0;) usleep(1000);
  }

  int leave() {
    exchange("\x04", "\n");
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    return status;
  }

  // Whether the terminal is left as it was.
  bool terminate() {
    kill(child_, SIGTERM);
    waitpid(std::exchange(child_, 0), nullptr, 0);
    termios mode{};
    return tcgetattr(master_, &mode) == 0 && (mode.c_lflag & ICANON) != 0;
  }

 private:
  int master_;
  pid_t child_ = 0;
  std::string unread_;
};

TEST_F(Prompt, EditsCompletesAndRemembersInATerminal) {
  {
    Terminal terminal(folder);
    terminal.ask("", ":help");
    terminal.ask("ga\t.hea\t + 1\r", "\n11\r\n");
    terminal.ask("fn twice(x: int) {\r", "\n", "...> ");
    terminal.ask("\tprint(x, x) }\r", "\n");
    terminal.ask("twi\t(4)\r", "\n4 4\r\n");
    terminal.ask("nonsense\r", "unknown name");
    terminal.ask("\"größé\x7f\x65\"\r", "\n\"größe\"\r\n");
    EXPECT_EQ(terminal.leave(), 0);
  }
  Terminal again(folder);
  again.ask("", ":help");
  again.ask("\x10\r", "\n\"größe\"\r\n");
  EXPECT_EQ(again.leave(), 0);
}

TEST_F(Prompt, CtrlCStopsCodeAndLeavesTheWorld) {
#ifdef GAI_THREAD_SANITIZER
  GTEST_SKIP() << "ThreadSanitizer holds a signal back for as long as a script's code runs";
#endif
  Terminal terminal(folder);
  terminal.ask("", ":help");
  terminal.exchange("print(6 * 7); step(2_000_000_000)\r", "42\r\n");
  terminal.ask("\x03", "interrupted");
  terminal.ask("gate.health == 10 + iteration\r", "\ntrue\r\n");

  // Each round is slow, so that the limit on loop steps is far off.
  terminal.ask(
      "fn spin() -> float { var x = 0.0; while true { x = pow(sin(x), exp(cos(x))) + log(x) }; x }\r", "\n");
  terminal.exchange("wood = 5; print(6 * 7); spin()\r", "42\r\n");
  terminal.ask("\x03", "interrupted");
  terminal.ask("step(); wood + 1\r", "\n6\r\n");
  EXPECT_EQ(terminal.leave(), 0);
}

TEST_F(Prompt, CtrlCAtThePromptDropsTheEntry) {
  Terminal terminal(folder);
  terminal.ask("", ":help");
  terminal.ask("wood = [\r", "\n", "...> ");
  terminal.exchange("1234", "1234");
  terminal.ask("\x03", "^C");
  terminal.ask("wood + 5\r", "\n5\r\n");
  // However hard on the heels of other keys it comes, and in a search of the history too.
  for (int round = 0; round < 200; ++round) terminal.ask("wood = 7\x03", "^C");
  terminal.ask("\x12wood\x03", "^C");
  terminal.ask("wood + 6\r", "\n6\r\n");
  EXPECT_EQ(terminal.leave(), 0);
}

TEST_F(Prompt, AKillSparesTheOthersInItsProcessGroup) {
  int questions[2];
  int answers[2];
  ASSERT_TRUE(pipe(questions) == 0 && pipe(answers) == 0);
  char byte = '?';
  Terminal terminal(folder, [&] {
    if (fork() != 0) return;
    std::signal(SIGHUP, SIG_IGN);
    close(questions[1]);
    _exit(read(questions[0], &byte, 1) == 1 && write(answers[1], &byte, 1) == 1 ? 0 : 1);
  });
  close(answers[1]);
  terminal.ask("", ":help");
  EXPECT_TRUE(terminal.terminate());
  ASSERT_EQ(write(questions[1], &byte, 1), 1);
  EXPECT_EQ(read(answers[0], &byte, 1), 1);
  for (const int end : {questions[0], questions[1], answers[0]}) close(end);
}

}  // namespace
}  // namespace gai::test
