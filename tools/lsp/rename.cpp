#include "tools/lsp/rename.h"

#include <algorithm>

#include "tools/lsp/navigation.h"

namespace gai::tools::lsp {
namespace {

struct Replacement {
  uint32_t end = 0;
  TextEdit edit;
};
// By path, then by offset.
using Replacements = std::map<std::string, std::map<uint32_t, Replacement>>;

void require_name(const std::string& text, check::NameKind kind) {
  source::Sources sources;
  const Words words(sources, sources.add("", text));
  const bool is_reserved = words[0].kind == syntax::TokenKind::Keyword;
  if (words[0].text != text || (words[0].kind != syntax::TokenKind::Name && !is_reserved)) {
    throw Refusal("`" + text + "` is not a name: use ASCII letters, digits and `_`, and no digit first");
  }
  if (is_reserved && kind != check::NameKind::Case) throw Refusal("`" + text + "` is a reserved word");
}

void add_replacements(const Analysis& script, source::Span declaration, const std::string& new_name,
                      Replacements& replacements) {
  const std::span<const Name> names = script.names();
  for (size_t at = 0; at < names.size(); ++at) {
    const source::Span span = names[at].span;
    if (script.first_version(names[at].declaration) != declaration) continue;
    // In `Crop { stages }` one word is both the field and the value, so it has to be written out as `field:
    // value`.
    const std::string_view old_name = script.sources().text(span);
    std::string text = new_name;
    if (at + 1 < names.size() && names[at + 1].span == span) text.append(": ").append(old_name);
    if (at > 0 && names[at - 1].span == span) text.insert(0, std::string(old_name) + ": ");
    const Location location = script.location(span);
    replacements[location.path][span.begin] = {span.end, {location.range, text}};
  }
}

source::LoadResult read_renamed(const Workspace& workspace, const Replacements& replacements,
                                const std::string& path) {
  source::LoadResult file = workspace.read(path);
  const auto found = replacements.find(path);
  if (!file.bytes || found == replacements.end()) return file;
  const std::string old_text = source::normalize_text(*file.bytes);
  std::string text;
  uint32_t copied = 0;
  for (const auto& [begin, replacement] : found->second) {
    text.append(old_text, copied, begin - copied).append(replacement.edit.text);
    copied = replacement.end;
  }
  return {text.append(old_text, copied), {}};
}

// For each name, which of the names declares it. A good rename changes nothing in this.
std::vector<ptrdiff_t> bindings_of(const Analysis& script) {
  std::vector<ptrdiff_t> bindings;
  for (const Name& name : script.names()) {
    const Name* declaration = script.declaration_at(name.declaration);
    bindings.push_back(declaration == nullptr ? -1 : declaration - script.names().data());
  }
  return bindings;
}

std::string place_of(const Analysis& script, source::Span span) {
  const std::string path = script.path(span.file);
  return path.substr(path.rfind('/') + 1) + ":" + std::to_string(script.sources().position(span).line);
}

// A string that names the members of several types can follow only all of them at once.
void require_own_mentions(const Analysis& script, source::Span declaration) {
  const auto is_renamed = [&](source::Span meant) { return script.first_version(meant) == declaration; };
  for (const check::Index::Mention& mention : script.index().mentions) {
    if (std::ranges::any_of(mention.declarations, is_renamed) &&
        !std::ranges::all_of(mention.declarations, is_renamed))
      throw Refusal("the string at " + place_of(script, mention.span) +
                    " names this and a member of another type");
  }
}

void require_same_meaning(const Analysis& before, const Analysis& after, const std::string& new_name) {
  if (after.diagnostics().error_count() > before.diagnostics().error_count()) {
    for (const source::Diagnostic& error : after.diagnostics().all()) {
      const auto is_same = [&](const source::Diagnostic& old) {
        return old.name == error.name && place_of(before, old.span) == place_of(after, error.span);
      };
      if (error.severity == source::Severity::Error &&
          std::ranges::none_of(before.diagnostics().all(), is_same)) {
        throw Refusal("renaming to `" + new_name + "` would break " + place_of(after, error.span) + ": " +
                      error.message);
      }
    }
  }
  if (after.index().loaded_fields != before.index().loaded_fields)
    throw Refusal("renaming to `" + new_name +
                  "` would change what is read from a data file: rename it there first");
  const std::vector<ptrdiff_t> bindings = bindings_of(after);
  const std::vector<ptrdiff_t> wanted = bindings_of(before);
  if (bindings == wanted) return;
  const auto first = static_cast<size_t>(std::ranges::mismatch(bindings, wanted).in1 - bindings.begin());
  const bool is_placed =
      first < bindings.size() && after.sources().text(after.names()[first].span) == new_name;
  throw Refusal(
      "`" + new_name + "` already means something else" +
      (is_placed ? " at " + place_of(after, after.names()[first].span) : " where this name is in scope"));
}

}  // namespace

const Name& renamable_name(const Workspace& workspace, const Analysis& analysis, uint32_t offset) {
  const Name* name = analysis.name_at(offset);
  if (name == nullptr) throw Refusal("only a name that a script declares can be renamed");
  if (workspace.is_standard(analysis, first_declaration(analysis, *name).declaration.file)) {
    throw Refusal("`" + std::string(analysis.sources().text(name->span)) +
                  "` belongs to the standard library");
  }
  return *name;
}

std::map<std::string, std::vector<TextEdit>> rename(Workspace& workspace, const Analysis& analysis,
                                                    uint32_t offset, const std::string& new_name) {
  const Name& name = first_declaration(analysis, renamable_name(workspace, analysis, offset));
  require_name(new_name, name.kind);
  if (analysis.sources().text(name.span) == new_name) return {};

  const std::vector<AnalysisPtr> scripts = workspace.scripts_that_see(analysis, name);
  Replacements replacements;
  for (const AnalysisPtr& script : scripts) {
    const source::Span declaration = declaration_in(*script, analysis, name);
    require_own_mentions(*script, declaration);
    add_replacements(*script, declaration, new_name, replacements);
  }
  const source::Loader renamed = [&](const std::string& path) {
    return read_renamed(workspace, replacements, path);
  };
  for (const AnalysisPtr& script : scripts) {
    require_same_meaning(*script, Analysis(script->path(Analysis::kRoot), renamed), new_name);
  }

  std::map<std::string, std::vector<TextEdit>> edits;
  for (const auto& [path, in_file] : replacements) {
    for (const auto& entry : in_file) edits[path].push_back(entry.second.edit);
  }
  return edits;
}

}  // namespace gai::tools::lsp
