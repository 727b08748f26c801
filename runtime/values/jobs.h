// The host's job system, and how the runtime shares out work of its own, such as sorting or moving rows.
// Script code needs a Worker, and so runs through the WorkerPool instead.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gai::runtime {

struct Jobs {
  using Task = void (*)(void* data, int32_t index, int32_t worker);

  // Runs `task` for each index below `count`, and returns when all have finished. `worker` is below
  // `workers`, and no two tasks with the same `worker` overlap.
  void (*parallel_for)(void* user, int32_t count, Task task, void* data) = nullptr;
  void* user = nullptr;
  int32_t workers = 1;
};

// Calls `task(index)`, which must not throw, for each index below `count`. With `Jobs{}` it is a plain loop.
template <typename Task>
void run_tasks(const Jobs& jobs, size_t count, Task task) {
  const Jobs::Task call = [](void* data, int32_t index, int32_t /*worker*/) {
    (*static_cast<Task*>(data))(static_cast<size_t>(index));
  };
  if (jobs.workers > 1 && count > 1)
    return jobs.parallel_for(jobs.user, static_cast<int32_t>(count), call, &task);
  for (size_t index = 0; index < count; ++index) call(&task, static_cast<int32_t>(index), 0);
}

// Where part `index` begins, if the numbers below `size` are split into `parts` equal ranges.
inline uint32_t start_of_part(size_t size, size_t parts, size_t index) {
  return static_cast<uint32_t>(uint64_t{size} * index / parts);
}

}  // namespace gai::runtime
