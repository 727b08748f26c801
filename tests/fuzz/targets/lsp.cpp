// The language server answers whatever it is sent with whole messages, and meets no defect.
//
// The first part of an input is a document, with a `$` wherever the server is asked all that it knows. A
// later part is a message if it starts with `{`, and otherwise goes into the stream as it is.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "tests/fuzz/scripts.h"
#include "tests/unit/lsp/project.h"
#include "tools/lsp/server.h"

namespace gai::fuzz {
namespace {

namespace lsp = tools::lsp;

constexpr size_t kMostCursors = 2;
constexpr const char* kDocument = R"("textDocument":{"uri":"file:///w/main.gai")";
constexpr const char* kCursorMethods[] = {"hover",         "definition", "references", "documentHighlight",
                                          "prepareRename", "rename",     "completion"};

std::string request(const std::string& method, const std::string& params) {
  return R"({"jsonrpc":"2.0","id":1,"method":")" + method + R"(","params":{)" + params + "}}";
}

std::string notification(const std::string& method, const std::string& params) {
  return R"({"method":")" + method + R"(","params":{)" + params + "}}";
}

std::string request_at(const std::string& method, size_t line, size_t character) {
  return request("textDocument/" + method,
                 kDocument + std::string(R"(},"newName":"other","position":{"line":)") +
                     std::to_string(line) + R"(,"character":)" + std::to_string(character) + "}");
}

std::string opening(const std::string& text) {
  const std::string quoted = lsp::Json(text).dump(-1, ' ', false, lsp::Json::error_handler_t::replace);
  return notification("textDocument/didOpen", kDocument + std::string(R"(,"text":)") + quoted + "}");
}

// Takes the cursors out of the text.
Inputs requests_about(std::string& text) {
  Inputs requests;
  for (size_t cursors = 0, mark = 0; cursors < kMostCursors && (mark = text.find('$')) != std::string::npos;
       ++cursors) {
    text.erase(mark, 1);
    const std::string_view before(text.data(), mark);
    const auto line = static_cast<size_t>(std::ranges::count(before, '\n'));
    for (const char* method : kCursorMethods)
      requests.push_back(request_at(method, line, mark - (before.rfind('\n') + 1)));
  }
  for (const char* method : {"documentSymbol", "formatting"}) requests.push_back(request_at(method, 0, 0));
  return requests;
}

size_t count_answers(const std::string& output) {
  lsp::MessageReader reader;
  reader.add(output);
  size_t answers = 0;
  size_t bytes = 0;
  while (const std::optional<std::string> body = reader.next()) {
    bytes += lsp::framed(*body).size();
    require(lsp::Json::accept(*body), "a message is JSON", *body);
    const bool is_defect = body->starts_with(R"({"error":{"code":-32603)") ||
                           body->find(R"("message":"checking failed)") != std::string::npos;
    require(!is_defect, "the server meets no defect", *body);
    if (body->starts_with(R"({"id")") || body->starts_with(R"({"error")")) ++answers;
  }
  require(bytes == output.size(), "the server writes only whole messages", output);
  return answers;
}

void serve(std::string_view input) {
  const std::vector<std::string_view> parts = parts_of(input);
  const lsp::Files files{{"/w/lib.gai", "// Shared.\nbehaviour Shared { var count = 0 }\n"}};
  lsp::Server server(lsp::disk_of(files));

  std::string text(parts.front());
  const Inputs requests = requests_about(text);
  const std::string trees = input.size() % 2 == 0 ? "true" : "false";
  std::string stream = lsp::framed(
      request("initialize", R"("rootUri":"file:///w","capabilities":{"textDocument":{"documentSymbol":)"
                            R"({"hierarchicalDocumentSymbolSupport":)" +
                                trees + "}}}"));
  stream += lsp::framed(opening(text));
  for (const std::string& body : requests) stream += lsp::framed(body);
  require(count_answers(server.receive(stream)) == requests.size() + 1, "each request gets one answer");

  for (size_t index = 1; index < parts.size(); ++index) {
    count_answers(server.receive(parts[index].starts_with('{') ? lsp::framed(parts[index])
                                                               : std::string(parts[index])));
  }
}

void add_cursor(std::string& input, Random& random) {
  if (static_cast<size_t>(std::ranges::count(input, '$')) >= kMostCursors) input.erase(input.find('$'), 1);
  input.insert(random() % (std::min(input.find(kSeparator), input.size()) + 1),
               random() % 4 == 0 ? ".$" : "$");
}

void mutate_session(std::string& input, Random& random) {
  if (random() % 2 == 0) return add_cursor(input, random);
  mutate_script(input, random);
}

Inputs session_seeds() {
  const std::string range = R"("range":{"start":{"line":1,"character":2},"end":{"line":1,"character":4}})";
  const std::string folders = R"([{"uri":"file:///w/a%20b"}])";
  const Inputs messages{
      request_at("rename", 1, 9),
      opening("fn f(a: int) = a // \xF0\x9F\x90\x9D\r\n"),
      notification("textDocument/didChange", kDocument + (R"(,"version":2},"contentChanges":[{)" + range) +
                                                 R"(,"text":"x"},{"text":"const A = 1"}])"),
      notification("textDocument/didClose", kDocument + std::string("}")),
      notification("workspace/didChangeWorkspaceFolders",
                   R"("event":{"added":)" + folders + R"(,"removed":)" + folders + "}"),
      request("shutdown", "") + kSeparator + notification("exit", ""),
      "Content-Type: a\r\n" + lsp::framed(request("initialize", ""))};
  Inputs seeds;
  for (const std::string& message : messages) {
    seeds.push_back("import \"lib.gai\"\ncell A: Shared { }\n" + (kSeparator + message) + kSeparator +
                    request_at("hover", 1, 9));
  }
  Random random;
  for (std::string& script : script_seeds()) {
    add_cursor(script, random);
    seeds.push_back(std::move(script));
  }
  return seeds;
}

}  // namespace

const Fuzzer kLspFuzzer{"lsp", serve, session_seeds, mutate_session};

}  // namespace gai::fuzz
