// Saves, to and from memory and files.
#include <algorithm>

#include "runtime/api/files.h"
#include "runtime/api/host_memory.h"
#include "runtime/api/world.h"
#include "runtime/snapshot/envelope.h"
#include "runtime/snapshot/save.h"

namespace gai::api {
namespace {

// The file and its decoded form are gone when the load ends, so they do not count towards the world's limit.
// They have a limit of their own, since a save may come from anywhere.
runtime::Memory working_memory_for(const gai_world& world) {
  constexpr size_t kTimesTheLimit = 8;
  const size_t limit = std::min(world.memory.limit(), SIZE_MAX / kTimesTheLimit) * kTimesTheLimit;
  return runtime::Memory(to_allocator(world.def.allocator), limit);
}

void load_from(std::span<const uint8_t> bytes, gai_world& world, gai_module& module,
               runtime::Memory& working_memory) {
  const runtime::LimitExtension extension(world.memory);
  runtime::Arena arena(working_memory);
  migrate_world(world, module, read_save(bytes, world.core.persistent().symbols, arena), arena);
}

// Reads only as much as the header announces, because the path may lead to an endless stream. One extra byte
// shows whether anything follows the save.
runtime::Bytes read_save_file(const char* path, std::pmr::memory_resource& memory) {
  runtime::Bytes bytes(&memory);
  InputFile file(path);
  file.append_to(bytes, runtime::kSaveHeaderSize);
  file.append_to(bytes, runtime::announced_size(bytes) - runtime::kSaveHeaderSize + 1);
  return bytes;
}

template <typename Load>
gai_status try_load(gai_world* world, const char* path, Load load) {
  return with_world(world, [&] {
    world->continuity.changes.clear();
    try {
      runtime::Memory working_memory = working_memory_for(*world);
      load(working_memory);
    } catch (const runtime::Rejection& rejection) {
      refuse_for(rejection, path);
    }
  });
}

}  // namespace

void save_to(runtime::Bytes& bytes, gai_world& world) {
  const runtime::LimitExtension extension(world.memory);
  runtime::Arena arena(world.continuity.unlimited);
  try {
    write_save(image_of(world.core.state(), arena), world.core.persistent().symbols, bytes);
  } catch (const runtime::Rejection& rejection) {
    refuse_for(rejection, nullptr);
  }
}

gai_status load_under(gai_world* world, gai_module& module, std::span<const uint8_t> bytes) {
  return try_load(world, nullptr,
                  [&](runtime::Memory& working_memory) { load_from(bytes, *world, module, working_memory); });
}

}  // namespace gai::api

using namespace gai::api;

gai_status gai_world_save(gai_world* world, gai_bytes* bytes) {
  if (bytes != nullptr) *bytes = {};
  return with_started_world(world, [&] {
    required(bytes, "bytes");
    gai::runtime::Bytes& saved = world->continuity.saved;
    save_to(saved, *world);
    *bytes = {reinterpret_cast<const char*>(saved.data()), saved.size()};
  });
}

gai_status gai_world_save_file(gai_world* world, const char* path) {
  return with_started_world(world, [&] {
    required(path, "path");
    gai::runtime::Bytes bytes(&world->continuity.unlimited);
    save_to(bytes, *world);
    write_atomically(path, bytes);
  });
}

gai_status gai_world_load(gai_world* world, const void* bytes, size_t size) {
  return try_load(world, nullptr, [&](gai::runtime::Memory& working_memory) {
    if (size > 0) required(bytes, "bytes");
    load_from({static_cast<const uint8_t*>(bytes), size}, *world, *world->module, working_memory);
  });
}

gai_status gai_world_load_file(gai_world* world, const char* path) {
  return try_load(world, path, [&](gai::runtime::Memory& working_memory) {
    load_from(read_save_file(required(path, "path"), working_memory), *world, *world->module, working_memory);
  });
}
