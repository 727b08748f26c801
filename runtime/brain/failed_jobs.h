// A cell that does `work` remembers the jobs that went wrong, and prefers others. Otherwise a near job that
// always fails would keep it from all the rest. These functions maintain `Mind::failed_jobs`.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

enum class JobFailure : uint8_t {
  Withdrawn,  // the offer's `when` or `requires` stopped holding, or the brain has faulted
  Failed,     // the worker could not get there, or could not do it
};

// Records that the running work has failed at its job. Gives whether the job was being avoided already, in
// which case the work has nothing better left.
bool remember_failure(Turn& turn, JobFailure failure, int64_t retry);
void remember_success(Turn& turn);

// Gives the record of the failure if `work` should avoid this job, or else null.
const FailedJob* find_avoided_job(const Mind& mind, uint32_t work, uint32_t offer, abi::Ref object,
                                  int64_t now);
// Gives the time until `work` may retry one of its failed jobs, or forever if it waits for none.
int64_t time_to_next_retry(const Mind& mind, uint32_t work, int64_t now);
// If the running job has failed in one variant of its offer, puts that behind the others. Gives whether one
// of those is still untried, in which case the job itself has not failed.
bool pass_over_variant(Turn& turn);

}  // namespace gai::runtime
