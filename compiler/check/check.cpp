// The order of the checker's work: load, declare, check the code, and apply the whole program's rules.
#include "compiler/check/check.h"

#include <algorithm>

#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/exploring.h"
#include "compiler/check/declare/imports.h"
#include "compiler/check/declare/instances.h"
#include "compiler/check/declare/modules.h"
#include "compiler/check/indexing.h"
#include "compiler/check/limits.h"
#include "compiler/check/rules/rules.h"
#include "compiler/syntax/parse.h"

namespace gai::check {
namespace {

using Prompts = std::map<source::FileId, ast::Entry>;

Prompts parse_prompts(Context& cx, const Request& request) {
  Prompts prompts;
  for (const source::FileId file : request.amendments)
    prompts[file] = syntax::parse_entry(cx.sources, file, cx.diagnostics);
  for (const Snippet& snippet : request.snippets) {
    if (prompts.contains(snippet.text)) continue;
    const ast::Entry& entry = prompts[snippet.text] =
        syntax::parse_entry(cx.sources, snippet.text, cx.diagnostics);
    for (const ast::Decl& declaration : entry.file.declarations) {
      if (!std::holds_alternative<ast::Error>(declaration.node))
        cx.report(diag::DeclarationInSnippet, declaration.span);
      cx.is_incomplete = true;
    }
  }
  return prompts;
}

void add_entries(Context& cx, const std::vector<const ast::Decl*>& declarations,
                 std::optional<source::FileId> tested) {
  for (const ast::Decl* declaration : declarations) {
    if (const auto* setup = std::get_if<ast::Setup>(&declaration->node)) {
      declare_entry(cx, EntryKind::Setup, {}, setup->body, declaration->span);
    }
  }
  for (const ast::Decl* declaration : declarations) {
    const auto* test = std::get_if<ast::Test>(&declaration->node);
    if (test != nullptr && declaration->span.file == tested) {
      declare_entry(cx, EntryKind::Test, test->title.text, test->body, declaration->span, test->seed.get());
    }
  }
}

void apply_rules(Context& cx) {
  for (const StructId id : cx.struct_fields.ids())
    cx.program.structs[id].fields = fields_of(cx.struct_fields[id]);
  for (const SignalId id : cx.signal_parameters.ids())
    cx.program.signals[id].parameters = fields_of(cx.signal_parameters[id]);
  complete_classes(cx);
  check_struct_sizes(cx);
  check_graph_uses(cx);
  check_value_cycles(cx);
  check_purity(cx);
  check_actions(cx);
  if (cx.diagnostics.has_errors()) return;
  rewrite_removals(cx);
  bound_intervals(cx);
  warn_of_idle_goals(cx);
  warn_of_dead_ticks(cx);
  warn_of_erased_writes(cx);
  warn_of_self_cancelling_options(cx);
}

source::Loader with_quota(const source::Loader& loader) {
  return [&loader, bytes = size_t{0}](const std::string& path) mutable -> source::LoadResult {
    if (bytes <= kMaxLoadedBytes) {
      source::LoadResult loaded = loader(path);
      if (loaded.bytes) bytes += loaded.bytes->size();
      if (bytes <= kMaxLoadedBytes) return loaded;
    }
    return {.error = "The imports, maps and data files are larger than " +
                     std::to_string(kMaxLoadedBytes >> 20U) + " MiB together"};
  };
}

}  // namespace

std::unique_ptr<Program> check(source::Sources& sources, const source::Loader& loader, const Request& request,
                               source::Diagnostics& diagnostics, Index* index) {
  auto program = std::make_unique<Program>();
  Frame top_level;
  const source::Loader limited = with_quota(loader);
  Context cx{.program = *program,
             .sources = sources,
             .loader = limited,
             .diagnostics = diagnostics,
             .index = index,
             .frame = &top_level};

  const Prompts prompts = parse_prompts(cx, request);
  std::vector<const ast::File*> amendments;
  for (const source::FileId file : request.amendments) amendments.push_back(&prompts.at(file).file);
  const Modules modules = load_modules(cx, request, amendments);

  std::vector<const ast::Decl*> declarations;
  cx.root_file = modules.root;
  for (const ast::File& file : modules.files) {
    declare_file(cx, file);
    for (const ast::Decl& declaration : file.declarations) declarations.push_back(&declaration);
  }
  for (const ast::File* amendment : amendments) amend(cx, declarations, *amendment);

  declare_all(cx, declarations);
  instantiate_consts(cx);
  add_entries(cx, declarations, request.with_tests ? modules.root : std::nullopt);
  const Exploring exploring = request.with_tests ? declare_exploring(cx, declarations) : Exploring{};
  for (const Snippet& snippet : request.snippets) declare_snippet(cx, snippet, prompts.at(snippet.text).body);
  run_tasks(cx);
  connect_explore_blocks(cx, exploring);
  check_mishap_names(cx);
  if (!diagnostics.has_errors()) instantiate_classes(cx);
  if (!diagnostics.has_errors()) bind_versions(cx);
  apply_rules(cx);
  if (!diagnostics.has_errors()) record_edit_facts(cx);
  if (!diagnostics.has_errors() && request.with_tests) instrument_for_tests(cx, exploring);
  if (!diagnostics.has_errors()) erase_abstract_uses(cx);

  diagnostics.sort();
  if (index != nullptr) complete_index(cx, *index);
  return index != nullptr || !diagnostics.has_errors() ? std::move(program) : nullptr;
}

}  // namespace gai::check
