// The module's table. Asking for a function's address here is what causes it, and all that it calls, to be
// written.
#include "compiler/codegen/generate.h"

#include "compiler/codegen/abi_enums.h"
#include "compiler/codegen/brain/brain_table.h"
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

class ModuleTable {
 public:
  explicit ModuleTable(Generator& generator)
      : generator_(generator),
        llvm_(generator.llvm),
        code_(generator.code),
        plan_(generator.plan),
        program_(generator.program) {}

  void emit() {
    // Its name is taken first, since LLVM would rename it if other data had that name.
    const Val table = llvm_.reserve_data(generator_.options.symbol);
    Record<abi::Module> module(llvm_);
    if (code_.options.contents == lower::Contents::Everything) add_schema(module);
    module.set(&abi::Module::version, abi::kVersion)
        .set(&abi::Module::largest_frame, 0)  // a field of its own, for link/frames.cpp to fill in
        .set(&abi::Module::memos_size, plan_.memos_size)
        .set(&abi::Module::turn_memos_size, plan_.turn_memos_size)
        .set(&abi::Module::cell_sets, cell_sets())
        .set(&abi::Module::arounds, each(plan_.arounds, &ModuleTable::around))
        .set(&abi::Module::entries, entries());
    generator_.write_functions();
    generator_.numbering.finish(generator_.sources, module);
    module.define(table);
    llvm_.export_data(table);
    llvm_.finish_module();
  }

 private:
  void add_schema(Record<abi::Module>& module) {
    std::vector<Val> graph_order;
    for (const check::GraphId id : program_.graph_order) graph_order.push_back(llvm_.i32(index_of(id)));
    module.set(&abi::Module::globals_size, plan_.globals_size)
        .set(&abi::Module::cell_types, each(plan_.cell_types, &ModuleTable::cell_type))
        .set(&abi::Module::globals, each(program_.global_order, &ModuleTable::global))
        .set(&abi::Module::lazies, lazies())
        .set(&abi::Module::signals, each(program_.signals.ids(), &ModuleTable::signal))
        .set(&abi::Module::externs, externs())
        .set(&abi::Module::named_cells, each(program_.named_cells.ids(), &ModuleTable::named_cell))
        .set(&abi::Module::graphs, each(program_.graphs.ids(), &ModuleTable::graph))
        .set(&abi::Module::removed, program_.removed)
        .set(&abi::Module::modules, program_.modules)
        .set(&abi::Module::graph_order, constant_table(llvm_, "graph_order", graph_order));
    if (code_.early_read)
      module.set(&abi::Module::early_read, generator_.fault(*code_.early_read, abi::Problem::CircularValues));
  }

  template <typename Items, typename Struct, typename Item>
  std::vector<Record<Struct>> each(const Items& items, Record<Struct> (ModuleTable::*describe)(Item)) {
    std::vector<Record<Struct>> records;
    records.reserve(items.size());
    for (const auto& item : items) records.push_back((this->*describe)(item));
    return records;
  }

  Val update_block(const check::UpdateIdentity& identity) {
    return Record<abi::UpdateBlock>(llvm_)
        .set(&abi::UpdateBlock::owner_was, program_.classes[identity.owner].was)
        .set(&abi::UpdateBlock::writes, identity.writes)
        .set(&abi::UpdateBlock::seconds, llvm_.f32(identity.seconds))
        .set(&abi::UpdateBlock::interval_digest, identity.interval_digest)
        .set(&abi::UpdateBlock::body_digest, identity.body_digest)
        .emit("update_block");
  }

  Record<abi::Column> column(const lower::CellType& type, const lower::Column& column) {
    const check::Class& declared = program_.classes[type.id];
    Record<abi::Column> record(llvm_);
    record.set(&abi::Column::name, column.name)
        .set(&abi::Column::role, column.role)
        .set(&abi::Column::size, column.size)
        .set(&abi::Column::flags, column.flags)
        .set(&abi::Column::tracks, -1)
        .set(&abi::Column::site,
             generator_.site(column.member ? program_.members[*column.member].span : declared.span));
    if (!column.member || column.role == abi::Role::Memo) return record;
    const check::Member& member = program_.members[*column.member];
    const auto field = std::ranges::find(declared.initialisers, *column.member, &check::Initialiser::var);
    record.set(&abi::Column::type, generator_.descriptor(member.type))
        .set(&abi::Column::member, index_of(*column.member))
        .set(&abi::Column::field, field - declared.initialisers.begin());
    if (field != declared.initialisers.end()) {
      record.set(&abi::Column::tuning, to_abi(field->tuning));
      if (!field->module.empty()) record.set(&abi::Column::module, field->module);
    }
    if (const auto graph = declared.tracks.find(*column.member); graph != declared.tracks.end())
      record.set(&abi::Column::tracks, index_of(graph->second));
    return record;
  }

