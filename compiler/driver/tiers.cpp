#include "compiler/driver/tiers.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "compiler/driver/deep_stack.h"
#include "compiler/driver/program.h"
#include "compiler/link/frames.h"
#include "compiler/lower/lower.h"
#include "runtime/api/errors.h"
#include "runtime/api/tier_change.h"

namespace gai::driver {
namespace {

// A run that ends sooner than this after its first iteration began never starts the optimiser.
constexpr std::chrono::milliseconds kUnoptimisedRunTime{40};

// One optimiser runs at a time, so that a long list of scripts cannot pile them up.
struct Optimisers {
  static Optimisers& instance() {
    static Optimisers optimisers;
    return optimisers;
  }

  std::mutex mutex;
  std::condition_variable changed;
  bool is_busy = false;
  std::atomic<int> threads = 0;
};

// The thread runs `work` and lets go of the object. The result is not joinable if no thread can be started.
template <typename Object, typename Work>
std::thread start_counted_thread(std::shared_ptr<Object> object, Work work) noexcept {
  std::thread thread;
  ++Optimisers::instance().threads;
  api::at_api_boundary(nullptr, [&] {
    thread = std::thread([own = std::move(object), work]() mutable {
      work(own.get());
      own.reset();
      --Optimisers::instance().threads;
    });
  });
  if (!thread.joinable()) --Optimisers::instance().threads;
  return thread;
}

bool has_recursion(gai_program& program) {
  const lower::Plan& plan = plan_of(program);
  bool is_found = false;
  on_deep_stack([&] {
    for (const check::FunctionId id : plan.program.functions.ids()) {
      if (const check::Expr* body = plan.program.functions[id].body) plan.analysis.of(*body);
      is_found = is_found || plan.analysis.closes_cycle(id);
    }
  });
  return is_found;
}

// Unoptimised code takes more stack. Where that may run out, a run's result would depend on when the tier
// changes.
bool may_lack_stack(gai_program& program, const gai_module& unoptimised, const gai_limits& limits) {
  if (2 * unoptimised.largest_frame > limits.stack_bytes) return true;
  const size_t frame = std::max(program.largest_called_frame, link::kLargestSmallFrame);
  return frame * static_cast<size_t>(limits.recursion_depth) > limits.stack_bytes && has_recursion(program);
}

}  // namespace

// What a Tiers shares with its optimiser's thread.
class Tiers::Job {
 public:
  explicit Job(std::shared_ptr<gai_program> program) : program_(std::move(program)) {}

  // Null until it is there.
  gai_module* optimised() const { return is_done_ ? module_.get() : nullptr; }

  // Only the first call does anything. Without a thread, the unoptimised code gives the same results.
  static void start(const std::shared_ptr<Job>& job) noexcept {
    if (std::exchange(job->is_started_, true)) return;
    job->thread_ = start_counted_thread(job, [](Job* own) { own->run(); });
  }

  void abandon() {
    if (!thread_.joinable()) return;
    std::unique_lock lock(all_.mutex);
    is_abandoned_ = true;
    const bool is_at_work = is_at_work_;
    lock.unlock();
    all_.changed.notify_all();
    is_at_work ? thread_.detach() : thread_.join();
  }

 private:
  void run() {
    std::unique_lock lock(all_.mutex);
    all_.changed.wait_for(lock, kUnoptimisedRunTime, [&] { return is_abandoned_; });
    all_.changed.wait(lock, [&] { return is_abandoned_ || !all_.is_busy; });
    if (is_abandoned_) return;
    is_at_work_ = all_.is_busy = true;
    lock.unlock();
    api::at_api_boundary(nullptr, [&] { module_.reset(load_module(*program_, GAI_TIER_OPTIMISED)); });
    lock.lock();
    is_at_work_ = all_.is_busy = false;
    is_done_ = true;
    all_.changed.notify_all();
  }

  Optimisers& all_ = Optimisers::instance();
  std::shared_ptr<gai_program> program_;
  api::SharedModule module_;
  std::atomic<bool> is_done_ = false;
  // Only the worlds' thread uses these two.
  bool is_started_ = false;
  std::thread thread_;
  // These two are under the optimisers' mutex.
  bool is_abandoned_ = false;
  bool is_at_work_ = false;
};

Tiers::Tiers(std::shared_ptr<gai_program> program, const gai_limits& limits)
    : first_(load_cached_module(*program, GAI_TIER_OPTIMISED)) {
  if (first_ != nullptr) return;
  first_.reset(load_module(*program, GAI_TIER_UNOPTIMISED));
  if (may_lack_stack(*program, *first_, limits)) {
    first_.reset(load_module(*program, GAI_TIER_OPTIMISED));
  } else {
    job_ = std::make_shared<Job>(std::move(program));
  }
}

Tiers::~Tiers() {
  if (job_ != nullptr) job_->abandon();
}

gai_module* Tiers::module() const {
  gai_module* optimised = job_ != nullptr ? job_->optimised() : nullptr;
  return optimised != nullptr ? optimised : first_.get();
}

void Tiers::follow(gai_world& world) {
  if (job_ != nullptr) api::call_before_iterations(world, before_iteration, this);
}

void Tiers::before_iteration(void* tiers, gai_world& world) noexcept {
  const std::shared_ptr<Job>& job = static_cast<Tiers*>(tiers)->job_;
  Job::start(job);
  if (gai_module* optimised = job->optimised()) {
    api::change_tier_within_call(world, *optimised);
    api::call_before_iterations(world, nullptr, nullptr);
  }
}

void abandon_optimiser(std::shared_ptr<void> owner) noexcept {
  std::thread thread = start_counted_thread(std::move(owner), [](void* /*owner*/) {});
  if (thread.joinable()) thread.detach();
}

bool has_abandoned_optimiser() { return Optimisers::instance().threads > 0; }

}  // namespace gai::driver
