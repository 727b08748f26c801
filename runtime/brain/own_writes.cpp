#include "runtime/brain/own_writes.h"

#include <algorithm>

namespace gai::runtime {
namespace {

// Whether the record of the action or the option, or a local of its `do`, holds the cell.
template <typename Declared>
bool binds(const Declared& declared, const Records& records, uint32_t place, abi::Ref cell) {
  const abi::Type* locals = declared.block.locals;
  return has_field_with(*declared.record, records.at(place), cell) ||
         (locals != nullptr &&
          has_field_with(*locals, records.at(place + Records::words_in(*declared.record)), cell));
}

bool is_bound(Mind& mind, const abi::Brain& brain, abi::Ref cell) {
  bool is_found = false;
  for_each_channel(mind, brain, [&](const Channel& channel) {
    is_found |= channel.option && binds(brain.options[*channel.option], channel.root.records, 0, cell);
  });
  return is_found || any_branch(mind, brain, [&](const Branch& branch) {
           return std::ranges::any_of(branch.tasks, [&](const Task& task) {
             return binds(brain.actions[task.action], branch.records, task.record, cell);
           });
         });
}

class WriteFinder {
 public:
  WriteFinder(const Turn& turn, abi::Array<abi::Read> reads, abi::ClauseKind clause)
      : turn_(turn), cells_(turn.state.cells), reads_(reads), clause_(static_cast<uint32_t>(clause)) {}

  PendingWrites find() {
    const Worker& worker = turn_.worker;
    for (const Effect& effect : std::span(worker.log.others).subspan(worker.turn_start.others)) {
      if (changes_population(effect)) return {Awaiting::Population};
      if (changes_value(effect)) found_.awaiting = Awaiting::Writes;
    }
    for (const RefEdit& edit : std::span(worker.log.refs).subspan(worker.turn_start.refs)) {
      if (reads(abi::PartKind::Graph, edit.graph)) found_.awaiting = Awaiting::Writes;
    }
    for (const UndoLog::Entry& staged : worker.undo.entries()) note_own_write(staged.column);
    for (const Effect& effect : std::span(worker.log.own).subspan(worker.turn_start.own))
      note_own_write(effect.index);
    return found_;
  }

 private:
  bool reads(abi::PartKind kind, uint32_t index, uint32_t abi::Read::* mask = &abi::Read::by_any) const {
    const uint32_t part = abi::world_part(kind, index);
    const abi::Read* read = std::ranges::lower_bound(reads_, part, {}, &abi::Read::part);
    return read != reads_.end() && read->part == part && (read->*mask & clause_) != 0;
  }

  bool reads_var(uint32_t column, uint32_t abi::Read::* mask) const {
    return reads(abi::PartKind::Member, cells_.schema(column).member, mask);
  }

  // A reference leads to the cell's real row and never to the copy, so a clause that may read the var through
  // one has to wait for the landing.
  void note_own_write(uint32_t column) {
    if (!reads_var(column, &abi::Read::by_any)) return;
    found_.needs_copy = true;
    if (reads_var(column, &abi::Read::of_own_by_reference) ||
        (reads_var(column, &abi::Read::of_others) && refers_to_itself()))
      found_.awaiting = Awaiting::Writes;
  }

  // Whether a binding, an argument or a var of the cell refers to the cell itself.
  bool refers_to_itself() const {
    const abi::Ref self = turn_.self();
    const uint32_t type = turn_.worker.cell_type;
    for (uint32_t column = cells_.first_column(type); column < cells_.end_column(type); ++column) {
      const abi::Column& var = cells_.schema(column);
      if (var.role == abi::Role::Var && cell_in(*var.type, cells_.at(column, turn_.row)) == self) return true;
    }
    return is_bound(turn_.mind, turn_.brain, self);
  }

  bool changes_value(const Effect& effect) const {
    if (effect.kind == Effect::Kind::WriteCell)
      return reads_var(effect.index,
                       effect.target == turn_.self() ? &abi::Read::by_any : &abi::Read::of_others);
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
  PendingWrites found_;
};

}  // namespace

PendingWrites find_pending_writes(const Turn& turn, abi::Array<abi::Read> reads, abi::ClauseKind clause) {
  return WriteFinder(turn, reads, clause).find();
}

// A write that fails here fails again as it lands, and is reported then.
void show_own_writes(Turn& turn) {
  Worker& worker = turn.worker;
  const Cells& cells = turn.state.cells;
  turn.row = cells.count(worker.cell_type) + (kSpareRowSpacing * static_cast<int32_t>(worker.number));
  cells.copy_to_spare_row(worker.cell_type, worker.row, turn.row);
  cells.forget_memos(worker.cell_type, turn.row);
  ++worker.turn;

  const auto apply = [&](uint32_t column, const abi::Write& write, const void* operands) {
    write_to_spare_row(worker, column, worker.row, turn.row, write, operands, worker.scratch);
  };
  for (const UndoLog::Entry& staged : worker.undo.entries())
    apply(staged.column, *staged.write, staged.operand.data());
  for (const Effect& effect : std::span(worker.log.own).subspan(worker.turn_start.own))
    apply(effect.index, *effect.write, effect.payload);
}

bool may_despawn_early(Mind& mind, const abi::Brain& brain, abi::Ref self, abi::Ref cell) {
  bool is_object = false;
  for_each_channel(mind, brain, [&](const Channel& channel) { is_object |= channel.object == cell; });
  return cell != self && !is_object && !is_bound(mind, brain, cell);
}

}  // namespace gai::runtime