  Val cell_record(const check::Class& declared, check::InstanceId defaults) {
    std::vector<FieldInfo> fields;
    for (const check::Initialiser& initialiser : declared.initialisers) {
      const check::Member& var = program_.members[initialiser.var];
      fields.push_back({var.name, var.type, initialiser.default_value != nullptr, initialiser.was});
    }
    return generator_.describe_record(declared.name, fields)
        .set(&abi::Type::was, declared.was)
        .set(&abi::Type::removed, declared.removed)
        .set(&abi::Type::fill_defaults, generator_.function(defaults))
        .emit("cell_record");
  }

  Record<abi::CellType> cell_type(const lower::CellType& type) {
    const lower::CellCode& code = code_.cell_types[type.index];
    const check::Class& declared = program_.classes[type.id];
    std::vector<Val> behaviours;
    for (const check::ClassId id : declared.includes)
      behaviours.push_back(llvm_.text(program_.classes[id].name));
    std::vector<Record<abi::Column>> columns;
    for (const lower::Column& one : type.columns) columns.push_back(column(type, one));
    for (const auto& [update, timer] : type.timer_columns)
      columns[timer - type.first_column].set(&abi::Column::block,
                                             update_block(declared.updates[update].identity));
    std::vector<Record<abi::Handler>> handlers;
    for (size_t i = 0; i < declared.handlers.size(); ++i) {
      handlers.emplace_back(llvm_)
          .set(&abi::Handler::signal, declared.handlers[i].signal)
          .set(&abi::Handler::site, generator_.site(declared.handlers[i].span));
      handlers.back().set(&abi::Handler::run, generator_.function(code.handlers[i]));
    }
    const std::optional<check::MemberId> position = lower::position_of(program_, type.id);
    Record<abi::CellType> record(llvm_);
    record.set(&abi::CellType::name, declared.name)
        .set(&abi::CellType::behaviours, constant_table(llvm_, "behaviours", behaviours))
        .set(&abi::CellType::record, cell_record(declared, code.defaults))
        .set(&abi::CellType::columns, columns)
        .set(&abi::CellType::first_column, type.first_column)
        .set(&abi::CellType::site, generator_.site(declared.span))
        .set(&abi::CellType::has_seed, declared.seed.has_value())
        .set(&abi::CellType::seed, declared.seed.value_or(0))
        .set(&abi::CellType::position_column, position ? int64_t{type.value_columns.at(*position)} : -1)
        .set(&abi::CellType::cell_set, plan_.cell_set(type.id))
        .set(&abi::CellType::row_order, code.row_order)
        .set(&abi::CellType::nearby_columns, nearby_columns(type, code))
        .set(&abi::CellType::handlers, handlers);
    if (code.kernel) record.set(&abi::CellType::kernel, kernel_loop(generator_, code));
    if (code.brain) record.set(&abi::CellType::brain, brain_table(generator_, type, *code.brain));
    return record;
  }

  Table nearby_columns(const lower::CellType& type, const lower::CellCode& code) {
    std::vector<Val> columns;
    for (uint32_t index = 0; !code.nearby_vars.empty() && index < type.columns.size(); ++index) {
      const lower::Column& column = type.columns[index];
      const bool is_used = column.role == abi::Role::Var ? code.nearby_vars.contains(column.member.value())
                                                         : column.role != abi::Role::Mind;
      if (is_used) columns.push_back(llvm_.i32(type.first_column + index));
    }
    return constant_table(llvm_, "nearby_columns", columns);
  }

  Record<abi::Global> global(check::GlobalId id) {
    const check::Global& global = program_.globals[id];
    Record<abi::Global> record(llvm_);
    record.set(&abi::Global::name, global.name)
        .set(&abi::Global::was, global.was)
        .set(&abi::Global::tuning, to_abi(global.tuning))
        .set(&abi::Global::type, generator_.descriptor(global.type))
        .set(&abi::Global::offset, plan_.global_offsets[plan_.global_indices.at(id)])
        .set(&abi::Global::is_member, global.is_member)
        .set(&abi::Global::is_const, global.kind == check::GlobalKind::Const);
    return record.set(&abi::Global::initial, generator_.function(code_.initialisers.at(id)));
  }

  std::vector<Record<abi::Lazy>> lazies() {
    std::vector<Record<abi::Lazy>> records;
    const auto add = [&](const auto& lazy, int64_t cell_type, check::InstanceId function) {
      records.emplace_back(llvm_)
          .set(&abi::Lazy::name, lazy.name)
          .set(&abi::Lazy::type, generator_.descriptor(lazy.type))
          .set(&abi::Lazy::cell_type, cell_type)
          .set(&abi::Lazy::site, generator_.site(lazy.span));
      records.back().set(&abi::Lazy::read, generator_.function(function, Heat::Cold));
    };
    for (const auto& [id, function] : code_.lazies) add(program_.globals[id], -1, function);
    for (const lower::CellType& type : plan_.cell_types) {
      for (const check::MemberId id : program_.classes[type.id].members) {
        const check::Member& member = program_.members[id];
        if (member.kind != check::MemberKind::Lazy) continue;
        add(member, type.index, code_.cell_types[type.index].lazies.at(id));
        records.back().set(&abi::Lazy::is_const, member.is_const);
      }
    }
    return records;
  }

