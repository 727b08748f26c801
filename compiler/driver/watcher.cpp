// One thread looks at the files and compiles each edit quickly. Another optimises the latest edit, so that a
// slow optimisation never delays the next. The game's thread only takes updates from a queue: even freeing
// their code is left to the first thread.
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include <sys/resource.h>

#include "compiler/driver/watched_source.h"
#include "runtime/api/errors.h"

namespace gai::driver {
namespace {

using WatchClock = std::chrono::steady_clock;

// How long a file must be missing or empty before that counts as an edit. An empty script is valid, and would
// drop every cell.
constexpr std::chrono::milliseconds kMissingFileGrace{1000};
// How long to wait after a change before looking again. It can be short, because the files are compared once
// more after they are compiled.
constexpr std::chrono::milliseconds kDebounce{4};
// The watcher sleeps at least this many times as long as it took to read the files.
constexpr int kIdleShare = 20;

// Lets the game and the next edit go first, also before the threads that this one starts. Only on Linux does
// each thread have a niceness of its own.
void lower_thread_priority() {
#ifdef __linux__
  constexpr int kNicer = 5;
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kNicer);
#endif
}

}  // namespace

class Watcher {
 public:
  explicit Watcher(const gai_watcher_def& def) : source_(def), interval_(def.interval_ms) {
    follower_ = std::thread([this] { keep_going([this] { follow(); }); });
    try {
      if (source_.wants_optimising())
        optimiser_ = std::thread([this] {
          lower_thread_priority();
          keep_going([this] { optimise(); });
        });
    } catch (...) {
      stop();
      throw;
    }
  }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { stop(); }

  void prepare_for(gai_world* world) {
    const std::scoped_lock lock(world_mutex_);
    world_ = world;
  }

  const gai_update* poll(std::chrono::milliseconds wait) noexcept {
    std::unique_lock lock(mutex_);
    if (wait.count() > 0) changed_.wait_for(lock, wait, [&] { return !waiting_.empty(); });
    if (waiting_.empty()) return nullptr;
    given_.splice(given_.end(), waiting_, waiting_.begin());
    const Update& update = given_.back();
    shown_ = {update.kind, update.module.get(), update.program.get(), update.message.c_str()};
    return &shown_;
  }

 private:
  void stop() {
    {
      const std::scoped_lock lock(mutex_);
      is_stopping_ = true;
    }
    changed_.notify_all();
    follower_.join();
    if (optimiser_.joinable()) optimiser_.join();
  }

  // Sleeps, and returns false if the watcher is to stop.
  bool rest(WatchClock::duration time) {
    std::unique_lock lock(mutex_);
    return !changed_.wait_for(lock, time, [&] { return is_stopping_; });
  }

  // Only an allocation failure can throw here, and the next attempt may succeed.
  template <typename Work>
  void keep_going(Work work) {
    while (api::at_api_boundary(nullptr, work) != GAI_OK && rest(kMissingFileGrace)) {
    }
  }

  void follow() {
    for (std::optional<WatchedFiles> files; !files || await_edit(*files);) {
      WatchedFiles read = source_.no_files();
      // An edit is hardly ever in the cache, and writing it there would delay it.
      Update update = source_.build(read, GAI_TIER_UNOPTIMISED, files ? Caching::Off : Caching::AsAsked);
      if (update.module != nullptr) prepare(*update.module);
      // What has changed meanwhile may have been read half-written.
      const bool is_whole = read.read_again().has_same_contents(read) && !read.has_lost_files_since(settled_);
      if (!is_whole && !rest(interval_)) return;
      if (!is_whole) continue;
      publish(std::move(update), read);
      files = std::move(read);
    }
  }

