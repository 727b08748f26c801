// A job system on oneTBB.
#include <algorithm>
#include <optional>
#include <thread>
#include <vector>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "gai/jit.h"
#include "runtime/api/errors.h"

namespace gai::driver {
namespace {

constexpr size_t kWorkerStackBytes = size_t{8} << 20;

#ifdef GAI_THREAD_SANITIZER
// ThreadSanitizer cannot see how oneTBB's library orders its tasks, and would take every step for a race.
void run_on_new_threads(uint32_t count, gai_task* task, void* context) {
  std::vector<std::jthread> threads;
  for (uint32_t index = 0; index < count; ++index) threads.emplace_back(task, context, index);
}
#endif

class ThreadPool {
 public:
  explicit ThreadPool(int threads)
      : stacks_(tbb::global_control::thread_stack_size, kWorkerStackBytes), arena_(threads) {
    // oneTBB stops at the number of cores unless it is told otherwise. Of all such settings in the process
    // the smallest counts, so a lower one would slow the game's own tasks.
    if (threads > tbb::info::default_concurrency()) {
      parallelism_.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  static void run(void* pool, uint32_t count, gai_task* task, void* context) {
#ifdef GAI_THREAD_SANITIZER
    return run_on_new_threads(count, task, context);
#endif
    static_cast<ThreadPool*>(pool)->arena_.execute([&] {
      // By default a loop is cancelled with the task around it, and a game may step its world in one.
      tbb::task_group_context alone(tbb::task_group_context::isolated);
      tbb::parallel_for(
          0U, count, [&](uint32_t index) { task(context, index); }, tbb::simple_partitioner(), alone);
    });
  }

 private:
  tbb::global_control stacks_;  // for the threads that start from now on
  std::optional<tbb::global_control> parallelism_;
  tbb::task_arena arena_;
};

}  // namespace
}  // namespace gai::driver

gai_status gai_jobs_create(uint32_t threads, gai_jobs* jobs, gai_error_info* error) {
  using gai::driver::ThreadPool;
  return gai::api::at_api_boundary(error, [&] {
    *gai::api::required(jobs, "jobs") = {.thread_count = 1};
    if (threads > GAI_MAX_THREADS) {
      gai::api::refuse(GAI_ERROR_ARGUMENT, "there can be %d threads at most", GAI_MAX_THREADS);
    }
    if (threads == 0) threads = std::min(tbb::info::default_concurrency(), GAI_MAX_THREADS);
    if (threads > 1) *jobs = {ThreadPool::run, new ThreadPool(static_cast<int>(threads)), threads};
  });
}

void gai_jobs_destroy(gai_jobs* jobs) {
  if (jobs == nullptr) return;
  delete static_cast<gai::driver::ThreadPool*>(jobs->user);
  *jobs = {};
}
