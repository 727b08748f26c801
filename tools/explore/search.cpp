#include "tools/explore/search.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <random>
#include <thread>

#include "tools/terminal.h"

namespace gai::tools::explore {
namespace {

// Of the time, once there is a failure: the first share goes to whole runs, and the rest up to the second to
// runs no longer than that failure's.
constexpr double kShareOfWholeRuns = 0.6;
constexpr double kShareOfAllRuns = 0.9;
constexpr int64_t kShortRunsForEachRun = 20;  // with `--runs`
constexpr uint32_t kSeeds = uint32_t{1} << 31U;

// Some bugs need a calm game and some a wild one, so each run draws how often mishaps come, and of which
// kind.
class MishapSource {
 public:
  MishapSource(const Subject& subject, uint32_t seed, int32_t length)
      : actions_(subject.extern_actions), random_(seed) {
    constexpr uint32_t kRarities[] = {0, 50, 10, 2};
    rarity_ = actions_.empty() ? 0 : kRarities[seed % std::size(kRarities)];
    failures_in_four_ = below(5);
    // A calm end shows whether the cells recover.
    calm_from_ = below(2) == 0 ? length / 4 : length;
  }

  // Most strike an action that has just begun, at once or later. The rest also reach those that take no time.
  std::optional<Mishap> draw(int32_t step, World& world, Observer& observer) {
    constexpr size_t kMostRemembered = 16;
    for (const auto& start : observer.started()) {
      if (std::ranges::count(actions_, start.second) == 0) continue;
      (recent_.size() < kMostRemembered ? recent_.emplace_back() : recent_[below(recent_.size())]) = start;
    }
    if (rarity_ == 0 || step >= calm_from_ || below(rarity_) != 0) return std::nullopt;
    const std::vector<gai_cell> cells = world.cells();
    if (cells.empty()) return std::nullopt;
    const auto [cell, action] = recent_.empty() || below(4) == 0
                                    ? std::pair(cells[below(cells.size())], actions_[below(actions_.size())])
                                    : recent_[below(recent_.size())];
    const auto place = std::ranges::find(cells, cell.id, &gai_cell::id);
    if (place == cells.end()) return std::nullopt;
    const bool fails = below(4) < failures_in_four_;
    const auto steps = static_cast<int32_t>(1 + below(size_t{1} << below(fails ? 5 : 8)));
    observer.excuse(cell, world.iteration() + steps);
    return Mishap{step, static_cast<size_t>(place - cells.begin()), action, steps, fails};
  }

 private:
  // The standard fixes this engine's numbers, but not those of its distributions.
  size_t below(size_t count) { return random_() % count; }

  const std::vector<std::string>& actions_;
  std::mt19937 random_;
  uint32_t rarity_ = 0;  // one iteration in so many has a mishap; 0 for none
  size_t failures_in_four_ = 0;
  int32_t calm_from_ = 0;
  std::vector<std::pair<gai_cell, std::string>> recent_;
};

bool is_shorter(const Failure& a, const Failure& b) {
  const auto size = [](const Scenario& one) { return std::tuple(one.steps, one.mishaps.size(), one.seed); };
  return size(a.scenario) < size(b.scenario);
}

class Searcher {
 public:
  Searcher(const Subject& subject, const ExploreOptions& options) : subject_(subject), options_(options) {}

  Findings run() {
    play_on_all_threads(options_.runs.value_or(kSeeds), std::nullopt);
    if (!findings_.failures.empty()) {
      const int32_t longest = std::ranges::max(findings_.failures, is_shorter).scenario.steps;
      if (longest > 1)
        play_on_all_threads(options_.runs ? *options_.runs * (1 + kShortRunsForEachRun) : kSeeds, longest);
    }
    std::vector<Failure>& failures = findings_.failures;
    // A large world needs time to shrink in, even if that takes longer than was asked for.
    for (size_t i = 0; i < failures.size(); ++i)
      failures[i] =
          shrink(subject_, failures[i],
                 moment(1 + (0.5 * static_cast<double>(i + 1) / static_cast<double>(failures.size()))));
    std::ranges::sort(failures, is_shorter);
    return std::move(findings_);
  }

 private:
  // When that share of the time has passed.
  Clock::time_point moment(double share) const {
    if (!options_.seconds) return Clock::time_point::max();
    return start_ + std::chrono::duration_cast<Clock::duration>(
                        std::chrono::duration<double>(*options_.seconds * share));
  }

