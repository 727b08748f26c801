#include "tools/lsp/analysis.h"

#include <algorithm>
#include <utility>

#include "compiler/check/check.h"
#include "compiler/check/standard_library.h"
#include "tools/lsp/positions.h"
#include "tools/lsp/uri.h"

namespace gai::tools::lsp {
namespace {

std::pair<source::FileId, uint32_t> start_of(const Name& name) { return {name.span.file, name.span.begin}; }

// Names at one place keep their order.
void put_in_order(std::vector<Name>& names) {
  std::multimap<std::pair<source::FileId, uint32_t>, Name> ordered;
  for (const Name& name : names) ordered.emplace(start_of(name), name);
  names.clear();
  for (auto& entry : ordered) names.push_back(std::move(entry.second));
}

}  // namespace

Analysis::Analysis(const std::string& path, const source::Loader& loader) {
  const source::Loader recording = [&](const std::string& wanted) {
    source::LoadResult result = loader(normal_path(wanted));
    inputs_[normal_path(wanted)] = result.bytes;
    return result;
  };
  sources_.add(path, recording(path).bytes.value_or(""));
  program_ = check::check(sources_, recording, {.root = kRoot, .with_tests = true}, diagnostics_, &index_);
  if (!program_) program_ = std::make_unique<check::Program>();
  put_in_order(index_.names);
  for (const std::string_view name : check::standard_module_names()) {
    const std::string text = source::normalize_text(check::standard_module(name).value_or(""));
    for (uint32_t id = 0; id < sources_.size(); ++id) {
      const source::FileId file{id};
      if (sources_.text(file) == text && !inputs_.contains(this->path(file))) standard_modules_[file] = name;
    }
  }
}

const syntax::ast::File& Analysis::tree() const {
  source::Diagnostics repeated;
  if (!tree_) tree_ = syntax::parse_file(sources_, kRoot, repeated);
  return *tree_;
}

bool Analysis::is_current(const source::Loader& loader) const {
  return std::ranges::all_of(inputs_,
                             [&](const auto& input) { return loader(input.first).bytes == input.second; });
}

const Words& Analysis::words(source::FileId file) const {
  return words_.try_emplace(file, sources_, file).first->second;
}

std::string Analysis::path(source::FileId file) const { return normal_path(sources_.path(file)); }

std::optional<source::FileId> Analysis::file(const std::string& path) const {
  for (uint32_t id = 0; id < sources_.size(); ++id) {
    if (this->path(source::FileId{id}) == path) return source::FileId{id};
  }
  return std::nullopt;
}

std::optional<source::FileId> Analysis::imported_by(const syntax::ast::Import& import) const {
  const std::string& name = import.path.text;
  if (import.is_file)
    return file(normal_path(name.starts_with('/') ? name : folder_of(path(kRoot)) + "/" + name));
  for (const auto& [file, module] : standard_modules_) {
    if (name == "std." + std::string(module)) return file;
  }
  return std::nullopt;
}

std::optional<std::string_view> Analysis::standard_module(source::FileId file) const {
  const auto found = standard_modules_.find(file);
  return found == standard_modules_.end() ? std::nullopt : std::optional(found->second);
}

Location Analysis::location(source::Span span) const { return {path(span.file), range_of(sources_, span)}; }

const Name* Analysis::name_at(uint32_t offset) const {
  const auto after = std::ranges::upper_bound(index_.names, std::pair{kRoot, offset}, {}, start_of);
  return after != index_.names.begin() && after[-1].span.end >= offset ? &after[-1] : nullptr;
}

const Name* Analysis::declaration_at(source::Span span) const {
  for (const Name& name :
       std::ranges::equal_range(index_.names, std::pair{span.file, span.begin}, {}, start_of)) {
    if (name.declaration == span) return &name;
  }
  return nullptr;
}

std::vector<const Name*> Analysis::uses_of_channel(std::string_view channel) const {
  std::vector<const Name*> uses;
  for (const Name& name : names()) {
    if (name.kind == check::NameKind::Channel && sources_.text(name.span) == channel) uses.push_back(&name);
  }
  return uses;
}

const source::Span* Analysis::replaced_by(source::Span declaration) const {
  const auto found = std::ranges::find(index_.overrides, declaration, &check::Index::Override::declaration);
  return found == index_.overrides.end() ? nullptr : &found->replaced;
}

source::Span Analysis::first_version(source::Span declaration) const {
  while (const source::Span* replaced = replaced_by(declaration)) declaration = *replaced;
  return declaration;
}

std::string Analysis::type_text(check::TypeRef type) const {
  const bool has_values = type != nullptr && !type->is(check::TypeKind::Error) &&
                          !type->is(check::TypeKind::Unit) && !type->is(check::TypeKind::Never);
  return has_values ? check::type_name(*program_, type) : "";
}

}  // namespace gai::tools::lsp
