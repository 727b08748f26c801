// The frame of a replay: its scripts, saves, steps and hashes.
#include "tools/replay/player.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "runtime/brain/log.h"
#include "runtime/replay/keys.h"
#include "runtime/snapshot/saved_graphs.h"

namespace gai::replay {
namespace {

// The inverse of the writer's `write_base`.
runtime::GraphShape read_base(runtime::ByteReader in, runtime::Arena& arena, runtime::Memory& memory) {
  const runtime::GraphImage image = read_graph(in, 1, arena);
  runtime::GraphBuilder builder(&memory);
  expect_intact(builder.add_all(image.additions) == 0, "a graph has a node or an arc that cannot be");
  runtime::GraphShape base = builder.finish().unedited_shape(&memory);
  for (const runtime::NodeEdit& edit : image.edits.nodes) {
    const int32_t index = base.nodes.index_of(edit.node);
    expect_intact(index != runtime::kNoNode && edit.factor >= 0, "a graph has terrain that cannot be");
    base.set_terrain(index, {edit.factor, edit.passage == runtime::NodeEdit::Passage::Blocked});
  }
  return base;
}

}  // namespace

bool is_missing_result(const gai_fault& fault) {
  return fault.kind == static_cast<gai_fault_kind>(abi::Problem::NotInReplay);
}

Player::Player(PlayerSettings settings)
    : settings_(std::move(settings)),
      reader_(settings_.source, settings_.def.limits.memory_bytes),
      memory_({}, settings_.def.limits.memory_bytes),
      values_(memory_) {
  const Header& header = reader_.header();
  settings_.def.seed = header.seed;
  settings_.def.skip_setup = header.skip_setup;
  const auto lower = [&](auto gai_limits::* limit, const char* name) {
    settings_.def.limits.*limit = at_most(header.limits.*limit, settings_.def.limits.*limit, name);
  };
  lower(&gai_limits::recursion_depth, "recursion_depth");
  lower(&gai_limits::cell_steps, "cell_steps");
  lower(&gai_limits::host_steps, "host_steps");
  lower(&gai_limits::cells, "cells");
  lower(&gai_limits::list_length, "list_length");
  lower(&gai_limits::effects, "effects");
  lower(&gai_limits::signals, "signals");
  lower(&gai_limits::total_steps, "total_steps");
  lower(&gai_limits::memory_bytes, "memory_bytes");
}

template <typename Number>
Number Player::at_most(Number wanted, Number most, const char* name) {
  if (wanted > most) lowered_limits_.insert(name);
  return std::min(wanted, most);
}

template <typename Work>
void Player::ending_on_failure(const Work& work) {
  try {
    work();
  } catch (const Damage& damage) {
    ending_ = {Ending::Kind::Damaged, damage.what()};
  } catch (const runtime::Rejection& rejection) {
    ending_ = {Ending::Kind::Damaged, rejection.message.data()};
  } catch (const Misfit& misfit) {
    ending_ = {Ending::Kind::Misfit, misfit.what()};
  } catch (const Error& error) {
    ending_ = {Ending::Kind::Misfit, error.what()};
  } catch (const std::bad_alloc&) {
    ending_ = {Ending::Kind::Misfit, "the game's input needs more memory than the limit `memory_bytes`"};
  }
}

bool Player::prepare() {
  ending_on_failure([&] {
    while (!ending_) {
      std::optional<RawEntry> entry = reader_.next();
      if (!entry) {
        ending_ = {Ending::Kind::CutShort};
        return;
      }
      values_.reset();
      const bool is_run = play(entry->kind, entry->contents);
      expect_intact(entry->contents.at_end(), "an entry is too long");
      if (is_run) return;
    }
  });
  return !ending_;
}

bool Player::play(Entry kind, Decoder& in) {
  expect_intact(world_ || kind == Entry::Script, "it does not begin with its script");
  expect_intact(reloaded_ == nullptr || kind == Entry::Save || kind == Entry::End, "a reload has no save");
  const auto slot = [&]() -> Kept& { return snapshots_[in.number(kSnapshotSlots - 1)]; };
  switch (kind) {
    case Entry::World: throw Damage("it has a second world");
    case Entry::Script: take_script(in); break;
    case Entry::Name: take_name(in); break;
    case Entry::Bindings: stand_ins_->set_bindings(Decoder(in.take_rest())); break;
    case Entry::Budgets: take_budgets(in); break;
    case Entry::Graph: take_graph(in); break;
    case Entry::Save: take_save(in); break;
    case Entry::Results: stand_ins_->set_results(Decoder(in.take_rest())); break;
    case Entry::Start:
    case Entry::Step: take_run(in, kind == Entry::Step); return true;
    case Entry::Hash: check_hash(in.fixed<uint64_t>()); break;
    case Entry::Snapshot: take_snapshot(slot()); break;
    case Entry::Restore: restore(slot()); break;
    case Entry::End: ending_ = {Ending::Kind::Whole, std::string(in.text())}; break;
    default: play_input(kind, in);
  }
  return false;
}

void Player::take_script(Decoder& in) {
  const api::Script script = read_script_files(Decoder(in.take_rest()));
  expect_intact(!world_ || (has_started() && !script.empty()), "a reload makes no sense");
  api::SharedModule module = settings_.module_for(scripts_++, script);
  if (world_) {
    reloaded_ = std::move(module);
    return;
  }
  world_.emplace(module.get(), settings_.def);
  cells_.emplace(*raw());
  stand_ins_.emplace(*raw(), *cells_, memory_);
  if (settings_.planning != 0)
    world_->set_planning_budget(std::min<int64_t>(settings_.planning, GAI_DEFAULT_PLANNING_BUDGET));
  if (settings_.on_world) settings_.on_world(*world_);
}

void Player::take_name(Decoder& in) {
  constexpr size_t kMostBytes = size_t{64} << 20;
  const Name& name = names_.emplace_back(Name{std::string(in.text()), std::string(in.text())});
  name_bytes_ += sizeof name + name.text.size() + name.signature.size();
  expect_intact(name_bytes_ <= kMostBytes, "it has too many names");
}

void Player::take_budgets(Decoder& in) {
  world_->set_decision_budget(static_cast<int32_t>(in.number(INT32_MAX)));
  auto planning = static_cast<int64_t>(in.number(INT64_MAX));
  if (settings_.planning != 0)
    planning = at_most(planning != 0 ? planning : INT64_MAX, settings_.planning, "planning");
  world_->set_planning_budget(planning);
}

// The C API cannot give an arc its exact cost, so this goes past it.
void Player::take_graph(Decoder& in) {
  expect_intact(raw()->stage == api::Stage::Created, "a graph is built after the start");
  const std::string_view name = in.text();
  const auto version = static_cast<uint32_t>(in.number(runtime::kSaveVersion));
  const runtime::ByteReader base(in.take_rest(), version);
  runtime::State& state = raw()->core.state();
  const runtime::StandardFloats floats;
  for (uint32_t index = 0; index < state.graphs.size(); ++index) {
    const abi::Graph& graph = state.module.graphs[index];
    if (graph.build == nullptr && name == graph.name)
      state.graphs.rebuild(index, read_base(base, values_, raw()->memory), {});
  }
}

// The save is loaded straight under a reload's new script, which need not accept this world's own state.
void Player::take_save(Decoder& in) {
  const std::string_view cause = in.text();
  const uint64_t spawns = in.number();
  const std::span save = in.take_rest();
  const api::SharedModule module = reloaded_ != nullptr ? std::move(reloaded_) : api::share(*raw()->module);
  stand_ins_->forget_results();
  const auto load = [&] {
    stand_ins_->bind_every_action();
    return api::load_under(raw(), *module, save);
  };
  // A load keeps only the open actions that are bound, and a new script's names can be bound only under it.
  const bool is_reload = module.get() != gai_world_module(raw());
  gai_status status = load();
  if (status == GAI_OK && is_reload) status = load();
  if (status == GAI_ERROR_FILE) throw Damage(gai_world_error(raw()));
  if (status != GAI_OK)
    throw Misfit(fmt::format("the game's state cannot be loaded: {}", gai_world_error(raw())));
  cells_->reset(spawns);
  members_.clear();
  names_.clear();
  name_bytes_ = 0;
  snapshots_ = {};
  stand_ins_->bind();
  // The load would start each open action anew in the next step. It gets its token now, as the game may
  // answer it before then, and its start is not one for the game to know of.
  runtime::HostActions& actions = brains_of(raw()->core.state()).host();
  actions.open();
  actions.close();
  actions.clear_events();
  if (!cause.empty() && settings_.on_save) settings_.on_save(cause);
}

void Player::check_hash(uint64_t hash) {
  expect_intact(has_started(), "a hash comes before the start");
  ++hashes_checked_;
  if (mismatch_) return;
  if (world_->hash() == hash) {
    last_match_ = world_->iteration();
  } else {
    mismatch_ = {world_->iteration(), last_match_};
  }
}

void Player::take_snapshot(Kept& kept) {
  constexpr size_t kTimesTheLimit = 4;
  expect_intact(has_started(), "a snapshot comes before the start");
  kept.bytes = std::max(kept.bytes, gai_world_memory(raw()) + cells_->bytes());
  size_t total = 0;
  for (const Kept& one : snapshots_) total += one.bytes;
  if (total / kTimesTheLimit > memory_.limit()) throw std::bad_alloc();
  world_->snapshot(kept.snapshot);
  kept.cells = cells_;
}

void Player::restore(const Kept& kept) {
  expect_intact(kept.cells.has_value(), "it restores a snapshot that it has not taken");
  world_->restore(kept.snapshot);
  *cells_ = *kept.cells;
}

// Starts and steps

void Player::take_run(Decoder& in, bool is_step) {
  constexpr uint64_t kMostNamedCells = 1'000'000;
  expect_intact(raw()->stage == (is_step ? api::Stage::Started : api::Stage::Created),
                "its start and its steps are out of order");
  next_ = {.is_step = is_step};
  if (is_step) {
    in.number();  // the iteration, which only the outline needs
    next_.dt = in.fixed<float>();
    expect_intact(std::isfinite(next_.dt) && next_.dt >= 0, "a step has no valid length");
  } else {
    for (uint64_t left = in.number(kMostNamedCells); left > 0; --left)
      next_.named_cells.push_back({std::string(in.text()), in.number()});
  }
  next_.is_repeatable = in.flag();
  next_.spawns = in.number();
  while (!in.at_end()) next_.starts.push_back(in.fixed<uint64_t>());
  std::ranges::sort(next_.starts);
}

gai_status Player::perform() {
  const gai_status status = next_.is_step ? gai_step(raw(), next_.dt) : gai_world_start(raw());
  steps_ += next_.is_step ? 1 : 0;
  ending_on_failure([&] {
    if (has_started()) {
      cells_->compare_spawns(next_.spawns);
      link_named_cells();
    }
    if (!next_.is_repeatable) return;
    expect_results();
    if (status != GAI_OK)
      throw Misfit(fmt::format("the game got through it, but here it fails: {}", gai_world_error(raw())));
    expect_known_starts();
  });
  stand_ins_->forget_results();
  return status;
}

void Player::link_named_cells() {
  std::map<std::string_view, uint64_t> serials(next_.named_cells.begin(), next_.named_cells.end());
  if (serials.empty()) return;
  const gai_schema& schema = world_->schema();
  for (uint32_t index = 0; index < schema.named_cell_count; ++index) {
    const gai_cell cell{raw()->core.named_cell(index)};
    const auto known = serials.find(schema.named_cells[index].name);
    if (known != serials.end() && known->second != 0 && world_->exists(cell))
      cells_->link(known->second, cell);
  }
}

// A call whose result the script needs is a fault of its cell. That tells it from the others.
void Player::expect_results() {
  if (stand_ins_->misses() == 0) return;
  const gai_faults faults = gai_world_faults(raw());
  const gai_fault* fault = std::find_if(faults.items, faults.items + faults.count, is_missing_result);
  if (fault == faults.items + faults.count) fault = gai_world_failure(raw());
  const bool is_found = fault != nullptr && is_missing_result(*fault);
  // It may be among the faults that were only counted.
  const bool may_be_hidden = faults.total > faults.count && raw()->core.persistent().probe == nullptr;
  if (!is_found && !may_be_hidden) return;
  throw Misfit(fmt::format("the script makes calls that the game never got, such as `{}`",
                           stand_ins_->missed_call(is_found ? fault->location : gai_location{""})));
}

void Player::expect_known_starts() {
  runtime::State& state = raw()->core.state();
  for (const runtime::ActionEvent& event : brains_of(state).host().events()) {
    if (!is_start(event) || !state.cells.exists(event.cell)) continue;
    if (std::ranges::binary_search(next_.starts, key_of_start(event, *cells_))) continue;
    std::pmr::string call;
    runtime::append_call(call, event.action->name, *event.action->parameters, event.arguments, state);
    throw Misfit(fmt::format("{} starts `{}`, which the game did not run then, so no answer would come",
                             world_->format(gai_cell{event.cell}), std::string_view(call)));
  }
}

}  // namespace gai::replay
