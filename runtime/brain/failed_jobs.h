// A worker's memory of the jobs that went wrong: see FailedJob.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

enum class JobFailure : uint8_t {
  Withdrawn,  // the offer's `when` or `requires` stopped holding, or the brain has faulted
  Failed,     // the worker could not get there, or could not do it
};

// Of the running work and its job. Gives whether the job was being avoided already, in which case the work
// has nothing better left.
bool remember_failure(Turn& turn, JobFailure failure, int64_t retry);
void remember_success(Turn& turn);

// Null unless `work` should pass this job over.
const FailedJob* find_avoided_job(const Mind& mind, uint32_t work, uint32_t offer, abi::Ref object,
                                  int64_t now);
// How long until `work` may try one of its failed jobs again. Without any to wait for, forever.
int64_t time_to_next_retry(const Mind& mind, uint32_t work, int64_t now);

}  // namespace gai::runtime
