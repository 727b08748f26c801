// This is a weighted longest common subsequence. Two steps may pair up if they are of one kind and call the
// same action, and count for far more if their text is the same too, and a little more again under the same
// `if` or loop. A step is found again only if all the best alignments agree on it.
#include "runtime/snapshot/step_matching.h"

#include <vector>

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/loop_matching.h"

namespace gai::runtime {
namespace {

class StepAligner {
 public:
  StepAligner(const abi::Block& was, const abi::Block& now, const Matching& actions, Arena& arena)
      : new_nodes(arena.take_array<int32_t>(was.nodes.size), was.nodes.size),
        old_nodes(arena.take_array<int32_t>(now.nodes.size), now.nodes.size),
        was_(was),
        now_(now),
        actions_(actions),
        arena_(arena),
        old_(resume_points(was, arena)),
        new_(resume_points(now, arena)) {
    std::ranges::fill(new_nodes, kNoMatch);
    std::ranges::fill(old_nodes, kNoMatch);
  }

  void run() {
    constexpr size_t kLargestTable = size_t{1} << 20;
    const bool has_same_shape = has_same_nodes();
    if (lines_up_one_to_one(has_same_shape)) {
      for (size_t i = 0; i < old_.size(); ++i) pair_up(i, i);
    } else if ((old_.size() + 1) * (new_.size() + 1) <= kLargestTable) {
      fill_tables();
      for (size_t i = 0; i < old_.size(); ++i) find_partner(i);
      mark_moves(was_.digest != 0 ? kSameText : 1);
      mark_moves(kSameContext);
      if (has_same_shape) mark_shifts_across_code();
    }
  }

  std::span<int32_t> new_nodes;
  std::span<int32_t> old_nodes;

 private:
  static constexpr int32_t kSameText = 1000;
  static constexpr int32_t kSameContext = kSameText + 2;

  static std::pmr::vector<uint32_t> resume_points(const abi::Block& block, Arena& arena) {
    std::pmr::vector<uint32_t> points(&arena);
    for (uint32_t index = 0; index < block.nodes.size; ++index) {
      if (abi::is_resume_point(block.nodes[index].kind)) points.push_back(index);
    }
    return points;
  }

  // 0 if the two cannot be the same step. A version 1 save has no digests.
  int32_t likeness(size_t i, size_t j) const {
    const abi::Node& before = was_.nodes[old_[i]];
    const abi::Node& after = now_.nodes[new_[j]];
    const bool is_call = before.kind == abi::NodeKind::Perform;
    if (before.kind != after.kind ||
        (is_call && actions_.new_of[before.subject] != static_cast<int32_t>(after.subject)))
      return 0;
    if (before.digest != after.digest) return 1;
    return before.context == after.context ? kSameContext : kSameText;
  }

  // Whether each step could be the one that now stands in its place.
  bool has_same_nodes() const {
    if (was_.nodes.size != now_.nodes.size || old_ != new_) return false;
    for (size_t i = 0; i < old_.size(); ++i) {
      if (likeness(i, i) == 0) return false;
    }
    return true;
  }

  // Lengths are tuned often, so that one wait now reads as another did says nothing.
  bool lines_up_one_to_one(bool has_same_shape) const {
    if (old_.size() != new_.size()) return false;
    for (size_t i = 0; i < old_.size(); ++i) {
      const abi::Node& step = was_.nodes[old_[i]];
      const bool is_tuned_wait =
          has_same_shape && step.kind == abi::NodeKind::Wait && step.context == now_.nodes[new_[i]].context;
      if (!is_tuned_wait && likeness(i, i) < (was_.digest != 0 ? kSameContext : 1)) return false;
    }
    return true;
  }

  // A step may as well have been edited where it stands. If statements lie between that place and the one
  // with its old text, a wrong guess would run them twice, or never.
  void mark_shifts_across_code() {
    for (size_t i = 0; i < old_.size(); ++i) {
      int32_t& partner = new_nodes[old_[i]];
      if (partner < 0) continue;
      const auto j =
          static_cast<size_t>(std::ranges::lower_bound(new_, static_cast<uint32_t>(partner)) - new_.begin());
      if (old_[i] - i != new_[j] - j) partner = kUnclear;
    }
  }

  void pair_up(size_t i, size_t j) {
    int32_t& partner = new_nodes[old_[i]];
    partner = partner == kNoMatch ? static_cast<int32_t>(new_[j]) : kUnclear;
    if (old_nodes[new_[j]] == kNoMatch) old_nodes[new_[j]] = static_cast<int32_t>(old_[i]);
  }

  // The worth of the best alignment of the steps before the i-th and the j-th, and of those from there on.
  int32_t& before(size_t i, size_t j) { return before_[(i * (new_.size() + 1)) + j]; }
  int32_t& from(size_t i, size_t j) { return from_[(i * (new_.size() + 1)) + j]; }

