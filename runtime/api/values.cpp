#include "runtime/api/values.h"

#include <cinttypes>

#include "runtime/values/text.h"
#include "runtime/values/weight.h"

using namespace gai::api;

namespace gai::api {

void expect_layout(const char* name, const gai_type& type, gai_kind kind, size_t size) {
  if (kind != type.kind) {
    refuse(GAI_ERROR_WRONG_TYPE, "`%s` has the type `%s`, which is %s and not %s", name, type.name,
           kind_name(type.kind), kind_name(kind));
  }
  if (size != type.size) {
    refuse(GAI_ERROR_WRONG_TYPE, "a value for `%s` takes %u bytes, not %zu", name, type.size, size);
  }
}

void expect_cell(const gai_world& world, gai_cell cell) {
  if (cell.id == 0) refuse(GAI_ERROR_STALE_CELL, "the cell is none");
  if (!world.core.exists(cell.id)) {
    refuse(GAI_ERROR_STALE_CELL, "the cell 0x%" PRIx64 " is gone, or belongs to another world", cell.id);
  }
}

void expect_writable(const Place& place) {
  if (place.role == GAI_ROLE_VAR) return;
  const char* role = place.role == GAI_ROLE_CONST  ? "const"
                     : place.role == GAI_ROLE_LAZY ? "lazy val"
                                                   : "result";
  refuse(GAI_ERROR_READ_ONLY, "`%s` is a %s, which cannot be written", place.name, role);
}

const Place& member_of(const Catalogue& catalogue, uint32_t cell_type, gai_member member) {
  if (const Place* place = catalogue.find(cell_type, member)) return *place;
  const gai_schema& schema = catalogue.schema();
  for (uint32_t other = 0; other < schema.cell_type_count; ++other) {
    if (const Place* place = catalogue.find(other, member)) {
      refuse(GAI_ERROR_WRONG_TYPE, "the handle is for `%s.%s`, but the cell's type is `%s`",
             schema.cell_types[other].name, place->name, schema.cell_types[cell_type].name);
    }
  }
  refuse_handle("member");
}

void refuse_handle(const char* what) {
  refuse(GAI_ERROR_NOT_FOUND,
         "the handle matches no %s: it was never looked up, or the script has changed its name or type",
         what);
}

}  // namespace gai::api

gai_status gai_intern(gai_world* world, const char* text, gai_string* string) {
  // An extern fn may call this on any thread, so only a failure goes through `with_world`.
  if (world != nullptr && text != nullptr && string != nullptr) {
    const gai::runtime::StandardFloats floats;  // a hash table grows by float arithmetic
    if (const auto symbol = world->core.intern(text)) {
      *string = {*symbol};
      return GAI_OK;
    }
  }
  return with_world(world, [&] {
    required(text, "text");
    required(string, "string");
    expect_done(gai::abi::Problem::OutOfMemory);
  });
}

const char* gai_string_text(const gai_world* world, gai_string string) {
  if (world == nullptr || !world->core.is_symbol(string.id)) return nullptr;
  return string.id != 0 ? world->core.text_of(string.id).data() : "";
}

gai_status gai_format_value(gai_world* world, gai_value value, gai_format format, const char** text) {
  return with_started_world(world, [&] {
    *required(text, "text") = "";
    const gai::abi::Type& type = layout_of(*required(value.type, "value.type"));
    if (type.size != 0) required(value.data, "value.data");
    if (!gai::runtime::weigh(type, value.data)) expect_done(gai::abi::Problem::ValueTooLarge);
    std::pmr::string& out = world->formatted;
    out.clear();
    switch (format) {
      case GAI_FORMAT_TEXT: gai::runtime::append_text(out, type, value.data, world->core.names()); break;
      case GAI_FORMAT_CODE: gai::runtime::append_source(out, type, value.data, world->core.names()); break;
      case GAI_FORMAT_JSON: gai::runtime::append_json(out, type, value.data, world->core.names()); break;
      default: refuse(GAI_ERROR_ARGUMENT, "there is no format %d", format);
    }
    *text = out.c_str();
  });
}

gai_status gai_format_cell(gai_world* world, gai_cell cell, const char** text) {
  return with_started_world(world, [&] {
    *required(text, "text") = "";
    expect_cell(*world, cell);
    world->formatted.clear();
    gai::runtime::append_cell(world->formatted, world->core.names().identify(cell.id));
    *text = world->formatted.c_str();
  });
}
