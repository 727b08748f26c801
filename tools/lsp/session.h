// The protocol's methods: each reads its parameters from JSON, calls one feature, and writes the result.
// Parameters of the wrong shape throw.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tools/lsp/problems.h"

namespace gai::tools::lsp {

using Json = nlohmann::json;

// The optional features that the editor has announced. The protocol forbids using any others.
struct ClientCapabilities {
  bool symbol_trees = false;
  bool later_symbol_kinds = false;
  bool later_completion_kinds = false;
  bool markdown_in_hovers = false;
  bool markdown_in_completions = false;
  bool related_locations = false;
};

struct Session {
  Workspace workspace;
  ClientCapabilities editor{};
  std::set<std::string> edited{};  // Paths whose problems are due, whether or not they have changed.
};

Json initialize(Session& session, const Json& params);

// Nothing for a method that the server lacks.
std::optional<Json> answer_request(Session& session, std::string_view method, const Json& params);
void take_notification(Session& session, std::string_view method, const Json& params);

// The parameters of `textDocument/publishDiagnostics`.
Json problems_message(Session& session, const std::string& path, const std::vector<Problem>& problems);

}  // namespace gai::tools::lsp
