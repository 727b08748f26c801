#include "runtime/api/catalogue.h"

#include <algorithm>

#include "runtime/abi/brain.h"
#include "runtime/api/handles.h"
#include "runtime/api/signatures.h"

namespace gai::api {
namespace {

// Moves a list into the arena, and points a schema's pair of fields at it.
template <typename T>
void publish(std::pmr::monotonic_buffer_resource& arena, const std::pmr::vector<T>& list, const T*& items,
             uint32_t& count) {
  const std::span copy = array_in<T>(arena, list.size());
  std::ranges::copy(list, copy.begin());
  items = copy.data();
  count = static_cast<uint32_t>(copy.size());
}

template <typename Map>
const typename Map::mapped_type* value_at(const Map& map, uint64_t handle) {
  const auto entry = map.find(handle);
  return entry != map.end() ? &entry->second : nullptr;
}

}  // namespace

Catalogue::Catalogue(const abi::Module& table, std::pmr::memory_resource& memory)
    : table_(table),
      arena_(&memory),
      types_(arena_),
      groups_(&arena_),
      members_(table.cell_types.size, &arena_),
      globals_(&arena_),
      signals_(&arena_),
      tests_(&arena_),
      snippets_(&arena_) {
  add_cell_types();
  add_globals();
  add_signals();
  add_externs();
  add_actions();
  add_graphs();
  add_named_cells();
  add_entries();
}

const CellTypeGroup* Catalogue::find(gai_cell_type handle) const { return value_at(groups_, handle.id); }

const Place* Catalogue::find(uint32_t cell_type, gai_member handle) const {
  return value_at(members_[cell_type], handle.id);
}

const Place* Catalogue::find(gai_global handle) const { return value_at(globals_, handle.id); }

const gai_signal_info* Catalogue::find(gai_signal handle) const {
  const auto* signal = value_at(signals_, handle.id);
  return signal != nullptr ? *signal : nullptr;
}

const CellTypeGroup* Catalogue::group_named(std::string_view name) const {
  return find(gai_cell_type{handle_of({name})});
}

gai_member Catalogue::member_named(const CellTypeGroup& family, std::string_view name) const {
  if (family.cell_types.empty()) return {};
  const gai_cell_type_info& first = schema_.cell_types[family.cell_types.front()];
  for (const gai_member_info& member : std::span(first.members, first.member_count)) {
    if (name != member.name) continue;
    const gai_member handle{handle_of({family.name, name}, shape(member.type))};
    const auto has_it = [&](uint32_t cell_type) { return find(cell_type, handle) != nullptr; };
    if (std::ranges::all_of(family.cell_types, has_it)) return handle;
  }
  return {};
}

gai_location Catalogue::location_of(uint32_t site) const {
  if (site >= table_.sites.size) return {.file = ""};
  const abi::Site& at = table_.sites[site];
  return {at.file, at.line, at.column, at.begin, at.end};
}

uint64_t Catalogue::shape(const gai_type* type) const {
  return shape_of(layout_of(*type), *arena_.upstream_resource());
}

void Catalogue::add_cell_types() {
  groups_.emplace(handle_of({"Cell"}), CellTypeGroup{"Cell", std::pmr::vector<uint32_t>(&arena_)});
  std::pmr::vector<gai_cell_type_info> infos(arena_.upstream_resource());
  for (uint32_t index = 0; index < table_.cell_types.size; ++index) {
    const abi::CellType& type = table_.cell_types[index];
    infos.push_back({.name = type.name,
                     .handle = {handle_of({type.name})},
                     .behaviours = type.behaviours.data,
                     .behaviour_count = static_cast<uint32_t>(type.behaviours.size),
                     .location = location_of(type.site)});
    add_members(index, infos.back());
    add_to_group("Cell", index);
    add_to_group(type.name, index);
    for (const char* behaviour : type.behaviours) add_to_group(behaviour, index);
  }
  publish(arena_, infos, schema_.cell_types, schema_.cell_type_count);
}

void Catalogue::add_to_group(const char* name, uint32_t cell_type) {
  const auto entry =
      groups_.try_emplace(handle_of({name}), CellTypeGroup{name, std::pmr::vector<uint32_t>(&arena_)});
  entry.first->second.cell_types.push_back(cell_type);
}

void Catalogue::add_members(uint32_t cell_type, gai_cell_type_info& info) {
  const abi::CellType& type = table_.cell_types[cell_type];
  std::pmr::vector<gai_member_info> members(arena_.upstream_resource());
  const auto add = [&](const Place& place, bool required, uint32_t site) {
    const uint64_t its_shape = shape(place.type);
    const gai_member handle{handle_of({type.name, place.name}, its_shape)};
    // A result is a lazy val too, but the host reads it as it was published.
    if (!members_[cell_type].emplace(handle.id, place).second) return;
    for (const char* behaviour : type.behaviours) {
      members_[cell_type].emplace(handle_of({behaviour, place.name}, its_shape), place);
    }
    members.push_back({place.name, handle, place.type, place.role, required, location_of(site),
                       signature_text(layout_of(*place.type))});
  };
  for (const abi::Role role : {abi::Role::Var, abi::Role::Result}) {
    for (uint32_t index = 0; index < type.columns.size; ++index) {
      const abi::Column& column = type.columns[index];
      if (column.role != role) continue;
      const bool is_var = role == abi::Role::Var;
      add({column.name, types_.add(column.type), is_var ? GAI_ROLE_VAR : GAI_ROLE_RESULT, index},
          is_var && type.record->fields[column.field].has_default == 0, column.site);
    }
  }
  for (uint32_t index = 0; index < table_.lazies.size; ++index) {
    const abi::Lazy& lazy = table_.lazies[index];
    if (lazy.cell_type != static_cast<int32_t>(cell_type)) continue;
    add({lazy.name, types_.add(lazy.type), lazy.is_const != 0 ? GAI_ROLE_CONST : GAI_ROLE_LAZY, index}, false,
        lazy.site);
  }
  publish(arena_, members, info.members, info.member_count);
}

void Catalogue::add_globals() {
  std::pmr::vector<gai_global_info> infos(arena_.upstream_resource());
  const auto add = [&](const Place& place) {
    const gai_global handle{handle_of({place.name}, shape(place.type))};
    globals_.emplace(handle.id, place);
    infos.push_back({place.name, handle, place.type, place.role, signature_text(layout_of(*place.type))});
  };
  for (uint32_t index = 0; index < table_.globals.size; ++index) {
    const abi::Global& global = table_.globals[index];
    if (global.is_member != 0) continue;
    add({global.name, types_.add(global.type), global.is_const != 0 ? GAI_ROLE_CONST : GAI_ROLE_VAR, index});
  }
  for (uint32_t index = 0; index < table_.lazies.size; ++index) {
    const abi::Lazy& lazy = table_.lazies[index];
    if (lazy.cell_type < 0) add({lazy.name, types_.add(lazy.type), GAI_ROLE_LAZY, index});
  }
  publish(arena_, infos, schema_.globals, schema_.global_count);
}

void Catalogue::add_signals() {
  std::pmr::vector<gai_signal_info> infos(arena_.upstream_resource());
  for (const abi::Signal& signal : table_.signals) {
    const gai_type* arguments = types_.add(signal.arguments);
    infos.push_back({signal.name,
                     {handle_of({signal.name}, shape(arguments))},
                     arguments,
                     signature_text(*signal.arguments, nullptr)});
  }
  publish(arena_, infos, schema_.signals, schema_.signal_count);
  for (const gai_signal_info& info : std::span(schema_.signals, schema_.signal_count)) {
    signals_.emplace(info.handle.id, &info);
  }
}

void Catalogue::add_externs() {
  std::pmr::vector<gai_extern_info> infos(arena_.upstream_resource());
  for (const abi::Extern& function : table_.externs) {
    const gai_type* arguments = types_.add(function.arguments);
    const gai_type* result = types_.add(function.result);
    const char* signature = signature_text(*function.arguments, function.result);
    infos.push_back({function.name, signature, arguments, result, function.has_body != 0,
                     location_of(function.site), signature});
  }
  publish(arena_, infos, schema_.externs, schema_.extern_count);
}

void Catalogue::add_actions() {
  std::pmr::vector<gai_action_info> infos(arena_.upstream_resource());
  std::pmr::vector<uint32_t> sites(arena_.upstream_resource());
  for (const abi::CellType& type : table_.cell_types) {
    if (type.brain == nullptr) continue;
    for (const abi::Action& action : type.brain->actions) {
      const gai_type* arguments = types_.add(action.parameters);
      types_.add(action.bindings);
      if (arguments == nullptr || std::ranges::count(sites, action.site) != 0) continue;
      sites.push_back(action.site);
      const char* signature = signature_text(*action.parameters, nullptr);
      infos.push_back({action.name, signature, arguments, location_of(action.site), signature});
    }
  }
  publish(arena_, infos, schema_.actions, schema_.action_count);
}

const char* Catalogue::signature_text(const abi::Type& type) {
  const Signature signature = signature_of_value(type, *arena_.upstream_resource());
  return signature.text == type.name ? type.name : keep(signature.recommended());
}

const char* Catalogue::signature_text(const abi::Type& parameters, const abi::Type* result) {
  return keep(signature_of_call(parameters, result, *arena_.upstream_resource()).recommended());
}

const char* Catalogue::keep(std::string_view text) {
  char* kept = array_in<char>(arena_, text.size() + 1).data();
  text.copy(kept, text.size());
  return kept;
}

void Catalogue::add_graphs() {
  std::pmr::vector<gai_graph_info> infos(arena_.upstream_resource());
  for (const abi::Graph& graph : table_.graphs) {
    infos.push_back({graph.name, graph.dimensions, graph.build == nullptr, location_of(graph.site)});
  }
  publish(arena_, infos, schema_.graphs, schema_.graph_count);
}

void Catalogue::add_named_cells() {
  std::pmr::vector<gai_named_cell_info> infos(arena_.upstream_resource());
  for (const abi::NamedCell& cell : table_.named_cells) {
    infos.push_back({cell.name, schema_.cell_types[cell.cell_type].handle, location_of(cell.site)});
  }
  publish(arena_, infos, schema_.named_cells, schema_.named_cell_count);
}

void Catalogue::add_entries() {
  std::pmr::vector<gai_test_info> infos(arena_.upstream_resource());
  for (const abi::Entry& entry : table_.entries) {
    if (entry.kind == abi::EntryKind::Test) {
      tests_.push_back(&entry);
      infos.push_back({entry.name, location_of(entry.site), entry.seed});
    } else if (entry.kind == abi::EntryKind::Snippet) {
      snippets_.push_back(&entry);
      types_.add(entry.result);
    }
  }
  publish(arena_, infos, schema_.tests, schema_.test_count);
  schema_.snippet_count = static_cast<uint32_t>(snippets_.size());
}

}  // namespace gai::api
