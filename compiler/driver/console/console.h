// A console checks the whole script with each line, but makes code only for the line and what it calls, and
// runs that on the world as a guest. Only a declaration that the world's own code can see costs a reload.
// Every method refuses as the API does, by throwing.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "compiler/driver/console/draft.h"
#include "compiler/driver/console/optimiser.h"
#include "compiler/driver/console/variables.h"
#include "gai/console.h"

struct gai_console {
 public:
  explicit gai_console(const gai_console_def& def);

  // Runs the body of a console call, and turns any exception into a status.
  gai_status attempt(const std::function<void()>& call) noexcept;

  gai_value run(const gai::driver::Line& line);
  gai_value peek(const gai::driver::Line& expression);
  const char* type_of(const gai::driver::Line& expression);
  void reload();
  void load(const std::function<gai_status(gai_world*)>& replace_state);

  gai_program* program() const { return latest_.get(); }
  gai_changes changes() const { return {changes_.data(), changes_.size()}; }
  gai_variables variables() const { return {shown_variables_.data(), shown_variables_.size()}; }
  const char* declarations() const { return declarations_.c_str(); }
  gai_module* module() const;
  gai_tier tier() const { return tier_; }
  std::chrono::nanoseconds stepping_time() const { return stepping_time_; }

 private:
  using Draft = gai::driver::Draft;
  using Line = gai::driver::Line;

  struct Compiled {
    gai::driver::SharedProgram program;
    gai::api::SharedModule module;
  };

  // console.cpp
  gai_program& check(const Line& line);
  gai_value execute(const Compiled& code, bool may_change);
  void adopt_optimised_code();
  void publish();
  void expect_ok(gai_status status) const;

  // edits.cpp
  void declare(const Line& line);
  bool is_unseen_by_world(const Line& line);
  void drop_what_files_declare(Draft& draft, const gai_program& files);
  void drop_what_fails(Draft& draft);
  gai::driver::SharedProgram check_for_world(Draft& draft, const Line* line = nullptr) const;
  void migrate(Draft draft, gai_program& program);
  void note_world_changes();
  void note(gai_change_kind kind, const std::string& name, const std::string& message);
  void note_dropped(const std::vector<gai::driver::Dropped>& variables);

  const gai_console_def def_;
  gai_world& world_;
  Draft draft_;
  std::set<std::string> unseen_lines_;  // amendments that the world's module was made without
  gai::driver::Variables variables_;
  gai_tier tier_;
  gai::driver::Optimiser optimiser_;
  std::map<std::string, Compiled> peeks_;  // by name, text and the types of the variables

  // Keeps alive what the latest call returned pointers into.
  gai::driver::SharedProgram latest_;
  gai::api::SharedModule latest_code_;
  std::deque<std::string> texts_;
  std::vector<gai_change> changes_;
  std::vector<gai_variable> shown_variables_;
  std::pmr::monotonic_buffer_resource type_arena_;
  std::optional<gai::api::Types> shown_types_;
  std::string declarations_;
  std::chrono::nanoseconds stepping_time_{};
};
