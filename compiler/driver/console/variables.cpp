#include "compiler/driver/console/variables.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "runtime/api/console_support.h"
#include "runtime/api/world.h"
#include "runtime/snapshot/converter.h"
#include "runtime/values/ownership.h"
#include "runtime/values/visit.h"

namespace gai::driver {
namespace {

using CellVisitor = std::function<abi::Ref(abi::Ref)>;

// Replaces each reference in the value with what `visit` gives for it.
void visit_cells(const abi::Type& type, void* value, const CellVisitor& visit) {
  if (!runtime::holds_cells(type)) return;
  if (type.kind == abi::Kind::Cell) {
    if (const auto cell = runtime::load<abi::Ref>(value)) runtime::store(value, visit(cell));
  }
  // Without capacity a map has no index, which new keys would spoil.
  if (runtime::is_sequence(type)) runtime::as_list(value).capacity = 0;
  for (const auto part : runtime::Parts(type, value)) visit_cells(part.type, part.value, visit);
}

// The declaration that has this name or, failing that, had it once.
template <typename Declaration>
const Declaration* find_declared(abi::Array<Declaration> declarations, const std::string& name) {
  const Declaration* found = std::ranges::find(declarations, name, &Declaration::name);
  if (found != declarations.end()) return found;
  return std::ranges::find_if(declarations, [&](const Declaration& declared) {
    return runtime::has_name(runtime::naming_of(declared).was, name.c_str());
  });
}

}  // namespace

void Variables::Variable::set(gai_module& owner, const abi::Type& new_type, const void* new_value) {
  auto new_blocks = std::make_unique<std::pmr::monotonic_buffer_resource>();
  value = runtime::clone(new_type, new_value, *new_blocks);
  blocks = std::move(new_blocks);
  type = &new_type;
  module = api::share(owner);
}

std::vector<check::Variable> Variables::described() const {
  std::vector<check::Variable> described;
  described.reserve(all_.size());
  for (const Variable& variable : all_)
    described.push_back({variable.name, variable.type->name, variable.is_mutable});
  return described;
}

std::vector<check::Variable> Variables::described_for(std::string_view text) const {
  std::vector<check::Variable> named = described();
  std::erase_if(named,
                [&](const check::Variable& one) { return text.find(one.name) == std::string_view::npos; });
  return named;
}

void Variables::copy_to(void* record, const abi::Type& type, size_t given) const {
  for (const abi::Field& field : std::span(type.fields.data, given)) {
    const Variable& variable = *std::ranges::find(all_, field.name, &Variable::name);
    runtime::copy_bytes(runtime::offset_by(record, field.offset), variable.value, field.type->size);
  }
}

void Variables::take_from(const void* record, const abi::Type& type, const std::vector<bool>& mutables,
                          gai_module& owner, gai_world& world) {
  for (size_t index = 0; index < type.fields.size; ++index) {
    const abi::Field& field = type.fields[index];
    Variable variable{.name = field.name, .is_mutable = mutables[index]};
    variable.set(owner, *field.type, runtime::offset_by(record, field.offset));
    const auto old = std::ranges::find(all_, variable.name, &Variable::name);
    (old != all_.end() ? *old : all_.emplace_back()) = std::move(variable);
  }
  if (runtime::holds_cells(type)) note_identities(world);
}

bool Variables::erase(std::string_view name) {
  return std::erase_if(all_, [&](const Variable& variable) { return variable.name == name; }) > 0;
}

void Variables::convert(const abi::Module& old, gai_module& module, const abi::Type& record, gai_world& world,
                        std::vector<Dropped>& dropped) {
  runtime::Arena arena(world.memory);
  runtime::Report repeated(world.memory);
  runtime::Conversions conversions(match(old.cell_types, world.core.module().cell_types, arena), repeated,
                                   arena);
  runtime::Converter converter = api::converter_for(world);
  // Conversions knows types by their addresses, so the old ones must stay.
  std::vector<Variable> before = std::exchange(all_, {});
  for (const Variable& variable : before) {
    const auto* field = std::ranges::find(record.fields, variable.name, &abi::Field::name);
    if (field == record.fields.end()) {
      dropped.push_back(
          {variable.name, std::string("there is no type `") + variable.type->name + "` any more"});
      continue;
    }
    try {
      const runtime::QualifiedName subject(variable.name.c_str());
      const void* value = converter.convert(*conversions.between(*variable.type, *field->type),
                                            variable.value, subject, runtime::Defaults::Compute);
      Variable converted{.name = variable.name, .is_mutable = variable.is_mutable};
      converted.set(module, *field->type, value);
      all_.push_back(std::move(converted));
    } catch (const runtime::Rejection& rejection) {
      const std::string_view message = rejection.message.data();
      const std::string repeated_name = "`" + variable.name + "` cannot be converted: ";
      dropped.push_back({variable.name, std::string(message.substr(
                                            message.starts_with(repeated_name) ? repeated_name.size() : 0))});
    }
  }
}

std::set<abi::Ref> Variables::living_cells(gai_world& world) const {
  std::set<abi::Ref> living;
  for (const auto& [cell, identity] : identities_) {
    if (world.core.exists(cell)) living.insert(cell);
  }
  return living;
}

void Variables::find_again(const std::set<abi::Ref>& lived, gai_world& world, std::vector<Dropped>& dropped) {
  std::erase_if(all_, [&](const Variable& variable) {
    std::string lost;
    visit_cells(*variable.type, variable.value, [&](abi::Ref cell) -> abi::Ref {
      const auto known = identities_.find(cell);
      if (known != identities_.end()) {
        const Identity& identity = known->second;
        if (const abi::Ref found = find(identity, world)) return found;
        if (lived.contains(cell) && lost.empty())
          lost =
              !identity.name.empty() ? identity.name : identity.type + "#" + std::to_string(identity.serial);
      }
      return api::has_been_despawned(world, cell) ? cell : 0;
    });
    if (!lost.empty()) dropped.push_back({variable.name, "the world no longer has its cell " + lost});
    return !lost.empty();
  });
  note_identities(world);
}

abi::Ref Variables::find(const Identity& identity, gai_world& world) {
  const abi::Module& module = world.core.module();
  const auto* type = find_declared(module.cell_types, identity.type);
  if (type == module.cell_types.end()) return 0;
  const auto number = static_cast<uint32_t>(type - module.cell_types.begin());

  const auto* named = find_declared(module.named_cells, identity.name);
  if (named != module.named_cells.end()) {
    const abi::Ref cell = world.core.named_cell(static_cast<uint32_t>(named - module.named_cells.begin()));
    return named->cell_type == number && world.core.exists(cell) ? cell : 0;
  }
  return api::cell_with_serial(world, number, identity.serial);
}

void Variables::note_identities(gai_world& world) {
  std::unordered_map<abi::Ref, Identity> held;
  for (const Variable& variable : all_) {
    visit_cells(*variable.type, variable.value, [&](abi::Ref cell) {
      if (const runtime::CellIdentity now = world.core.names().identify(cell); now.serial != 0) {
        held[cell] = {now.serial, std::string(now.type), std::string(now.name)};
      } else if (const auto known = identities_.find(cell); known != identities_.end()) {
        held.insert(*known);
      }
      return cell;
    });
  }
  identities_ = std::move(held);
}

}  // namespace gai::driver
