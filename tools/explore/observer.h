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

namespace gai::tools::explore {

// What many runs have shown.
struct Observations {
  using Key = std::pair<std::string, std::string>;  // a cell type, and a name in it

  struct Option {
    std::string kind;
    std::string place;  // "guard.gai:7:3"
    bool has_won = false;
  };
  struct Action {
    bool has_finished = false;
    int32_t longest = 0;  // in iterations, of the runs of it that ended
  };
  // The first time that a cell was seen to get nowhere.
  struct Sighting {
    uint32_t seed = 0;
    int32_t iteration = 0;
    int32_t length = 0;
    std::string cell;
  };

  std::map<Key, Option> options;
  std::map<Key, Action> actions;
  std::map<Key, Sighting> waiting;     // by action
  std::map<Key, Sighting> failing;     // by action or option
  std::map<Key, Sighting> dithering;   // by the options' names, as a note shows them
  std::set<std::string> listed_types;  // whose options are all in `options`

  void merge(const Observations& other);
  // A line for each.
  std::vector<std::string> notes() const;
};

class Observer {
 public:
  // It takes over the world's log, so the world must not be stepped once the observer is gone.
  Observer(World& world, uint32_t seed, float dt, Observations& observations);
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
  struct History {
    std::string type;
    std::string name;
    std::map<std::string, Pursuit> options;
    std::map<std::string, int32_t> actions;       // those that run, and since when
    std::map<std::string, std::string> given_up;  // by channel, the option that has just been
    std::string failed;                           // the latest to
    std::deque<int32_t> failures;                 // the iterations of the last few
    int32_t last_success = 0;
    int32_t last_line = 0;
  };

  void read(const gai_log_line& line);
  void read_option_line(History& cell, std::string_view verb, const std::string& name, int32_t now);
  void read_action_line(History& cell, std::string_view verb, const std::string& name, int32_t now);
  void list_options(gai_cell cell);
  int32_t iterations_in(float seconds) const;

  World& world_;
  uint32_t seed_;
  float dt_;
  Observations& seen_;
  std::unordered_map<uint64_t, History> cells_;
  std::unordered_map<uint64_t, int32_t> excused_until_;
  std::vector<gai_cell> newcomers_;
  std::vector<std::pair<gai_cell, std::string>> started_;
  std::vector<std::pair<gai_cell, std::string>> starting_;
};

}  // namespace gai::tools::explore