  Record<abi::Signal> signal(check::SignalId id) {
    const check::Signal& signal = program_.signals[id];
    Record<abi::Type> arguments = generator_.describe_record(signal.name, field_infos(signal.parameters));
    arguments.set(&abi::Type::was, signal.was).set(&abi::Type::removed, signal.removed);
    if (const auto defaults = code_.signal_defaults.find(id); defaults != code_.signal_defaults.end())
      arguments.set(&abi::Type::fill_defaults, generator_.function(defaults->second));
    return Record<abi::Signal>(llvm_)
        .set(&abi::Signal::name, signal.name)
        .set(&abi::Signal::arguments, arguments.emit("signal"));
  }

  Val result_descriptor(TypeRef type) {
    return type->is(TypeKind::Unit) || type->is(TypeKind::Never) ? llvm_.zero(Scalar::Pointer)
                                                                 : generator_.descriptor(type);
  }

  std::vector<Record<abi::Extern>> externs() {
    std::vector<Record<abi::Extern>> records;
    for (const check::Function& function : program_.functions) {
      if (!function.is_extern) continue;
      records.emplace_back(llvm_)
          .set(&abi::Extern::name, function.name)
          .set(&abi::Extern::arguments, generator_.locals_descriptor(function.parameters))
          .set(&abi::Extern::result, result_descriptor(function.result))
          .set(&abi::Extern::has_body, function.body != nullptr)
          .set(&abi::Extern::site, generator_.site(function.span));
    }
    return records;
  }

  Record<abi::NamedCell> named_cell(check::NamedCellId id) {
    const check::NamedCell& cell = program_.named_cells[id];
    Record<abi::NamedCell> record(llvm_);
    record.set(&abi::NamedCell::name, cell.name)
        .set(&abi::NamedCell::was, cell.was)
        .set(&abi::NamedCell::cell_type, plan_.cell_type(cell.type).index)
        .set(&abi::NamedCell::site, generator_.site(cell.span));
    return record.set(&abi::NamedCell::fill, generator_.function(code_.named_cells.at(id)));
  }

  Record<abi::Graph> graph(check::GraphId id) {
    const check::Graph& graph = program_.graphs[id];
    Record<abi::Graph> record(llvm_);
    record.set(&abi::Graph::name, graph.name)
        .set(&abi::Graph::dimensions, plan_.layout(graph.position).fields.size())
        .set(&abi::Graph::site, generator_.site(graph.span))
        .set(&abi::Graph::is_unlisted, !plan_.listed_graphs.contains(id));
    if (!graph.is_extern) record.set(&abi::Graph::build, generator_.function(code_.graph_builders.at(id)));
    return record;
  }

  Record<abi::CellSet> cell_set(std::optional<check::ClassId> id) {
    Record<abi::CellSet> record(llvm_);
    record.set(&abi::CellSet::cell_types, generator_.type_numbers(id))
        .set(&abi::CellSet::by_row, id && !program_.classes[*id].is_behaviour);
    const std::optional<check::MemberId> position = id ? lower::position_of(program_, *id) : std::nullopt;
    if (!position) return record;
    std::vector<Val> columns;
    for (const lower::CellType* type : plan_.types_in(id))
      columns.push_back(llvm_.i32(type->value_columns.at(*position)));
    return record.set(&abi::CellSet::position_columns, constant_table(llvm_, "positions", columns))
        .set(&abi::CellSet::dimensions, plan_.layout(program_.members[*position].type).fields.size());
  }

  std::vector<Record<abi::CellSet>> cell_sets() {
    std::vector<Record<abi::CellSet>> records = each(program_.classes.ids(), &ModuleTable::cell_set);
    records.push_back(cell_set(std::nullopt));
    return records;
  }

  Record<abi::Around> around(abi::Around around) {
    return Record<abi::Around>(llvm_)
        .set(&abi::Around::graph, around.graph)
        .set(&abi::Around::cell_set, around.cell_set);
  }

  std::vector<Record<abi::Entry>> entries() {
    std::vector<Record<abi::Entry>> records;
    for (const check::Entry& entry : program_.entries) {
      const auto function = code_.entries.find(&entry);
      if (function == code_.entries.end()) continue;
      Record<abi::Entry>& record = records.emplace_back(llvm_);
      record.set(&abi::Entry::name, entry.name)
          .set(&abi::Entry::kind, to_abi(entry.kind))
          .set(&abi::Entry::seed, entry.seed.value_or(-1))
          .set(&abi::Entry::site, generator_.site(entry.span))
          .set(&abi::Entry::variables, generator_.locals_descriptor(entry.variables));
      if (entry.kind == check::EntryKind::Snippet)
        record.set(&abi::Entry::result, result_descriptor(entry.body->type));
      record.set(&abi::Entry::run, generator_.function(function->second));
    }
    return records;
  }

  Generator& generator_;
  LlvmBuilder& llvm_;
  const lower::Code& code_;
  const lower::Plan& plan_;
  const check::Program& program_;
};

}  // namespace

Unit generate(const lower::Code& code, const source::Sources& sources, const Options& options) {
  Unit unit;
  {
    Generator generator(unit, code, sources, options);
    ModuleTable(generator).emit();
  }
  return unit;
}

}  // namespace gai::codegen
