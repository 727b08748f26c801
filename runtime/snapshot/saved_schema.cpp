#include "runtime/snapshot/saved_schema.h"

#include <algorithm>

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/saved_minds.h"

namespace gai::runtime {
namespace {

constexpr std::array kSavedRoles = {abi::Role::Var, abi::Role::Result, abi::Role::Timer};

class SchemaWriter {
 public:
  SchemaWriter(ByteWriter& out, TypeTableWriter& types) : out_(out), types_(types) {}

  void write(const abi::Module& module) {
    out_.count(module.cell_types.size);
    for (const abi::CellType& type : module.cell_types) write_cell_type(type);
    out_.count(std::ranges::count(module.globals, 0U, &abi::Global::is_const));
    for (const abi::Global& global : module.globals) {
      if (global.is_const != 0) continue;
      write_name(out_, global.name);
      write_names(out_, global.was);
      write_type(*global.type);
    }
    out_.count(module.signals.size);
    for (const abi::Signal& signal : module.signals) {
      write_name(out_, signal.name);
      write_names(out_, signal.arguments->was);
      write_type(*signal.arguments);
    }
    out_.count(module.named_cells.size);
    for (const abi::NamedCell& named : module.named_cells) {
      write_name(out_, named.name);
      write_names(out_, named.was);
      out_.u32(named.cell_type);
    }
    out_.count(module.graphs.size);
    for (const abi::Graph& graph : module.graphs) write_name(out_, graph.name);
    write_names(out_, module.modules);
  }

 private:
  void write_type(const abi::Type& type) { out_.u32(types_.number_of(type)); }

  void write_block(const abi::UpdateBlock& block) {
    out_.u32(block.interval_digest);
    out_.u32(block.body_digest);
    write_names(out_, block.writes);
  }

  void write_cell_type(const abi::CellType& type) {
    write_name(out_, type.name);
    write_names(out_, type.record->was);
    out_.count(std::ranges::count_if(type.columns, is_saved));
    for (const abi::Column& column : type.columns) {
      if (!is_saved(column)) continue;
      out_.one_of(kSavedRoles, column.role);
      write_name(out_, column.name);
      if (column.role == abi::Role::Var) {
        write_names(out_, type.record->fields[column.field].was);
        write_name(out_, column.module != nullptr ? column.module : "");
      }
      if (column.role == abi::Role::Timer) {
        write_block(*column.block);
      } else {
        write_type(*column.type);
      }
    }
    out_.flag(type.brain != nullptr);
    if (type.brain != nullptr) write_brain(out_, *type.brain, types_);
  }

  ByteWriter& out_;
  TypeTableWriter& types_;
};

class SchemaReader {
 public:
  SchemaReader(ByteReader& in, Arena& arena) : in_(in), arena_(arena), types_(read_type_table(in, arena)) {}

  const abi::Module& read() {
    abi::Module& module = take_zeros<abi::Module>(arena_, 1).front();
    const std::span cell_types = take_zeros<abi::CellType>(arena_, read_declaration_count(in_));
    for (abi::CellType& cell_type : cell_types) cell_type = read_cell_type(cell_types.size());
    module.cell_types = as_array(cell_types);
    module.globals = each<abi::Global>([&] { return read_global(module.globals_size); });
    module.signals = each<abi::Signal>([&] { return read_signal(); });
    module.named_cells = each<abi::NamedCell>([&] { return read_named_cell(module.cell_types.size); });
    module.graphs = each<abi::Graph>([&] { return abi::Graph{.name = name()}; });
    if (in_.version() >= 2) module.modules = read_names(in_, arena_);
    for (const SavedType& saved : types_) {
      expect_valid(saved.cell_types.size == 0 || *(saved.cell_types.end() - 1) < module.cell_types.size,
                   "a reference is to an unknown cell type");
    }
    return module;
  }

 private:
  const char* name() { return read_name(in_, arena_); }
  const abi::Type* type() { return &types_[in_.index_below(types_.size())]; }

  template <typename T, typename Read>
  abi::Array<T> each(Read read_one) {
    const std::span items = take_zeros<T>(arena_, read_declaration_count(in_));
    for (T& item : items) item = read_one();
    return as_array(items);
  }

