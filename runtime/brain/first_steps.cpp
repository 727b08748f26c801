#include "runtime/brain/first_steps.h"

#include "runtime/brain/dry_run.h"

namespace gai::runtime {
namespace {

// A table of reads lists only what some hook writes, so any entry for the clause is enough.
bool reads_hooks_writes(abi::Array<abi::Read> reads) {
  return std::ranges::any_of(reads, [](const abi::Read& read) {
    return (read.by_any & static_cast<uint32_t>(abi::ClauseKind::Entry)) != 0;
  });
}

}  // namespace

std::pmr::vector<abi::Claim> predict_first_claims(Turn& turn, const abi::Action& action,
                                                  abi::Activity activity) {
  const DryRun dry_run(turn);
  std::pmr::vector<abi::Claim> claims(&turn.worker.scratch);
  bool follows_hook = false;
  for (const abi::Action* around = &action;
       around->block.opening_call() != nullptr && around->parameters == nullptr;) {
    const abi::Node& step = *around->block.opening_call();
    const abi::Action& next = turn.brain.actions[step.subject];
    follows_hook |= around->start != nullptr;
    if (follows_hook && (reads_hooks_writes(step.reads) || reads_hooks_writes(next.reads))) break;
    void* record = turn.new_record(*next.record);
    turn.run(step.code, activity, record);
    activity.record = record;
    // A variant whose claims are free is preferred. Failing that any will do, and its claims tell the caller
    // that the step is blocked.
    if (turn.choose_variant(next, activity) != Blocker::None &&
        turn.choose_variant(next, activity, Turn::Claims::Ignore) != Blocker::None)
      break;
    const std::span<const abi::Claim> own = turn.claims_of(next, activity);
    claims.insert(claims.end(), own.begin(), own.end());
    around = &next;
  }
  return claims;
}

}  // namespace gai::runtime
