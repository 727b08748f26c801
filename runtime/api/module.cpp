#include "runtime/api/module.h"

#include <span>
#include <string_view>

#include "runtime/api/errors.h"
#include "runtime/api/handles.h"
#include "runtime/api/host_memory.h"
#include "runtime/api/signatures.h"

namespace gai::api {
namespace {

static_assert(std::string_view(GAI_DEFAULT_SYMBOL) == abi::kModuleSymbol);

const abi::Module& table_of(const gai_module_def& def, const Library& library) {
  const void* address = def.table;
  if (def.library != nullptr) {
    const char* symbol = def.symbol != nullptr ? def.symbol : abi::kModuleSymbol;
    address = library.find(symbol);
    if (address == nullptr) {
      refuse(GAI_ERROR_FILE,
             "`%s` does not export `%s`: it is no GAI module, or was built with another symbol", def.library,
             symbol);
    }
  }
  const uint32_t version = *static_cast<const uint32_t*>(address);
  if (version != abi::kVersion) {
    refuse(
        GAI_ERROR_VERSION,
        "the module was built for ABI version %u, but this runtime has version %u: build it again with the "
        "`gai` that belongs to this runtime",
        version, abi::kVersion);
  }
  return *static_cast<const abi::Module*>(address);
}

// The argument checks and error handling that the four `gai_find_*` calls share.
template <typename Handle, typename Search>
gai_status look_up(const gai_module* module, const char* name, Handle* handle, gai_error_info* error,
                   Search search) {
  return at_api_boundary(error, [&] {
    *required(handle, "handle") = {};
    required(name, "name");
    *handle = search(required(module, "module")->catalogue);
  });
}

const CellTypeGroup& required_group(const Catalogue& catalogue, const char* name) {
  const CellTypeGroup* family = catalogue.group_named(name);
  if (family == nullptr) refuse(GAI_ERROR_NOT_FOUND, "no cell type is, or includes, `%s`", name);
  return *family;
}

void expect_value_type(const gai_module& module, const char* name, const gai_type& type, const char* stated) {
  runtime::Memory memory(to_allocator(module.allocator));
  expect_signature(name, signature_of_value(layout_of(type), memory), stated);
}

}  // namespace

SharedModule share(gai_module& module) {
  module.users.fetch_add(1, std::memory_order_relaxed);
  return SharedModule(&module);
}

}  // namespace gai::api

using namespace gai::api;

gai_module::gai_module(const gai_module_def& def)
    : allocator(def.allocator),
      release(def.release),
      user(def.user),
      memory(to_allocator(def.allocator)),
      library(def.library, def.copy_library),
      catalogue(table_of(def, library), memory) {
  largest_frame = catalogue.table().largest_frame;
}

gai_module_def gai_default_module_def() { return {.internal = kDefMark<gai_module_def>}; }

gai_status gai_module_create(const gai_module_def* def, gai_module** module, gai_error_info* error) {
  if (module != nullptr) *module = nullptr;
  return at_api_boundary(error, [&] {
    checked_def(def, "gai_default_module_def");
    try {
      required(module, "module");
      if ((def->table == nullptr) == (def->library == nullptr)) {
        refuse(GAI_ERROR_ARGUMENT, "a module needs either a `table` or a `library`");
      }
      *module = create_with<gai_module>(def->allocator, *def);
    } catch (...) {
      if (def->release != nullptr) def->release(def->user);
      throw;
    }
  });
}

void gai_module_destroy(gai_module* module) {
  if (module == nullptr || module->users.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  const auto release = module->release;
  void* const user = module->user;
  destroy_with(module->allocator, module);
  if (release != nullptr) release(user);
}

const gai_schema* gai_module_schema(const gai_module* module) {
  return module != nullptr ? &module->catalogue.schema() : nullptr;
}

gai_status gai_find_cell_type(const gai_module* module, const char* name, gai_cell_type* handle,
                              gai_error_info* error) {
  return look_up(module, name, handle, error, [&](const Catalogue& catalogue) {
    return gai_cell_type{handle_of({required_group(catalogue, name).name})};
  });
}

gai_status gai_find_member(const gai_module* module, const char* owner, const char* name, const char* type,
                           gai_member* handle, gai_error_info* error) {
  return look_up(module, name, handle, error, [&](const Catalogue& catalogue) {
    const CellTypeGroup& family = required_group(catalogue, required(owner, "owner"));
    const gai_member member = catalogue.member_named(family, name);
    if (member.id == 0) refuse(GAI_ERROR_NOT_FOUND, "`%s` has no member `%s`", owner, name);
    expect_value_type(*module, name, *catalogue.find(family.cell_types.front(), member)->type, type);
    return member;
  });
}

gai_status gai_find_global(const gai_module* module, const char* name, const char* type, gai_global* handle,
                           gai_error_info* error) {
  return look_up(module, name, handle, error, [&](const Catalogue& catalogue) {
    const gai_schema& schema = catalogue.schema();
    for (const gai_global_info& global : std::span(schema.globals, schema.global_count)) {
      if (std::string_view(name) != global.name) continue;
      expect_value_type(*module, name, *global.type, type);
      return global.handle;
    }
    refuse(GAI_ERROR_NOT_FOUND, "there is no global, const or lazy val `%s`", name);
  });
}

gai_status gai_find_signal(const gai_module* module, const char* name, const char* type, gai_signal* handle,
                           gai_error_info* error) {
  return look_up(module, name, handle, error, [&](const Catalogue& catalogue) {
    const gai_schema& schema = catalogue.schema();
    for (const gai_signal_info& signal : std::span(schema.signals, schema.signal_count)) {
      if (std::string_view(name) != signal.name) continue;
      gai::runtime::Memory memory(to_allocator(module->allocator));
      expect_signature(name, signature_of_call(layout_of(*signal.arguments), nullptr, memory), type);
      return signal.handle;
    }
    refuse(GAI_ERROR_NOT_FOUND, "there is no signal `%s`", name);
  });
}
