// Follows the brains' log through a run, for the notes of `gai explore`: what never happened in any run, and
// cells that get nowhere.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "gai/gai.hpp"
#include "tools/explore/running_steps.h"

namespace gai::tools::explore {

// What many runs have shown.
struct Observations {
  using Key = std::pair<std::string, std::string>;  // a cell type, and a name in it

  struct Option {
    std::string kind;
    std::string place;  // "guard.gai:7:3"
    bool has_won = false;
  };
  // A time that a cell was seen to get nowhere.
  struct Sighting {
    uint32_t seed = 0;
    int32_t iteration = 0;
    int32_t length = 0;
    std::string cell;
  };

  std::map<Key, Option> options;
  std::map<Key, bool> finished;  // whether each action that has started ever did
  // In iterations, of the times that an action, or a step such as `wait until open`, came to an end.
  std::map<Key, int32_t> longest;
  std::map<Key, Sighting> waiting;     // by action or step
  std::map<Key, Sighting> failing;     // by action or option
  std::map<Key, Sighting> dithering;   // by the options' names, as a note shows them
  std::set<std::string> listed_types;  // whose options are all in `options`

  void note_length(const Key& step, int32_t length);
  void merge(const Observations& other);
  // A line for each.
  std::vector<std::string> notes() const;
};

class Observer {
 public:
  // It takes over the world's log, so the world must not be stepped once the observer is gone. The `lasting`
  // actions are not meant to finish.
  Observer(World& world, uint32_t seed, float dt, const std::set<Observations::Key>& lasting,
           Observations& observations);
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;

  // A cell is not stuck by its own fault while a mishap lasts.
  void excuse(gai_cell cell, int32_t until) {
    excused_until_[cell.id] = std::max(excused_until_[cell.id], until);
  }
  void after_step();
  void after_run();
  // The cell and the name of each action that began in the latest step.
  const std::vector<std::pair<gai_cell, std::string>>& started() const { return started_; }

 private:
  struct Pursuit {
    int32_t began = 0;
    int32_t times_cut_short = 0;  // in quick succession, and to no purpose
    std::string channel;
    std::string successor;  // the option that last took over
  };
  // The log has no line for the end of a wait, so the observer looks now and then whether it still lasts.
  struct Wait {
    int32_t length() const { return last_seen - began; }

    int32_t began = 0;
    int32_t last_seen = 0;
  };
  struct History {
    std::string type;
    std::string name;
    std::map<std::string, Pursuit> options;
    std::map<std::string, int32_t> actions;       // those that run, and since when
    std::map<std::string, Wait> waits;            // those that may still last, by their text
    std::map<std::string, std::string> given_up;  // by channel, the option that has just been
    std::string failed;                           // the latest to
    std::deque<int32_t> failures;                 // the iterations of the last few
    int32_t last_success = 0;
  };

  void read(const gai_log_line& line);
  void read_option_line(History& cell, std::string_view verb, const std::string& name, int32_t now);
  void read_action_line(History& cell, std::string_view verb, const std::string& name, int32_t now);
  void begin_wait(History& cell, const std::string& title, int32_t now);
  void follow_waits(gai_cell id, History& cell);
  void note_if_stuck(const History& cell, const std::vector<RunningStep>& steps);
  void list_options(gai_cell cell);
  int32_t iterations_in(float seconds) const;

  World& world_;
  uint32_t seed_;
  float dt_;
  const std::set<Observations::Key>& lasting_;
  Observations& seen_;
  std::unordered_map<uint64_t, History> cells_;
  std::unordered_map<uint64_t, int32_t> excused_until_;
  std::vector<gai_cell> newcomers_;
  std::vector<std::pair<gai_cell, std::string>> started_;
  std::vector<std::pair<gai_cell, std::string>> starting_;
};

}  // namespace gai::tools::explore
