#include "runtime/brain/own_writes.h"

#include <algorithm>

namespace gai::runtime {
namespace {

bool has_field_with(const abi::Type& type, const void* record, abi::Ref cell) {
  return std::ranges::any_of(type.fields, [&](const abi::Field& field) {
    return cell_in(*field.type, offset_by(record, field.offset)) == cell;
  });
}

class PendingWrites {
 public:
  PendingWrites(const Turn& turn, abi::Array<abi::Read> reads, abi::ClauseKind clause)
      : turn_(turn), cells_(turn.state.cells), reads_(reads), clause_(static_cast<uint32_t>(clause)) {}

  Awaiting find() const {
    const Worker& worker = turn_.worker;
    const auto others = std::span(worker.log.others).subspan(worker.turn_start.others);
    if (std::ranges::any_of(others, [&](const Effect& effect) { return changes_population(effect); }))
      return Awaiting::Population;
    const auto changes = [&](const Effect& effect) { return changes_value(effect); };
    const bool is_stale =
        std::ranges::any_of(
            turn_.worker.undo.entries(),
            [&](const UndoLog::Entry& staged) { return reads_var(staged.column, turn_.self()); }) ||
        std::ranges::any_of(std::span(worker.log.own).subspan(worker.turn_start.own), changes) ||
        std::ranges::any_of(others, changes) ||
        std::ranges::any_of(std::span(worker.log.refs).subspan(worker.turn_start.refs),
                            [&](const RefEdit& edit) { return reads(abi::PartKind::Graph, edit.graph); });
    return is_stale ? Awaiting::Writes : Awaiting::Nothing;
  }

 private:
  bool reads(abi::PartKind kind, uint32_t index, uint32_t abi::Read::* mask = &abi::Read::by_any) const {
    const uint32_t part = abi::world_part(kind, index);
    const abi::Read* read = std::ranges::lower_bound(reads_, part, {}, &abi::Read::part);
    return read != reads_.end() && read->part == part && (read->*mask & clause_) != 0;
  }

  bool reads_var(uint32_t column, abi::Ref cell) const {
    return reads(abi::PartKind::Member, cells_.schema(column).member,
                 cell == turn_.self() ? &abi::Read::by_any : &abi::Read::of_others);
  }

  bool changes_value(const Effect& effect) const {
    if (effect.kind == Effect::Kind::WriteCell) return reads_var(effect.index, effect.target);
    if (effect.kind == Effect::Kind::WriteGlobal) return reads(abi::PartKind::Global, effect.index);
    return effect.kind == Effect::Kind::EditGraph && reads(abi::PartKind::Graph, effect.index);
  }

  bool changes_population(const Effect& effect) const {
    if (effect.kind == Effect::Kind::Spawn) return reads(abi::PartKind::Spawns, effect.index);
    return effect.kind == Effect::Kind::Despawn && cells_.is_alive(effect.target) &&
           reads(abi::PartKind::Despawns, cells_.slot(effect.target).cell_type) &&
           may_despawn_early(turn_.mind, turn_.brain, turn_.self(), effect.target);
  }

  const Turn& turn_;
  const Cells& cells_;
  abi::Array<abi::Read> reads_;
  uint32_t clause_;
};

}  // namespace

Awaiting find_pending_writes(const Turn& turn, abi::Array<abi::Read> reads, abi::ClauseKind clause) {
  return PendingWrites(turn, reads, clause).find();
}

bool may_despawn_early(const Mind& mind, const abi::Brain& brain, abi::Ref self, abi::Ref cell) {
  if (cell == self || cell == mind.object) return false;
  if (mind.option && has_field_with(*brain.options[*mind.option].record, mind.records.at(0), cell))
    return false;
  const auto is_bound = [&](const Task& task) {
    return has_field_with(*brain.actions[task.action].record, mind.records.at(task.record), cell);
  };
  const auto is_claimed = [&](const Hold& hold) {
    return hold.key.cell == cell && hold.state != HoldState::Released;
  };
  return std::ranges::none_of(mind.tasks, is_bound) && std::ranges::none_of(mind.holds, is_claimed);
}

}  // namespace gai::runtime
