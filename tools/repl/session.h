// One world and the console on it. Takes an entry, and writes what came of it to stdout and stderr.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "gai/console.h"
#include "tools/repl/command_table.h"
#include "tools/repl/completion.h"
#include "tools/repl/timeline.h"
#include "tools/script.h"
#include "tools/serving.h"

namespace gai::tools::repl {

class Session {
 public:
  // Starts a world of the program. Throws if there is none to go on with.
  Session(const ReplOptions& options, Program& program);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() = default;

  void enter(const std::string& entry);

  bool has_ended() const { return has_ended_; }
  // Whether anything so far had an error or a fault.
  bool has_failed() const;
  Scope scope() const;

 private:
  friend std::span<const Command> all_commands();

  struct Watch {
    std::string expression;
    std::string shown{};
  };

  // session.cpp
  gai_world_def printing_def();
  void run_command(const std::string& entry);
  void run_code(const std::string& code);
  gai_snippet snippet(const std::string& code) const { return {entry_name_.c_str(), code.c_str()}; }
  bool settle(gai_status status, bool shows_all_warnings = false);
  void show_diagnostics(bool shows_all_warnings);
  void show_output(gai_program* program);
  void show_value(const std::string& text) const;
  void show_watches(bool even_unchanged);
  void fail(std::string_view message);

  // commands.cpp
  void help(const std::string& argument);
  void cells(const std::string& argument);
  void why(const std::string& argument);
  void type(const std::string& argument);
  void vars(const std::string& argument);
  void watch(const std::string& argument);
  void unwatch(const std::string& argument);
  void back(const std::string& argument);
  void save(const std::string& argument);
  void load(const std::string& argument);
  void reload(const std::string& argument);
  void time(const std::string& argument);
  void quit(const std::string& argument);

  // viewer.cpp
  void inspect(const std::string& argument);
  void serve_viewer(const std::stop_token& stop);
  void step_for_viewer(float dt);

  const ReplOptions& options_;
  Jobs jobs_;
  World world_;
  Timeline timeline_;
  std::unique_ptr<gai_console, void (*)(gai_console*)> console_;
  std::vector<Watch> watches_;
  size_t entries_ = 0;
  std::string entry_name_;
  std::chrono::duration<double> running_time_{};  // of the latest entry that was code
  bool has_ended_ = false;
  bool has_failed_ = false;
  mutable std::mutex mutex_;  // of all the above, once there is a viewer's thread
  std::optional<Serving> serving_;
  std::jthread viewer_thread_;
};

}  // namespace gai::tools::repl
