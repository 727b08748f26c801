#include "runtime/world/worker_pool.h"

#include <algorithm>
#include <atomic>

#include "runtime/world/state.h"

namespace gai::runtime {

WorkerPool::WorkerPool(State& state, const Jobs& jobs) : state_(state), workers_(&state.memory) {
  set_jobs(jobs);
}

void WorkerPool::set_jobs(const Jobs& jobs) {
  const size_t wanted = jobs.parallel_for != nullptr ? std::max(jobs.workers, 1) : 1;
  while (workers_.size() < wanted)
    workers_.push_back(make_owned<Worker>(state_.memory, state_, Phase::Updates, workers_.size()));
  jobs_ = jobs;
}

void WorkerPool::clear_logs() {
  for (const Owned<Worker>& worker : active()) {
    worker->log.truncate({});
    worker->turn_start = {};
    worker->faults.clear();
    worker->faults_lost = worker->failed_allocations = 0;
  }
  active_ = 1;
}

Jobs WorkerPool::jobs() const {
  return jobs_.parallel_for != nullptr && jobs_.workers > 1 && !state_.externs.need_stepping_thread()
             ? jobs_
             : Jobs{};
}

bool WorkerPool::uses_threads(int64_t cells) const {
  return cells >= int64_t{2} * kRangeSize && jobs().workers > 1;
}

Worker& WorkerPool::borrow_first(Phase phase) {
  first().phase = phase;
  first().stack_floor = state_.host.stack_floor;
  first().steps_allowed = state_.host.steps_allowed;
  return first();
}

void WorkerPool::release_first() { state_.host.steps_allowed = first().steps_allowed; }

void WorkerPool::run_on_threads(Phase phase, int32_t count, const void* data, Call call) {
  struct Job {
    WorkerPool& workers;
    Phase phase;
    const void* data;
    Call call;
    std::atomic<int64_t> steps_allowed;
  };
  Job job{*this, phase, data, call, state_.host.steps_allowed};
  active_ = static_cast<size_t>(jobs_.workers);
  const Jobs::Task task = [](void* opaque, int32_t index, int32_t thread) {
    Job& shared = *static_cast<Job*>(opaque);
    Worker& worker = *shared.workers.workers_[thread];
    worker.phase = shared.phase;
    worker.stack_floor = stack_floor_below(shared.workers.state_.limits.stack_bytes);
    const int64_t allowed = worker.steps_allowed = shared.steps_allowed.load(std::memory_order_relaxed);
    shared.call(shared.data, worker, index);
    if (worker.steps_allowed != allowed) shared.steps_allowed -= allowed - worker.steps_allowed;
  };
  jobs_.parallel_for(jobs_.user, count, task, &job);
  state_.host.steps_allowed = job.steps_allowed;
}

}  // namespace gai::runtime
