// The built-in functions that read a file while the script is compiled, and stand for what it holds.
#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/data/reader.h"
#include "compiler/check/declare/imports.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/fold.h"
#include "compiler/check/wording.h"
#include "compiler/data/limits.h"

namespace gai::check {
namespace {

// A name or a path that the script gives.
std::optional<data::Text> known_argument(Context& cx, const ast::Expr& argument, std::string_view what) {
  const std::optional<std::string> text = known_text(cx, check_as(cx, argument, cx.string_type), what);
  return text ? std::optional(data::Text{*text, argument.span}) : std::nullopt;
}

// The file joins the compilation's sources, so that errors can point into it.
std::optional<data::File> open_data_file(Context& cx, Span call, const data::Text& path, size_t most_bytes) {
  const std::optional<std::string> bytes = load_beside(cx, path.text, path.span);
  if (!bytes) return std::nullopt;
  if (bytes->size() > most_bytes) {
    cx.report(data::diag::TooMuchData, path.span, "this file", most_bytes >> 20U, "MiB");
    return std::nullopt;
  }
  const source::FileId id = cx.sources.add(path_from(cx, path.span.file, path.text), *bytes);
  cx.program.data_files.push_back({id, call});
  const data::File file{id, cx.sources.text(id), cx.diagnostics};
  return data::is_text(file) ? std::optional(file) : std::nullopt;
}

ExprRef load_as_annotated(Context& cx, const CallSite& site, TypeRef type, std::string_view example,
                          ExprRef (*read)(DataReader&, TypeRef)) {
  const auto bound = bind_arguments(cx, site, {"path"});
  if (!bound || (type != nullptr && failed(type))) return cx.error(site.span);
  if (type == nullptr || type == cx.unit_type) {
    cx.report(diag::DataNeedsType, site.span, site.name)
        .hint("give it one, as in " +
              backticked("const " + std::string(example) + " = " + std::string(site.name) + "(...)"));
    return cx.error(site.span);
  }
  const auto path = known_argument(cx, *bound->front(), "a file's path");
  const auto file = path ? open_data_file(cx, site.span, *path, data::kMaxDataBytes) : std::nullopt;
  if (!file) return cx.error(site.span);
  DataReader reader(cx, *file, site.span);
  return read(reader, type);
}

ExprRef check_load_table(Context& cx, const CallSite& site) {
  const TypeRef type = site.expected != nullptr ? without_optional(site.expected) : nullptr;
  const bool is_known = type != nullptr && type != cx.unit_type && !failed(type);
  if (is_known && (type->element == nullptr || !type->element->is(TypeKind::Struct))) {
    cx.report(diag::NotATable, site.span, cx.name_of(type))
        .hint("declare a struct with a field for each column, and ask for `[Row]` or `[string: Row]`");
    return cx.error(site.span);
  }
  return load_as_annotated(cx, site, type, "UNITS: [string: Unit]", read_table_as);
}

ExprRef check_load_json(Context& cx, const CallSite& site) {
  return load_as_annotated(cx, site, site.expected, "RULES: Rules", read_json_as);
}

ExprRef check_load_tiles(Context& cx, const CallSite& site) {
  const auto bound = bind_arguments(cx, site, {"path", {"layer", true}, {"level", true}});
  if (!bound) return cx.error(site.span);
  std::vector<std::optional<data::Text>> given;
  for (const ast::Expr* argument : *bound) {
    given.push_back(argument != nullptr ? known_argument(cx, *argument, "an argument of `load_tiles`")
                                        : std::nullopt);
    if (argument != nullptr && !given.back()) return cx.error(site.span);
  }
  const auto open = [&](const data::Text& path) {
    return open_data_file(cx, site.span, path, source::kMaxFileBytes);
  };
  const std::optional<data::File> file = open(*given[0]);
  const auto tiles = file ? data::read_tiles(*file, {site.span, given[1], given[2], open}) : std::nullopt;
  return tiles ? make_tiles(cx, *tiles, site.expected, site.span) : cx.error(site.span);
}

}  // namespace

void add_data_functions(BuiltinTable& table) {
  table["load_table"] = check_load_table;
  table["load_json"] = check_load_json;
  table["load_tiles"] = check_load_tiles;
}

}  // namespace gai::check