  // Until the files differ from `built` and have stood still between two looks. False if the watcher is to
  // stop.
  bool await_edit(const WatchedFiles& built) {
    WatchClock::duration pause = interval_;
    WatchClock::time_point changed_at = WatchClock::now();
    for (settled_ = built; rest(pause);) {
      free_old_updates();
      const WatchClock::time_point start = WatchClock::now();
      WatchedFiles now = built.read_again();
      pause = std::max<WatchClock::duration>(interval_, (WatchClock::now() - start) * kIdleShare);
      if (!now.has_same_contents(settled_)) {
        settled_ = std::move(now);
        changed_at = start;
        pause = std::min(interval_, kDebounce);
      } else if (!now.has_same_contents(built) &&
                 (!now.has_lost_files_since(built) || start - changed_at >= kMissingFileGrace)) {
        return true;
      }
    }
    return false;
  }

  void prepare(gai_module& module) {
    const std::scoped_lock lock(world_mutex_);
    // After a failure the reload does the work itself.
    if (world_ != nullptr) gai_world_prepare_reload(world_, &module, nullptr);
  }

  void publish(Update update, const WatchedFiles& files) {
    const bool is_edit = update.kind == GAI_UPDATE_EDIT;
    std::list<Update> unwanted;
    const std::scoped_lock lock(mutex_);
    for (auto next = waiting_.begin(); next != waiting_.end();) {
      const auto earlier = next++;
      if (is_edit || earlier->kind == GAI_UPDATE_ERROR) unwanted.splice(unwanted.end(), waiting_, earlier);
    }
    waiting_.push_back(std::move(update));
    if (is_edit) ++edits_;
    if (is_edit && source_.wants_optimising()) unoptimised_ = files;
    changed_.notify_all();
  }

  void optimise() {
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return is_stopping_ || unoptimised_; });
      if (is_stopping_) return;
      WatchedFiles files = *std::exchange(unoptimised_, std::nullopt);
      const uint64_t edit = edits_;
      lock.unlock();
      Update update = source_.build(files, GAI_TIER_OPTIMISED, Caching::AsAsked);
      lock.lock();
      if (edit == edits_) waiting_.push_back(std::move(update));
      changed_.notify_all();
      lock.unlock();
    }
  }

  // An update is kept until the game has taken a later module, by which time its world no longer uses the old
  // one. So old code is freed on this thread, and not during the game's reload.
  void free_old_updates() {
    constexpr size_t kKept = 3;
    std::list<Update> old;
    const std::scoped_lock lock(mutex_);
    while (given_.size() > kKept) old.splice(old.end(), given_, given_.begin());
  }

  const WatchedSource source_;
  const std::chrono::milliseconds interval_;
  WatchedFiles settled_ = source_.no_files();  // as `await_edit` last saw them

  std::mutex world_mutex_;
  gai_world* world_ = nullptr;

  std::mutex mutex_;  // of all below
  std::condition_variable changed_;
  std::list<Update> waiting_;
  std::list<Update> given_;
  gai_update shown_{};
  std::optional<WatchedFiles> unoptimised_;
  uint64_t edits_ = 0;
  bool is_stopping_ = false;

  std::thread follower_;
  std::thread optimiser_;
};

}  // namespace gai::driver

struct gai_watcher : gai::driver::Watcher {
  using Watcher::Watcher;
};

gai_watcher_def gai_default_watcher_def() {
  return {.program = gai_default_program_def(),
          .optimise = true,
          .interval_ms = 20,
          .internal = gai::api::kDefMark<gai_watcher_def>};
}

gai_status gai_watcher_create(const gai_watcher_def* def, gai_watcher** watcher, gai_error_info* error) {
  return gai::api::at_api_boundary(error, [&] {
    *gai::api::required(watcher, "watcher") = nullptr;
    if (gai::api::checked_def(def, "gai_default_watcher_def").interval_ms == 0) {
      gai::api::refuse(GAI_ERROR_ARGUMENT, "`interval_ms` must be above 0");
    }
    *watcher = new gai_watcher(*def);
  });
}

void gai_watcher_destroy(gai_watcher* watcher) { delete watcher; }

void gai_watcher_prepare_for(gai_watcher* watcher, gai_world* world) {
  if (watcher != nullptr) watcher->prepare_for(world);
}

const gai_update* gai_watcher_poll(gai_watcher* watcher, uint32_t wait_ms) {
  return watcher != nullptr ? watcher->poll(std::chrono::milliseconds(wait_ms)) : nullptr;
}
