#include "runtime/brain/failed_jobs.h"

#include <algorithm>
#include <limits>

#include "runtime/brain/dry_run.h"
#include "runtime/brain/offer_search.h"

namespace gai::runtime {
namespace {

// This long after a worker's next success, its failed jobs compete like any others again.
constexpr int64_t kFailureMemory = 60 * kOneSecond;

bool is_forgotten(const FailedJob& job, int64_t now) {
  return job.forgotten_at != 0 && job.forgotten_at <= now && job.retry_at <= now;
}

FailedJob* find_job(const Mind& mind, uint32_t work, uint32_t offer, abi::Ref object) {
  for (FailedJob& job : std::ranges::equal_range(mind.extras().failed_jobs, object, {}, &FailedJob::object)) {
    if (job.option == work && job.offer == offer) return &job;
  }
  return nullptr;
}

void drop_stale_jobs(Turn& turn) {
  turn.mind.extras().failed_jobs.erase_if([&](const FailedJob& job) {
    return is_forgotten(job, turn.now) || !turn.state.cells.is_alive(job.object);
  });
}

}  // namespace

bool remember_failure(Turn& turn, JobFailure failure, int64_t retry) {
  Mind& mind = turn.mind;
  drop_stale_jobs(turn);
  FailedJob failed{
      turn.channel->object,         *turn.channel->offer, *turn.channel->option, turn.now + retry, 0,
      failure == JobFailure::Failed};
  if (FailedJob* known = find_job(mind, *turn.channel->option, *turn.channel->offer, turn.channel->object)) {
    failed.is_avoided = true;
    return std::exchange(*known, failed).is_avoided;
  }
  mind.make_extras(turn.blocks()).failed_jobs.reserve(1, turn.blocks());
  mind.extras().failed_jobs.push(failed);
  FailedJob* last = &mind.extras().failed_jobs.back();
  std::rotate(std::ranges::upper_bound(mind.extras().failed_jobs.begin(), last, failed.object, {},
                                       &FailedJob::object),
              last, last + 1);
  return false;
}

bool pass_over_variant(Turn& turn) {
  const Channel& channel = *turn.channel;
  const abi::Action& offer = turn.brain.actions[*channel.offer];
  if (offer.variants == nullptr || !channel.has_arrived || channel.root.tasks.empty() ||
      !turn.state.cells.is_alive(channel.object))
    return false;
  turn.cool_down_variant(*channel.offer, channel.root.records.at(channel.root.tasks[0].record),
                         kFailureMemory, Wait::Probation);
  const DryRun dry_run(turn);
  return turn.choose_untried_variant(offer, turn.trial_activity(offer_record(turn, offer, channel.object)),
                                     Turn::Claims::Count);
}

void remember_success(Turn& turn) {
  Mind& mind = turn.mind;
  if (mind.extras().failed_jobs.empty()) return;
  const FailedJob* done = find_job(mind, *turn.channel->option, *turn.channel->offer, turn.channel->object);
  // A job that was only withdrawn is avoided if that happens twice with no success in between.
  mind.extras().failed_jobs.erase_if([&](const FailedJob& job) { return &job == done || !job.is_avoided; });
  drop_stale_jobs(turn);
  for (FailedJob& job : mind.extras().failed_jobs) {
    if (job.forgotten_at == 0) job.forgotten_at = turn.now + kFailureMemory;
  }
}

const FailedJob* find_avoided_job(const Mind& mind, uint32_t work, uint32_t offer, abi::Ref object,
                                  int64_t now) {
  const FailedJob* job = find_job(mind, work, offer, object);
  return job != nullptr && job->is_avoided && !is_forgotten(*job, now) ? job : nullptr;
}

int64_t time_to_next_retry(const Mind& mind, uint32_t work, int64_t now) {
  int64_t soonest = std::numeric_limits<int64_t>::max();
  for (const FailedJob& job : mind.extras().failed_jobs) {
    if (job.option == work && job.is_avoided && job.retry_at > now)
      soonest = std::min(soonest, job.retry_at - now);
  }
  return soonest;
}

}  // namespace gai::runtime
