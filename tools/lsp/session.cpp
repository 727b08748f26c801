#include "tools/lsp/session.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "tools/format/format.h"
#include "tools/lsp/completion.h"
#include "tools/lsp/navigation.h"
#include "tools/lsp/outline.h"
#include "tools/lsp/positions.h"
#include "tools/lsp/rename.h"
#include "tools/lsp/uri.h"

namespace gai::tools::lsp {
namespace {

// ---- Reading ----

Position read_position(const Json& position) {
  const auto count = [](const Json& number) {
    if (!number.is_number_unsigned()) throw Refusal("a position counts from 0", ErrorCode::InvalidParams);
    return static_cast<uint32_t>(std::min<uint64_t>(number.get<uint64_t>(), INT32_MAX));
  };
  return {count(position.at("line")), count(position.at("character"))};
}

std::string read_path(const Json& holder) { return path_of_uri(holder.at("uri").get<std::string>()); }

// Null if anything on the way is missing.
const Json& lookup(const Json& root, std::initializer_list<const char*> keys) {
  static const Json kMissing;
  const Json* value = &root;
  for (const char* key : keys) value = value->contains(key) ? &value->at(key) : &kMissing;
  return *value;
}

ClientCapabilities read_capabilities(const Json& client) {
  const auto has_markdown = [](const Json& formats) {
    return std::find(formats.begin(), formats.end(), "markdown") != formats.end();
  };
  // An editor that lists its kinds also promises to tolerate unknown ones.
  return {
      .symbol_trees = lookup(client, {"documentSymbol", "hierarchicalDocumentSymbolSupport"}) == true,
      .later_symbol_kinds = lookup(client, {"documentSymbol", "symbolKind", "valueSet"}).is_array(),
      .later_completion_kinds = lookup(client, {"completion", "completionItemKind", "valueSet"}).is_array(),
      .markdown_in_hovers = has_markdown(lookup(client, {"hover", "contentFormat"})),
      .markdown_in_completions =
          has_markdown(lookup(client, {"completion", "completionItem", "documentationFormat"})),
      .related_locations = lookup(client, {"publishDiagnostics", "relatedInformation"}) == true};
}

// A request about one document.
struct Query {
  Session& session;
  Workspace& workspace;
  const Analysis& analysis;
  const Json& params;

