// The picture of what each lazy val and result is computed from.
#include "tools/graphviz/draw.h"
#include "tools/graphviz/state.h"

namespace gai::tools::graphviz {

void draw_lazy_vals(const check::Program& program, std::optional<check::ClassId> only, Dot& dot) {
  std::vector<StateId> due;
  for (const check::MemberId id : only ? program.classes[*only].members : program.members.ids()) {
    const check::Member& member = program.members[id];
    if (member.is_version || member.is_const) continue;
    due.emplace_back(only ? version_in(program, *only, id) : id);
    if (only) continue;
    for (const auto& entry : member.versions) due.emplace_back(entry.second);
  }
  if (!only) {
    for (const check::GlobalId id : program.globals.ids()) due.emplace_back(id);
  }
  std::erase_if(due, [&](StateId id) { return state_of(program, id).derivation == nullptr; });

  for (size_t at = 0; at < due.size(); ++at) {
    const State state = state_of(program, due[at]);
    if (dot.has(state.full_name())) continue;
    dot.node(state.full_name(), state.owner, state.shape, {state.name, state.type});
    for (const StateId input : state_read_by(program, state.derivation)) {
      dot.edge(state_of(program, input).full_name(), state.full_name());
      due.push_back(input);
    }
  }
}

}  // namespace gai::tools::graphviz
