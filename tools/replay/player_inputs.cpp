// The entries for what the game did between two steps. Each finds its subject by name, and has its signature
// checked as a game's is.
#include <algorithm>

#include <fmt/core.h>

#include "runtime/replay/keys.h"
#include "tools/replay/player.h"

namespace gai::replay {
namespace {

void expect_found(gai_status status, const gai_error_info& error, std::string_view name) {
  if (status != GAI_OK) throw Misfit(fmt::format("the game uses `{}`, but {}", name, error.message));
}

}  // namespace

void Player::play_input(Entry kind, Decoder& in) {
  expect_intact(has_started(), "an input comes before the start");
  switch (kind) {
    case Entry::Spawn: return play_spawn(in);
    case Entry::Despawn: return world_->despawn(read_cell(in));
    case Entry::Write: return play_write(in);
    case Entry::WriteGlobal: return play_global_write(in);
    case Entry::Send: return play_send(in);
    case Entry::Answer: return play_answer(in);
    case Entry::Pause: {
      const gai_cell cell = read_cell(in);
      return world_->pause_brain(cell, in.flag());
    }
    default: return play_graph_edit(kind, in);
  }
}

const Player::Name& Player::read_name(Decoder& in) const {
  const uint64_t number = in.number();
  expect_intact(number < names_.size(), "it uses a name that it has not given");
  return names_[number];
}

void* Player::read_value(Decoder& in, const gai_type& type) {
  return in.value(api::layout_of(type), {raw(), *cells_, values_});
}

void Player::expect_taken(gai_status status, const char* verb, std::string_view subject) {
  if (status != GAI_OK)
    throw Misfit(
        fmt::format("the game {} `{}`, which fails here: {}", verb, subject, gai_world_error(raw())));
}

const gai_member_info& Player::member_named(const gai_cell_type_info& owner, const Name& name) {
  if (const auto known = members_.find({&owner, &name}); known != members_.end()) return *known->second;
  gai_member handle{};
  gai_error_info error;
  expect_found(gai_find_member(gai_world_module(raw()), owner.name, name.text.c_str(), name.signature.c_str(),
                               &handle, &error),
               error, fmt::format("{}.{}", owner.name, name.text));
  const gai_member_info* member =
      std::find_if(owner.members, owner.members + owner.member_count,
                   [&](const gai_member_info& one) { return name.text == one.name; });
  expect_intact(member != owner.members + owner.member_count, "it uses a member that is not there");
  return *(members_[{&owner, &name}] = member);
}

void Player::play_spawn(Decoder& in) {
  const Name& name = read_name(in);
  const uint64_t serial = in.number();
  const std::span types(world_->schema().cell_types, world_->schema().cell_type_count);
  const auto type = std::ranges::find(types, name.text, &gai_cell_type_info::name);
  if (type == types.end())
    throw Misfit(fmt::format("the game spawns a `{}`, but there is no such cell type", name.text));
  std::vector<gai_init> vars;
  while (!in.at_end()) {
    expect_intact(vars.size() < type->member_count, "a spawn gives more vars than there are");
    const gai_member_info& var = member_named(*type, read_name(in));
    vars.push_back({var.handle, var.type->kind, read_value(in, *var.type), var.type->size});
  }
  gai_cell cell{};
  raw()->core.state().begin_epoch();  // as the writer did
  const gai_status status = gai_spawn(raw(), type->handle, vars.data(), vars.size(), &cell);
  if (status != GAI_OK) expect_results();
  stand_ins_->forget_results();
  expect_taken(status, "spawns a", name.text);
  cells_->link(serial, cell);
}

void Player::play_write(Decoder& in) {
  const Name& name = read_name(in);
  for (uint64_t serial = 0; !in.at_end(); values_.reset()) {
    serial += in.difference();
    expect_intact(serial != 0, "it writes to no cell");
    const gai_cell cell = cells_->cell_of(serial);
    const gai_member_info& var = member_named(*gai_cell_type_of(raw(), cell), name);
    expect_taken(gai_set(raw(), cell, var.handle, var.type->kind, read_value(in, *var.type), var.type->size),
                 "writes", name.text);
  }
}

void Player::play_global_write(Decoder& in) {
  const Name& name = read_name(in);
  gai_global handle{};
  gai_error_info error;
  expect_found(
      gai_find_global(gai_world_module(raw()), name.text.c_str(), name.signature.c_str(), &handle, &error),
      error, name.text);
  const gai_type& type = *raw()->catalogue().find(handle)->type;
  expect_taken(gai_set_global(raw(), handle, type.kind, read_value(in, type), type.size), "writes",
               name.text);
}

void Player::play_send(Decoder& in) {
  const Name& name = read_name(in);
  gai_signal handle{};
  gai_error_info error;
  expect_found(
      gai_find_signal(gai_world_module(raw()), name.text.c_str(), name.signature.c_str(), &handle, &error),
      error, name.text);
  const gai_type& type = *raw()->catalogue().find(handle)->arguments;
  const void* arguments = read_value(in, type);
  std::pmr::vector<gai_cell> receivers(&memory_);
  for (uint64_t serial = 0; !in.at_end();) receivers.push_back(cells_->cell_of(serial += in.difference()));
  expect_taken(gai_send(raw(), receivers.data(), receivers.size(), handle, arguments, type.size), "sends",
               name.text);
}

void Player::play_answer(Decoder& in) {
  const Name& name = read_name(in);
  const gai_cell cell = read_cell(in);
  const uint64_t rank = in.number();
  const gai_answer answer = in.flag() ? GAI_ANSWER_DONE : GAI_ANSWER_FAILED;
  expect_intact(cell.id != 0, "it answers no cell");
  runtime::State& state = raw()->core.state();
  std::optional<gai_token> token;
  for_each_open_action(state, cell.id, [&](const abi::Action& action, const runtime::Branch& branch) {
    if (name.text == action.name && rank_of_run(state, cell.id, action, branch, *cells_) == rank)
      token = {branch.token};
  });
  if (!token) {
    throw Misfit(fmt::format("the game answers `{}` for {}, which is not running it here", name.text,
                             world_->format(cell)));
  }
  world_->answer(*token, answer);
}

void Player::play_graph_edit(Entry kind, Decoder& in) {
  const char* graph = read_name(in).text.c_str();
  const auto node = in.fixed<int32_t>();
  const auto edit = [&] {
    switch (kind) {
      case Entry::AddNode: {
        gai_node added{node, in.flag(), {}};
        if (added.has_position) added.position = in.fixed<gai_vec3>();
        return gai_add_nodes(raw(), graph, &added, 1);
      }
      case Entry::AddEdge: {
        gai_edge added{node, in.fixed<int32_t>(), in.flag(), in.flag(), 0};
        if (added.has_cost) added.cost = in.fixed<float>();
        return gai_add_edges(raw(), graph, &added, 1);
      }
      case Entry::RemoveEdge: return gai_remove_edge(raw(), graph, node, in.fixed<int32_t>());
      case Entry::Block: return gai_block_node(raw(), graph, node);
      case Entry::Unblock: return gai_unblock_node(raw(), graph, node);
      default: return gai_set_node_cost(raw(), graph, node, in.fixed<float>());
    }
  };
  expect_taken(edit(), "edits", graph);
}

}  // namespace gai::replay