  uint32_t offset() const {
    return offset_of(analysis.sources(), Analysis::kRoot, read_position(params.at("position")));
  }
};

// ---- Writing ----

Json json_of(Range range) {
  const auto end = [](Position position) {
    return Json{{"line", position.line}, {"character", position.character}};
  };
  return {{"start", end(range.start)}, {"end", end(range.end)}};
}

Json json_of(const Workspace& workspace, const Location& location) {
  return {{"uri", workspace.uri(location.path)}, {"range", json_of(location.range)}};
}

Json json_of(const TextEdit& edit) { return {{"range", json_of(edit.range)}, {"newText", edit.text}}; }

Json markup(const std::string& text, bool is_markdown) {
  return {{"kind", is_markdown ? "markdown" : "plaintext"}, {"value", text}};
}

// These two fall back on the kinds of the protocol's first version.
SymbolKind kind_for(const ClientCapabilities& editor, SymbolKind kind) {
  if (editor.later_symbol_kinds) return kind;
  switch (kind) {
    case SymbolKind::Object: return SymbolKind::Variable;
    case SymbolKind::EnumMember: return SymbolKind::Constant;
    case SymbolKind::Struct: return SymbolKind::Class;
    case SymbolKind::Event: return SymbolKind::Function;
    default: return kind;
  }
}

CompletionKind kind_for(const ClientCapabilities& editor, CompletionKind kind) {
  if (editor.later_completion_kinds) return kind;
  switch (kind) {
    case CompletionKind::EnumMember: return CompletionKind::Enum;
    case CompletionKind::Constant: return CompletionKind::Variable;
    case CompletionKind::Struct: return CompletionKind::Class;
    case CompletionKind::Event: return CompletionKind::Function;
    default: return kind;
  }
}

Json symbol_tree(const ClientCapabilities& editor, const std::vector<Symbol>& symbols) {
  Json all = Json::array();
  for (const Symbol& symbol : symbols) {
    all.push_back({{"name", symbol.name},
                   {"detail", symbol.detail},
                   {"kind", kind_for(editor, symbol.kind)},
                   {"range", json_of(symbol.range)},
                   {"selectionRange", json_of(symbol.name_range)},
                   {"children", symbol_tree(editor, symbol.children)}});
  }
  return all;
}

void add_flat_symbols(const Query& query, const std::vector<Symbol>& symbols, const std::string& container,
                      Json& all) {
  for (const Symbol& symbol : symbols) {
    all.push_back(
        {{"name", symbol.name},
         {"kind", kind_for(query.session.editor, symbol.kind)},
         {"containerName", container},
         {"location", json_of(query.workspace, {query.analysis.path(Analysis::kRoot), symbol.range})}});
    add_flat_symbols(query, symbol.children, symbol.name, all);
  }
}

// ---- Requests ----

Json on_hover(const Query& query) {
  const std::optional<Hover> found = hover(query.analysis, query.offset());
  if (!found) return nullptr;
  const auto& [signature, doc] = found->description;
  const bool is_markdown = query.session.editor.markdown_in_hovers;
  const std::string head = is_markdown ? "```gai\n" + signature + "\n```" : signature;
  return {{"range", json_of(found->range)},
          {"contents", markup(head + (doc.empty() ? "" : "\n\n" + doc), is_markdown)}};
}

Json on_definition(const Query& query) {
  const std::optional<Location> found = find_definition(query.workspace, query.analysis, query.offset());
  return found ? json_of(query.workspace, *found) : Json();
}

Json on_implementation(const Query& query) {
  Json all = Json::array();
  for (const Location& location : find_overrides(query.workspace, query.analysis, query.offset()))
    all.push_back(json_of(query.workspace, location));
  return all;
}

Json on_references(const Query& query) {
  const bool with_declaration = lookup(query.params, {"context", "includeDeclaration"}) == true;
  Json all = Json::array();
  for (const Location& location :
       find_references(query.workspace, query.analysis, query.offset(), with_declaration)) {
    all.push_back(json_of(query.workspace, location));
  }
  return all;
}

Json on_highlight(const Query& query) {
  Json all = Json::array();
  for (const Range& range : find_highlights(query.analysis, query.offset()))
    all.push_back({{"range", json_of(range)}});
  return all;
}

Json on_prepare_rename(const Query& query) {
  return json_of(
      query.analysis.location(renamable_name(query.workspace, query.analysis, query.offset()).span).range);
}

Json on_rename(const Query& query) {
  Json changes = Json::object();
  for (const auto& [path, edits] :
       rename(query.workspace, query.analysis, query.offset(), query.params.at("newName"))) {
    for (const TextEdit& edit : edits) changes[query.workspace.uri(path)].push_back(json_of(edit));
  }
  return {{"changes", changes}};
}

// Completion checks a copy of the text, so it needs no analysis of the text itself.
Json on_completion(const Session& session, const Json& params) {
  const std::string path = read_path(params.at("textDocument"));
  source::Sources sources;
  const source::FileId file = sources.add(path, session.workspace.read(path).bytes.value_or(""));
  const uint32_t offset = offset_of(sources, file, read_position(params.at("position")));
  Json items = Json::array();
  for (const Completion& completion : complete(session.workspace, sources, offset)) {
    // Editors sort by this as text, so all have as many digits.
    Json item{{"label", completion.label},
              {"kind", kind_for(session.editor, completion.kind)},
              {"sortText", std::to_string(1'000'000 + items.size())}};
    if (!completion.description.signature.empty()) item["detail"] = completion.description.signature;
    if (!completion.description.doc.empty())
      item["documentation"] = markup(completion.description.doc, session.editor.markdown_in_completions);
    items.push_back(std::move(item));
  }
  return {{"isIncomplete", false}, {"items", std::move(items)}};
}

Json on_outline(const Query& query) {
  const std::vector<Symbol> symbols = outline(query.analysis);
  if (query.session.editor.symbol_trees) return symbol_tree(query.session.editor, symbols);
  Json all = Json::array();
  add_flat_symbols(query, symbols, "", all);
  return all;
}

Json on_formatting(const Query& query) {
  const source::Sources& sources = query.analysis.sources();
  const std::string_view before = sources.text(Analysis::kRoot);
  source::Diagnostics shown_already;
  const std::optional<std::string> after = format::format_script(sources, Analysis::kRoot, shown_already);
  if (!after || *after == before) return Json::array();

  const std::string bytes = query.workspace.read(query.analysis.path(Analysis::kRoot)).bytes.value_or("");
  const Range whole = range_of(sources, {Analysis::kRoot, 0, static_cast<uint32_t>(before.size())});
  const bool has_crlf = bytes.find("\r\n") != std::string::npos;
  return Json::array({json_of(TextEdit{whole, format::encode_like(has_crlf ? "\r\n" : "\n", *after)})});
}

struct Method {
  std::string_view name;
  Json (*answer)(const Query&);
};

constexpr Method kMethods[] = {
    {"textDocument/hover", on_hover},
    {"textDocument/definition", on_definition},
    {"textDocument/implementation", on_implementation},
    {"textDocument/references", on_references},
    {"textDocument/documentHighlight", on_highlight},
    {"textDocument/prepareRename", on_prepare_rename},
    {"textDocument/rename", on_rename},
    {"textDocument/documentSymbol", on_outline},
    {"textDocument/formatting", on_formatting},
};

// ---- Notifications ----

void apply_change(std::string& text, const Json& change) {
  const Json& range = lookup(change, {"range"});
  if (range.is_null()) {
    text = change.at("text");
    return;
  }
  source::Sources sources;
  const source::FileId file = sources.add("", text);
  const uint32_t begin = offset_of(sources, file, read_position(range.at("start")));
  const uint32_t end = std::max(begin, offset_of(sources, file, read_position(range.at("end"))));
  text = std::string(sources.text(file)).replace(begin, end - begin, change.at("text").get<std::string>());
}

void change_document(Session& session, const Json& params) {
  const std::string path = read_path(params.at("textDocument"));
  const auto open = session.workspace.documents().find(path);
  if (open == session.workspace.documents().end()) throw Refusal("`" + path + "` is not open");
  for (const Json& change : params.at("contentChanges")) apply_change(open->second.text, change);
  open->second.version = params.at("textDocument").value("version", open->second.version);
  session.edited.insert(path);
}

}  // namespace

Json initialize(Session& session, const Json& params) {
  std::set<std::string>& folders = session.workspace.folders();
  for (const Json& folder : lookup(params, {"workspaceFolders"})) folders.insert(read_path(folder));
  const Json& root = lookup(params, {"rootUri"});
  if (folders.empty() && root.is_string()) folders.insert(path_of_uri(root.get<std::string>()));

  const Json& client = lookup(params, {"capabilities", "textDocument"});
  session.editor = read_capabilities(client);
  const bool prepares_renames = lookup(client, {"rename", "prepareSupport"}) == true;
  constexpr int kWholeText = 1;
  const Json capabilities{
      {"positionEncoding", "utf-16"},  // which every editor must take
      {"textDocumentSync", {{"openClose", true}, {"change", kWholeText}, {"save", true}}},
      {"hoverProvider", true},
      {"definitionProvider", true},
      {"implementationProvider", true},
      {"referencesProvider", true},
      {"documentHighlightProvider", true},
      {"renameProvider", prepares_renames ? Json{{"prepareProvider", true}} : Json(true)},
      {"completionProvider", {{"triggerCharacters", Json::array({"."})}}},
      {"documentSymbolProvider", true},
      {"documentFormattingProvider", true},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
  };
  return {{"capabilities", capabilities}, {"serverInfo", {{"name", "gai"}, {"version", GAI_VERSION}}}};
}

std::optional<Json> answer_request(Session& session, std::string_view method, const Json& params) {
  if (method == "textDocument/completion") return std::make_optional(on_completion(session, params));
  const auto* found = std::ranges::find(kMethods, method, &Method::name);
  if (found == std::end(kMethods)) return std::nullopt;
  const AnalysisPtr analysis = session.workspace.analyse(read_path(params.at("textDocument")));
  return std::make_optional(found->answer({session, session.workspace, *analysis, params}));
}

void take_notification(Session& session, std::string_view method, const Json& params) {
  Workspace& workspace = session.workspace;
  if (method == "textDocument/didOpen") {
    const Json& item = params.at("textDocument");
    Document document{item.at("uri"), item.at("text"), item.value("version", int64_t{0})};
    workspace.documents()[read_path(item)] = std::move(document);
    session.edited.insert(read_path(item));
  } else if (method == "textDocument/didChange") {
    change_document(session, params);
  } else if (method == "textDocument/didClose") {
    workspace.close(read_path(params.at("textDocument")));
  } else if (method == "workspace/didChangeWorkspaceFolders") {
    for (const Json& folder : lookup(params, {"event", "removed"}))
      workspace.folders().erase(read_path(folder));
    for (const Json& folder : lookup(params, {"event", "added"}))
      workspace.folders().insert(read_path(folder));
  }
}

Json problems_message(Session& session, const std::string& path, const std::vector<Problem>& problems) {
  Json all = Json::array();
  for (const Problem& problem : problems) {
    Json item{{"range", json_of(problem.range)},
              {"severity", problem.is_error ? 1 : 2},
              {"code", problem.name},
              {"source", "gai"},
              {"message", problem.message}};
    for (const auto& [location, text] : problem.related) {
      if (!session.editor.related_locations) break;
      item["relatedInformation"].push_back(
          {{"location", json_of(session.workspace, location)}, {"message", text}});
    }
    all.push_back(std::move(item));
  }
  Json message{{"uri", session.workspace.uri(path)}, {"diagnostics", std::move(all)}};
  const auto open = session.workspace.documents().find(path);
  if (open != session.workspace.documents().end()) message["version"] = open->second.version;
  return message;
}

}  // namespace gai::tools::lsp