  void fill_tables() {
    before_ = take_zeros<int32_t>(arena_, (old_.size() + 1) * (new_.size() + 1));
    from_ = take_zeros<int32_t>(arena_, before_.size());
    for (size_t i = 0; i < old_.size(); ++i) {
      for (size_t j = 0; j < new_.size(); ++j) {
        before(i + 1, j + 1) = std::max({before(i, j + 1), before(i + 1, j), before(i, j) + likeness(i, j)});
        const size_t a = old_.size() - 1 - i;
        const size_t b = new_.size() - 1 - j;
        from(a, b) = std::max({from(a + 1, b), from(a, b + 1), from(a + 1, b + 1) + likeness(a, b)});
      }
    }
  }

  // Whether one of the best alignments has the pair.
  bool may_pair_up(size_t i, size_t j) {
    return likeness(i, j) != 0 && before(i, j) + likeness(i, j) + from(i + 1, j + 1) == from(0, 0);
  }

  void find_partner(size_t i) {
    const int32_t best = from(0, 0);
    bool may_be_gone = false;
    for (size_t j = 0; j <= new_.size(); ++j) {
      may_be_gone |= before(i, j) + from(i + 1, j) == best;
      if (j < new_.size() && may_pair_up(i, j)) pair_up(i, j);
    }
    if (may_be_gone && new_nodes[old_[i]] != kNoMatch) new_nodes[old_[i]] = kUnclear;
  }

  // A diff shows a step that has moved as removed and added, or pairs it with a lesser likeness. A block that
  // stands between its two places would take it twice, or never.
  void mark_moves(int32_t same) {
    std::pmr::vector<uint8_t> is_settled(old_.size(), &arena_);
    std::pmr::vector<uint8_t> is_taken(new_.size(), &arena_);
    for (size_t i = 0; i < old_.size(); ++i) {
      for (size_t j = 0; j < new_.size(); ++j) {
        if (likeness(i, j) >= same && may_pair_up(i, j)) is_settled[i] = is_taken[j] = 1;
      }
    }
    for (size_t i = 0; i < old_.size(); ++i) {
      const abi::Node& step = was_.nodes[old_[i]];
      if (is_settled[i] != 0 || !abi::is_step(step.kind) || abi::is_fork(step.kind)) continue;
      for (size_t j = 0; j < new_.size(); ++j) {
        if (is_taken[j] != 0 || likeness(i, j) < same) continue;
        is_taken[j] = 1;
        mark_crossed(old_[i], static_cast<int32_t>(new_[j]));
        break;
      }
    }
  }

  void mark_crossed(uint32_t old_place, int32_t new_place) {
    new_nodes[old_place] = kUnclear;
    old_nodes[new_place] = static_cast<int32_t>(old_place);
    for (const uint32_t node : old_) {
      if (new_nodes[node] >= 0 && (node < old_place) != (new_nodes[node] < new_place))
        new_nodes[node] = kUnclear;
    }
  }

  const abi::Block& was_;
  const abi::Block& now_;
  const Matching& actions_;
  Arena& arena_;
  std::pmr::vector<uint32_t> old_;
  std::pmr::vector<uint32_t> new_;
  std::span<int32_t> before_;
  std::span<int32_t> from_;
};

std::span<const LocalMove> pair_locals(const abi::Block& was, const abi::Block& now, Conversions& conversions,
                                       Arena& arena) {
  if (was.locals == nullptr || now.locals == nullptr) return {};
  std::pmr::vector<LocalMove> moves(&arena);
  for (uint32_t field = 0; field < now.locals->fields.size; ++field) {
    for (uint32_t old_field = 0; old_field < was.locals->fields.size; ++old_field) {
      const abi::Field& before = was.locals->fields[old_field];
      const abi::Field& after = now.locals->fields[field];
      if (is_same_name(before.name, after.name))
        moves.push_back({old_field, field, conversions.between(*before.type, *after.type)});
    }
  }
  auto* kept = arena.take_array<LocalMove>(moves.size());
  std::ranges::copy(moves, kept);
  return {kept, moves.size()};
}

size_t count_locals(const abi::Block& block) {
  return block.locals != nullptr ? block.locals->fields.size : 0;
}

}  // namespace

BlockPlan plan_block(const abi::Block& was, const abi::Block& now, const Matching& actions,
                     Conversions& conversions, Arena& arena) {
  StepAligner aligner(was, now, actions, arena);
  aligner.run();
  mark_regrouped_loops(was, now, aligner.new_nodes, arena);
  return {
      &was,
      &now,
      aligner.new_nodes,
      aligner.old_nodes,
      pair_locals(was, now, conversions, arena),
      was.digest == now.digest && was.nodes.size == now.nodes.size && count_locals(was) == count_locals(now)};
}

}  // namespace gai::runtime
