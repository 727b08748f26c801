// Tries plainer scenarios, and keeps each that still fails in the same place.
#include <algorithm>

#include "tools/explore/search.h"

namespace gai::tools::explore {
namespace {

class Shrinker {
 public:
  Shrinker(const Subject& subject, Failure failure, Clock::time_point deadline)
      : subject_(subject), best_(std::move(failure)), deadline_(deadline) {}

  Failure run() {
    drop_mishaps();
    lower([](Scenario& scenario) -> int32_t& { return scenario.explored_steps; }, 0);
    drop_mishaps();
    for (size_t i = 0; i < best_.scenario.mishaps.size(); ++i)
      lower([i](Scenario& scenario) -> int32_t& { return scenario.mishaps[i].steps; }, 1);
    return std::move(best_);
  }

 private:
  bool keep_if_it_fails(Scenario scenario) {
    if (Clock::now() >= deadline_) return false;
    Playthrough run(subject_, scenario.seed);
    std::optional<Failure> failure = replay(run, std::move(scenario), deadline_);
    if (!failure || failure->place != best_.place) return false;
    best_ = std::move(*failure);
    return true;
  }

  // All at once, then by halves, and so on down to single ones.
  void drop_mishaps() {
    for (size_t count = best_.scenario.mishaps.size(); count > 0; count /= 2) {
      for (size_t first = 0; first < best_.scenario.mishaps.size() && Clock::now() < deadline_;) {
        Scenario fewer = best_.scenario;
        const auto at = [&](size_t index) {
          return fewer.mishaps.begin() + static_cast<ptrdiff_t>(std::min(index, fewer.mishaps.size()));
        };
        fewer.mishaps.erase(at(first), at(first + count));
        if (!keep_if_it_fails(std::move(fewer))) first += count;
      }
    }
  }

  // Tries the least value of a number in the scenario, and then bisects.
  template <typename Number>
  void lower(const Number& number, int32_t least) {
    const size_t mishaps = best_.scenario.mishaps.size();
    for (int32_t tried = least; best_.scenario.mishaps.size() == mishaps && least < number(best_.scenario);) {
      Scenario lowered = best_.scenario;
      number(lowered) = tried;
      if (!keep_if_it_fails(std::move(lowered))) least = tried + 1;
      if (best_.scenario.mishaps.size() == mishaps) tried = least + ((number(best_.scenario) - least) / 2);
    }
  }

  const Subject& subject_;
  Failure best_;
  Clock::time_point deadline_;
};

}  // namespace

Failure shrink(const Subject& subject, Failure failure, Clock::time_point deadline) {
  return Shrinker(subject, std::move(failure), deadline).run();
}

}  // namespace gai::tools::explore
