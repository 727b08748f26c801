// Holds a Worker for each of the host's threads, and runs tasks on them through the host's job system. The
// runtime starts no threads itself. To keep results the same on every run, nothing that a task does may
// depend on which worker runs it, or on the order of tasks.
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/values/memory.h"
#include "runtime/world/settings.h"
#include "runtime/world/worker.h"

namespace gai::runtime {

// How many cells make one task. A brain does the work of several plain cells, so its ranges are shorter.
inline constexpr int32_t kRangeSize = 512;
inline constexpr int32_t kBrainRangeSize = 128;

class WorkerPool {
 public:
  WorkerPool(State& state, const Jobs& jobs);

  void set_jobs(const Jobs& jobs);
  Jobs jobs() const;  // for `run_tasks`; it has one worker unless the world may use threads

  // The workers that may hold effects or faults of this iteration. The first also serves the stepping thread.
  std::span<const Owned<Worker>> active() const { return {workers_.data(), active_}; }
  size_t size() const { return workers_.size(); }
  Worker& first() const { return *workers_.front(); }
  // Forgets all effects and faults.
  void clear_logs();
  // Lends the host's stack limit and total step budget to the first worker, to run cell code on the calling
  // thread. `release_first` hands back the steps that are left.
  Worker& borrow_first(Phase phase);
  void release_first();

  // Calls `task(worker, index)`, which must not throw, for each index below `count`. Threads are used only if
  // there are enough `cells` to pay for them.
  template <typename Task>
  void run(Phase phase, int32_t count, int64_t cells, const Task& task) {
    if (uses_threads(cells)) {
      run_on_threads(phase, count, &task, [](const void* data, Worker& worker, int32_t index) {
        (*static_cast<const Task*>(data))(worker, index);
      });
      return;
    }
    Worker& worker = borrow_first(phase);
    for (int32_t index = 0; index < count; ++index) task(worker, index);
    release_first();
  }

 private:
  using Call = void (*)(const void* data, Worker& worker, int32_t index);

  bool uses_threads(int64_t cells) const;
  void run_on_threads(Phase phase, int32_t count, const void* data, Call call);

  State& state_;
  Jobs jobs_;
  std::pmr::vector<Owned<Worker>> workers_;
  size_t active_ = 1;
};

}  // namespace gai::runtime
