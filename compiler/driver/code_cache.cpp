#include "compiler/driver/code_cache.h"

#include "compiler/link/disk_cache.h"

namespace gai::driver {
namespace {

std::optional<link::Digest> cache_key(const gai_program& program, gai_tier tier) {
  if (program.cache.folder.empty()) return std::nullopt;
  std::optional<link::Digester> key = link::key_of_this_compiler();
  if (!key) return std::nullopt;
  key->add(tier).add(program.has_tests ? 1 : 0).add(program.snippet_count).add(program.sources.size());
  // The sources include snippets and the standard library, and the files include maps and levels.
  for (uint32_t file = 0; file < program.sources.size(); ++file)
    key->add(program.sources.path(source::FileId{file})).add(program.sources.text(source::FileId{file}));
  for (const auto& [path, bytes] : program.origin.files) key->add(path).add(*bytes);
  return key->finish();
}

link::DiskCache disk_cache_of(const gai_program& program) {
  return {program.cache.folder, program.cache.bytes};
}

}  // namespace

std::optional<link::MachineCode> find_cached_code(const gai_program& program, gai_tier tier) {
  const std::optional<link::Digest> key = cache_key(program, tier);
  const std::optional<std::string> bytes = key ? disk_cache_of(program).find(*key) : std::nullopt;
  if (!bytes) return std::nullopt;
  return link::from_bytes(*bytes);
}

void cache_code(const gai_program& program, gai_tier tier, const link::MachineCode& code) {
  if (const std::optional<link::Digest> key = cache_key(program, tier))
    disk_cache_of(program).store(*key, link::to_bytes(code));
}

}  // namespace gai::driver