  abi::CellType read_cell_type(size_t type_count) {
    abi::CellType cell_type{.name = name(), .first_column = column_count_};
    abi::Type& record = take_zeros<abi::Type>(arena_, 1).front();
    record.was = read_former_names(in_, arena_);
    const uint32_t count = read_declaration_count(in_);
    const std::span columns = take_zeros<abi::Column>(arena_, count + 3);  // with room for a mind
    const std::span vars = take_zeros<abi::Field>(arena_, count);          // only their names and types
    columns[0] = {.name = "", .role = abi::Role::Self, .size = sizeof(abi::Ref)};
    columns[1] = {.name = "", .role = abi::Role::Serial, .size = sizeof(uint64_t)};
    uint32_t var_count = 0;
    for (abi::Column& column : columns.subspan(2, count)) {
      const abi::Role role = in_.one_of(kSavedRoles);
      column = {.name = name(), .role = role, .size = sizeof(abi::Timer)};
      if (column.role == abi::Role::Timer) {
        read_block(column);
        continue;
      }
      const abi::FormerNames was =
          column.role == abi::Role::Var ? read_former_names_of_value(in_, arena_) : abi::FormerNames{};
      if (const char* module = column.role == abi::Role::Var && in_.version() >= 2 ? name() : "";
          *module != 0)
        column.module = module;
      column.type = type();
      column.size = column.type->size;
      if (column.role != abi::Role::Var) continue;
      column.field = var_count;
      vars[var_count++] = {.name = column.name, .was = was, .type = column.type};
    }
    record.fields = as_array(vars.first(var_count));
    cell_type.record = &record;
    cell_type.columns = as_array(columns.first(count + 2));
    if (in_.flag()) {
      abi::Brain& brain = read_brain(in_, types_, type_count, arena_);
      brain.column = column_count_ + count + 2;
      columns.back() = {.name = "", .role = abi::Role::Mind};
      cell_type.columns = as_array(columns);
      cell_type.brain = &brain;
    }
    column_count_ += static_cast<uint32_t>(cell_type.columns.size);
    expect_valid(column_count_ <= INT32_MAX, "it declares too much");
    return cell_type;
  }

  // In version 1 a timer has no block, and its owner's name has a number after it, as in "Guard.1".
  void read_block(abi::Column& timer) {
    if (in_.version() == 1) {
      const std::string_view numbered = timer.name;
      timer.name = arena_.copy_text(numbered.substr(0, numbered.rfind('.'))).data();
      return;
    }
    abi::UpdateBlock& block = take_zeros<abi::UpdateBlock>(arena_, 1).front();
    block.interval_digest = in_.u32();
    block.body_digest = in_.u32();
    block.writes = read_names(in_, arena_);
    timer.block = &block;
  }

  // A signal's former names go with the type of its arguments, which other signals may share in a save.
  abi::Signal read_signal() {
    const char* signal_name = name();
    const abi::FormerNames was = read_former_names(in_, arena_);
    SavedType& arguments = take_zeros<SavedType>(arena_, 1).front() = types_[in_.index_below(types_.size())];
    arguments.was = was;
    return {signal_name, &arguments};
  }

  abi::NamedCell read_named_cell(size_t type_count) {
    abi::NamedCell named{.name = name()};
    named.was = read_former_names(in_, arena_);
    named.cell_type = in_.index_below(type_count);
    return named;
  }

  abi::Global read_global(uint32_t& size_of_all) {
    const abi::Global global{.name = name(),
                             .was = read_former_names_of_value(in_, arena_),
                             .type = type(),
                             .offset = size_of_all};
    size_of_all += (global.type->size + 7) & ~7U;
    least_global_bytes_ += least_bytes_of(*global.type);
    in_.expect_room(least_global_bytes_, 1);
    expect_valid(size_of_all <= INT32_MAX, "its globals are too large");
    return global;
  }

  ByteReader& in_;
  Arena& arena_;
  std::span<const SavedType> types_;
  uint32_t column_count_ = 0;
  uint64_t least_global_bytes_ = 0;
};

}  // namespace

void write_schema(ByteWriter& out, const abi::Module& module, std::pmr::memory_resource& memory) {
  // The type table comes first in a save, but only the declarations show which types it needs. So they are
  // written twice, the first time just to collect those.
  TypeTableWriter types(memory);
  Bytes unused(&memory);
  ByteWriter dry_run(unused);
  SchemaWriter(dry_run, types).write(module);
  types.write(out);
  SchemaWriter(out, types).write(module);
}

const abi::Module& read_schema(ByteReader& in, Arena& arena) { return SchemaReader(in, arena).read(); }

}  // namespace gai::runtime
