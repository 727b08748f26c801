// The entries for what a host does between two steps.
#include "runtime/api/signatures.h"
#include "runtime/replay/keys.h"
#include "runtime/replay/writer.h"

namespace gai::replay {
namespace {

// Games mostly pass cells in spawn order, and then each takes one byte.
class CellSeries {
 public:
  CellSeries(Encoder& out, const runtime::Cells& cells) : out_(out), cells_(cells) {}

  void add(gai_cell cell) {
    const uint64_t serial = cells_.serial_of(cell.id);
    out_.difference(static_cast<int64_t>(serial - std::exchange(previous_, serial)));
  }

 private:
  Encoder& out_;
  const runtime::Cells& cells_;
  uint64_t previous_ = 0;
};

}  // namespace

uint32_t Writer::number_of(const char* name, const abi::Type* type, NameOf what) {
  const auto [known, is_new] = names_.try_emplace({name, type}, static_cast<uint32_t>(names_.size()));
  if (!is_new) return known->second;
  chunks_.add(Entry::Name, [&](Encoder& out) {
    out.text(name);
    if (type == nullptr) return out.text("");
    out.text(what == NameOf::Signal ? api::signature_of_call(*type, nullptr, memory_).text
                                    : api::signature_of_value(*type, memory_).text);
  });
  return known->second;
}

// Settings

void Writer::write_bindings() {
  chunks_.add(Entry::Bindings, [&](Encoder& out) {
    const auto add = [&](bool is_action, std::string_view name, std::string_view signature) {
      out.flag(is_action);
      out.text(name);
      out.text(signature);
    };
    for (const api::ExternBinding& one : world_.bindings.externs()) add(false, one.name, one.signature);
    for (const api::ActionBinding& one : world_.bindings.actions()) add(true, one.name, one.signatures);
  });
}

void Writer::write_budgets() {
  chunks_.add(Entry::Budgets, [&](Encoder& out) {
    out.number(world_.decision_budget);
    out.number(world_.planning_budget);
  });
}

void Writer::bindings_changed() noexcept {
  attempt([&] { write_bindings(); });
}

void Writer::budgets_changed() noexcept {
  attempt([&] { write_budgets(); });
}

// Cells

void Writer::spawned(gai_cell cell, std::span<const gai_init> vars) noexcept {
  draws_before_ = state().host.frame.draws;
  results_.finish();
  const uint32_t type = world_.core.type_of(cell.id);
  const auto place_of = [&](const gai_init& var) -> const api::Place& {
    return *world_.catalogue().find(type, world_.handles.current(var.member));
  };
  const auto number_of_var = [&](const gai_init& var) {
    return number_of(place_of(var).name, &api::layout_of(*place_of(var).type));
  };
  attempt([&] {
    const uint32_t name = number_of(state().module.cell_types[type].name);
    for (const gai_init& var : vars) number_of_var(var);  // as their entries must come first
    write_results();
    chunks_.add(Entry::Spawn, [&](Encoder& out) {
      out.number(name);
      out.number(state().cells.serial_of(cell.id));
      for (const gai_init& var : vars) {
        out.number(number_of_var(var));
        // The host's own variable need not be aligned.
        const void* value = std::memcpy(world_.stage_value(var.size), var.value, var.size);
        out.value(api::layout_of(*place_of(var).type), value, state());
      }
    });
  });
}

void Writer::despawned(gai_cell cell) noexcept {
  attempt([&] {
    chunks_.add(Entry::Despawn, [&](Encoder& out) { out.number(state().cells.serial_of(cell.id)); });
  });
}

// The values are read back from the world, since a write may free the lists that the host's pointed at.
void Writer::wrote_member(std::span<const gai_cell> cells, gai_member member) noexcept {
  const runtime::Cells& table = state().cells;
  member = world_.handles.current(member);
  uint32_t type = table.slot(cells.front().id).cell_type;
  const api::Place* place = world_.catalogue().find(type, member);
  const abi::Type& layout = api::layout_of(*place->type);
  attempt([&] {
    const uint32_t name = number_of(place->name, &layout);
    chunks_.add(Entry::Write, [&](Encoder& out) {
      out.number(name);
      CellSeries series(out, table);
      for (const gai_cell cell : cells) {
        const abi::Slot& slot = table.slot(cell.id);
        if (std::exchange(type, slot.cell_type) != slot.cell_type)
          place = world_.catalogue().find(type, member);
        series.add(cell);
        out.value(layout, table.at(table.first_column(type) + place->index, slot.row), state());
      }
    });
  });
}

void Writer::wrote_global(uint32_t index) noexcept {
  const abi::Global& global = state().module.globals[index];
  attempt([&] {
    const uint32_t name = number_of(global.name, global.type);
    chunks_.add(Entry::WriteGlobal, [&](Encoder& out) {
      out.number(name);
      out.value(*global.type, state().global(index), state());
    });
  });
}

void Writer::sent(std::span<const gai_cell> cells, uint32_t signal, const void* arguments) noexcept {
  const abi::Signal& declared = state().module.signals[signal];
  attempt([&] {
    const uint32_t name = number_of(declared.name, declared.arguments, NameOf::Signal);
    chunks_.add(Entry::Send, [&](Encoder& out) {
      out.number(name);
      out.value(*declared.arguments, arguments, state());
      CellSeries series(out, state().cells);
      for (const gai_cell cell : cells) series.add(cell);
    });
  });
}

// Brains

// An answer that is late changes nothing, and gets no entry.
void Writer::answering(gai_token token, gai_answer answer) noexcept {
  const abi::Ref cell = state().cells.in_slot(static_cast<uint32_t>(token.id));
  for_each_open_action(state(), cell, [&](const abi::Action& action, const runtime::Branch& branch) {
    if (branch.token != token.id) return;
    attempt([&] {
      const uint32_t name = number_of(action.name);
      const uint32_t rank = rank_of_run(state(), cell, action, branch, state());
      chunks_.add(Entry::Answer, [&](Encoder& out) {
        out.number(name);
        out.number(state().cells.serial_of(cell));
        out.number(rank);
        out.flag(answer == GAI_ANSWER_DONE);
      });
    });
  });
}

void Writer::paused(gai_cell cell, bool is_paused) noexcept {
  attempt([&] {
    chunks_.add(Entry::Pause, [&](Encoder& out) {
      out.number(state().cells.serial_of(cell.id));
      out.flag(is_paused);
    });
  });
}

// Graphs

// An edit before the start is part of the graph's base, which is written whole.
template <typename Write>
void Writer::add_graph_edit(Entry kind, uint32_t graph, const Write& write) noexcept {
  if (!has_begun_) return;
  attempt([&] {
    const uint32_t name = number_of(state().module.graphs[graph].name);
    chunks_.add(kind, [&](Encoder& out) {
      out.number(name);
      write(out);
    });
  });
}

void Writer::added_node(uint32_t graph, const gai_node& node) noexcept {
  add_graph_edit(Entry::AddNode, graph, [&](Encoder& out) {
    out.fixed(node.node);
    out.flag(node.has_position);
    if (node.has_position) out.fixed(node.position);
  });
}

void Writer::added_edge(uint32_t graph, const gai_edge& edge) noexcept {
  add_graph_edit(Entry::AddEdge, graph, [&](Encoder& out) {
    out.fixed(edge.from);
    out.fixed(edge.to);
    out.flag(edge.one_way);
    out.flag(edge.has_cost);
    if (edge.has_cost) out.fixed(edge.cost);
  });
}

void Writer::removed_edge(uint32_t graph, int32_t a, int32_t b) noexcept {
  add_graph_edit(Entry::RemoveEdge, graph, [&](Encoder& out) {
    out.fixed(a);
    out.fixed(b);
  });
}

void Writer::edited_node(uint32_t graph, abi::GraphEdit edit, int32_t node, float factor) noexcept {
  const Entry kind = edit == abi::GraphEdit::Block     ? Entry::Block
                     : edit == abi::GraphEdit::Unblock ? Entry::Unblock
                                                       : Entry::SetCost;
  add_graph_edit(kind, graph, [&](Encoder& out) {
    out.fixed(node);
    if (kind == Entry::SetCost) out.fixed(factor);
  });
}

}  // namespace gai::replay
