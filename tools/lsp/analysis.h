// One script and all that it imports, checked for an editor. It never changes: an edit makes a new one.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/check/index.h"
#include "compiler/check/program.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"
#include "tools/lsp/protocol.h"
#include "tools/lsp/words.h"

namespace gai::tools::lsp {

using Name = check::Index::Name;

class Analysis {
 public:
  static constexpr source::FileId kRoot{};

  // The loader is given normal paths. A root that it cannot read counts as empty.
  Analysis(const std::string& path, const source::Loader& loader);

  // Whether the loader still gives the bytes that this was made from.
  bool is_current(const source::Loader& loader) const;

  const source::Sources& sources() const { return sources_; }
  const source::Diagnostics& diagnostics() const { return diagnostics_; }
  const check::Program& program() const { return *program_; }
  const check::Index& index() const { return index_; }
  const syntax::ast::File& tree() const;
  const Words& words(source::FileId file) const;

  std::string path(source::FileId file) const;
  std::optional<source::FileId> file(const std::string& path) const;
  std::optional<source::FileId> imported_by(const syntax::ast::Import& import) const;
  // The name, such as "curves", if the file is one that the compiler carries.
  std::optional<std::string_view> standard_module(source::FileId file) const;
  Location location(source::Span span) const;

  // In the order of the text. A lone `pos` among fields is there twice: as the field, then as the value.
  std::span<const Name> names() const { return index_.names; }
  // The name in the root that the cursor is in or just after; or null.
  const Name* name_at(uint32_t offset) const;
  const Name* declaration_at(source::Span span) const;
  std::vector<const Name*> uses_of_channel(std::string_view channel) const;
  // The declaration that an override replaces; or null.
  const source::Span* replaced_by(source::Span declaration) const;
  // The declaration at the end of that chain, which all overrides of one member share.
  source::Span first_version(source::Span declaration) const;
  // Empty for a type that is unknown or has no values.
  std::string type_text(check::TypeRef type) const;

 private:
  source::Sources sources_;
  source::Diagnostics diagnostics_;
  check::Index index_;
  std::unique_ptr<check::Program> program_;
  std::map<std::string, std::optional<std::string>> inputs_;
  std::map<source::FileId, std::string_view> standard_modules_;
  // Both are made on first use.
  mutable std::optional<syntax::ast::File> tree_;
  mutable std::map<source::FileId, Words> words_;
};

}  // namespace gai::tools::lsp