  bool is_time_up(bool is_short_run) const {
    return is_cancelled_ || Clock::now() >= moment(is_short_run  ? kShareOfAllRuns
                                                   : has_failed_ ? kShareOfWholeRuns
                                                                 : 1);
  }

  void play_on_all_threads(int64_t last_run, std::optional<int32_t> cut_at) {
    next_run_ = findings_.runs;
    const uint32_t threads = options_.world.threads != 0 ? options_.world.threads
                                                         : std::max(1U, std::thread::hardware_concurrency());
    std::vector<std::future<void>> workers;
    for (uint32_t i = 0; i < threads; ++i)
      workers.push_back(std::async(std::launch::async, [=, this] { work(last_run, cut_at); }));
    for (std::future<void>& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
        show_progress(last_run);
    }
    for (std::future<void>& worker : workers) worker.get();
  }

  void show_progress(int64_t last_run) {
    const std::scoped_lock lock(mutex_);
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    const double share = std::max(options_.seconds ? seconds / *options_.seconds : 0,
                                  static_cast<double>(findings_.runs) / static_cast<double>(last_run));
    progress_.show_bar(share, counted(static_cast<size_t>(findings_.runs), "run") + ", " +
                                  counted(findings_.failures.size(), "failure"));
  }

  void work(int64_t last_run, std::optional<int32_t> cut_at) {
    Observations seen;
    try {
      // The first run always starts, so that even the shortest search says something.
      for (int64_t run = next_run_++; run < last_run && (run == 0 || !is_time_up(cut_at.has_value()));
           run = next_run_++)
        play(run, cut_at, seen);
    } catch (...) {
      is_cancelled_ = true;
      throw;
    }
    const std::scoped_lock lock(mutex_);
    findings_.observations.merge(seen);
  }

  // Some bugs show only in an old world, so a few runs are long.
  int32_t length_of(int64_t run) const {
    constexpr int32_t kUsualSteps = 1000;
    return options_.steps.value_or(run % 15 == 14 ? 10 * kUsualSteps : kUsualSteps);
  }

  // A whole run goes on after its first failure, for the sake of the notes.
  void play(int64_t number, std::optional<int32_t> cut_at, Observations& seen) {
    Scenario scenario{
        .seed = static_cast<uint32_t>((options_.world.seed + static_cast<uint64_t>(number)) % kSeeds)};
    Playthrough run(subject_, scenario.seed);
    Observer observer(run.world(), scenario.seed, options_.dt, subject_.lasting, seen);
    MishapSource mishaps(subject_, scenario.seed, length_of(number));
    std::optional<Failure> failure;
    const auto may_go_on = [&](bool has_passed) {
      if (!has_passed && !failure) failure = Failure{run.failure_place(), scenario};
      return has_passed || (!cut_at && !run.has_stopped() && scenario.steps > 0);
    };

    bool is_running = may_go_on(run.start());
    while (is_running && scenario.steps < cut_at.value_or(length_of(number)) &&
           (scenario.steps == 0 || !is_time_up(cut_at.has_value()))) {
      scenario.explored_steps = ++scenario.steps;
      if (!may_go_on(run.run_explore_blocks())) break;
      if (auto mishap = mishaps.draw(scenario.steps - 1, run.world(), observer);
          mishap && run.inflict(*mishap))
        scenario.mishaps.push_back(*mishap);
      is_running = may_go_on(run.step());
      observer.after_step();
    }
    if (is_running) observer.after_run();
    record(scenario.steps, failure);
  }

  void record(int32_t iterations, const std::optional<Failure>& failure) {
    const std::scoped_lock lock(mutex_);
    ++findings_.runs;
    findings_.iterations += iterations;
    if (!failure) return;
    has_failed_ = true;
    const auto known = std::ranges::find(findings_.failures, failure->place, &Failure::place);
    if (known == findings_.failures.end()) {
      findings_.failures.push_back(*failure);
    } else if (is_shorter(*failure, *known)) {
      *known = *failure;
    }
  }

  const Subject& subject_;
  const ExploreOptions& options_;
  Clock::time_point start_ = Clock::now();
  Progress progress_{0};
  std::atomic<int64_t> next_run_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::atomic<bool> is_cancelled_ = false;
  std::mutex mutex_;  // guards `findings_` while the threads run
  Findings findings_;
};

}  // namespace

Findings search(const Subject& subject, const ExploreOptions& options) {
  return Searcher(subject, options).run();
}

}  // namespace gai::tools::explore
