// The protocol: framing, the lifecycle, bad messages, and when problems are published.
#include "tools/lsp/server.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/unit/lsp/project.h"
#include "tools/lsp/uri.h"

namespace gai::tools::lsp {
namespace {

class LspServer : public testing::Test {
 protected:
  Json exchange(const std::string& bytes) {
    MessageReader reader;
    reader.add(server_.receive(bytes));
    Json replies = Json::array();
    while (const auto body = reader.next()) {
      Json& reply = replies.emplace_back(Json::parse(*body));
      if (reply["method"] == "textDocument/publishDiagnostics")
        shown_[reply["params"]["uri"]] = reply["params"]["diagnostics"];
    }
    return replies;
  }
  Json request(const std::string& method, const Json& params = Json::object()) {
    return exchange(framed(Json{{"id", "r"}, {"method", method}, {"params", params}}.dump())).back();
  }
  Json notify(const std::string& method, const Json& params) {
    return exchange(framed(Json{{"method", "textDocument/" + method}, {"params", params}}.dump()));
  }
  Json open(const std::string& uri, const std::string& text) {
    return notify("didOpen", {{"textDocument", {{"uri", uri}, {"text", text}, {"version", 1}}}});
  }
  static Json about(const std::string& uri) { return {{"textDocument", {{"uri", uri}}}}; }
  static Json at(int line, int character) { return {{"line", line}, {"character", character}}; }

  Files files_;
  Server server_{disk_of(files_)};
  std::map<std::string, Json> shown_;
};

TEST_F(LspServer, FollowsTheLifecycle) {
  EXPECT_EQ(request("textDocument/hover")["error"]["code"], -32002);
  EXPECT_TRUE(open("file:///a.gai", "oops").empty());
  EXPECT_EQ(request("initialize")["result"]["capabilities"]["renameProvider"], true);
  EXPECT_EQ(request("initialize")["error"]["code"], -32600);
  EXPECT_EQ(request("$/unheard")["error"]["code"], -32601);
  EXPECT_TRUE(notify("unheard", nullptr).empty());
  EXPECT_TRUE(request("shutdown").at("result").is_null());
  EXPECT_EQ(request("textDocument/hover")["error"]["code"], -32600);
  EXPECT_FALSE(server_.has_exited());
  exchange(framed(R"({"method":"exit"})"));
  EXPECT_TRUE(server_.has_exited());
}

TEST_F(LspServer, TakesAChangeWithHalfACharacter) {
  request("initialize");
  // Each takes two UTF-16 units.
  for (const std::string text :
       {R"(\ud83dx)", R"(\ude00\ud83d)", R"(\ud83d\ude00)", "\xED\xA0\xBDx", "\xFFx"}) {
    open("file:///a.gai", "");
    exchange(framed(R"({"method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///a.gai",)"
                    R"("version":2},"contentChanges":[{"text":"const a = [\")" +
                    text + R"(\", oops]"}]}})"));
    EXPECT_EQ(shown_["file:///a.gai"].at(0)["range"]["start"], at(0, 17)) << text;
  }
}

TEST_F(LspServer, LetsNoWorkPileUpInALargeDocument) {
  const std::string uri = "file:///a.gai";
  const std::string padding = "\n//" + std::string(150'000, '.');
  const auto change = [&](const std::string& text) {
    Json params = about(uri);
    params["contentChanges"] = Json::array({{{"text", text + padding}}});
    return framed(Json{{"method", "textDocument/didChange"}, {"params", params}}.dump());
  };
  const auto hover = [&](int id) {
    Json params = about(uri);
    params["position"] = at(0, 6);
    return framed(Json{{"id", id}, {"method", "textDocument/hover"}, {"params", params}}.dump());
  };
  request("initialize");
  EXPECT_EQ(open(uri, "const a = 1" + padding).size(), 1U);
  EXPECT_FALSE(server_.pause_before_check());

  Json replies = exchange(change("const b = 1") + hover(1) + change("const c = 1\nconst d = oops") +
                          hover(2) + hover(3) + framed(R"({"method":"$/cancelRequest","params":{"id":2}})"));
  ASSERT_EQ(replies.size(), 3U);
  EXPECT_EQ(replies[0]["error"]["code"], -32801);
  EXPECT_EQ(replies[1]["error"]["code"], -32800);
  EXPECT_THAT(replies[2]["result"].dump(), testing::HasSubstr("const c"));
  EXPECT_TRUE(server_.pause_before_check());
  EXPECT_THAT(server_.check(), testing::HasSubstr("oops"));
  EXPECT_FALSE(server_.pause_before_check());
}

TEST_F(LspServer, SurvivesBadMessages) {
  request("initialize");
  const auto code = [&](const std::string& bytes) { return exchange(bytes).at(0)["error"]["code"]; };
  EXPECT_EQ(code(framed("{\xFF")), -32700);
  EXPECT_EQ(code(framed("[]")), -32600);
  EXPECT_EQ(code(framed(R"({"id":[],"method":"shutdown"})")), -32600);
  EXPECT_EQ(code(framed(R"({"id":1,"method":7})")), -32600);
  EXPECT_EQ(code(framed(std::string(100'000, '[') + std::string(100'000, ']'))), -32600);
  EXPECT_EQ(code("Content-Length: 99999999999\r\n\r\nnoise"), -32700);
  EXPECT_TRUE(exchange("Content-Length: -1\r\n\r\nmore noise" + framed(R"({"id":1,"result":2})")).empty());
  EXPECT_EQ(request("textDocument/hover", 3)["error"]["code"], -32602);
  Json params = about("file:///a.gai");
  params["position"] = at(-1, 0);
  EXPECT_EQ(request("textDocument/hover", params)["error"]["code"], -32602);
  params["position"] = at(900, 900);
  EXPECT_TRUE(request("textDocument/hover", params).at("result").is_null());
  EXPECT_EQ(notify("didChange", params).at(0)["method"], "window/logMessage");
}

TEST_F(LspServer, ReadsAMessageByteByByte) {
  const std::string bytes =
      "Content-Type: application/vscode-jsonrpc\r\n" + framed(R"({"id":7,"method":"initialize"})");
  for (const char byte : bytes.substr(0, bytes.size() - 1)) ASSERT_TRUE(exchange({byte}).empty());
  EXPECT_EQ(exchange({bytes.back()}).at(0)["id"], 7);
}

TEST_F(LspServer, CountsInUtf16) {
  request("initialize");
  open("untitled:1", "// one\r\nconst A = \"é😀\" == B\r\n");
  EXPECT_EQ(shown_["untitled:1"].at(0)["range"], (Json{{"start", at(1, 19)}, {"end", at(1, 20)}}));
  Json params = about("untitled:1");
  params["contentChanges"][0] = {{"range", shown_["untitled:1"][0]["range"]}, {"text", "\"\""}};
  notify("didChange", params);
  EXPECT_TRUE(shown_["untitled:1"].empty());
}

TEST_F(LspServer, ChecksImportsOnTheDiskAndInBuffers) {
  request("initialize");
  const std::string lib = "file:///w/l%20b.gai";
  const std::string main = "file:///w/sub/main.gai";
  files_["/w/l b.gai"] = "const A = missing";
  open(main, "import \"../l b.gai\"\nconst B = A");
  EXPECT_EQ(shown_[lib].size(), 1);
  EXPECT_THAT(shown_[main].at(0)["message"].get<std::string>(), testing::StartsWith("in `l b.gai`"));

  open(lib, "const A = 1");
  EXPECT_EQ(shown_[lib].size() + shown_[main].size(), 0);
  open(lib, "const C = 1");
  EXPECT_EQ(shown_[main].at(0)["code"], "UnknownName");

  notify("didClose", about(lib));
  EXPECT_EQ(shown_[lib].size(), 1);
  notify("didClose", about(main));
  EXPECT_EQ(shown_[lib].size() + shown_[main].size(), 0);
}

TEST_F(LspServer, FormatsOnlyWhatParses) {
  request("initialize");
  open("file:///a.gai", "const A=1\r\n\r\n");
  const Json edit = request("textDocument/formatting", about("file:///a.gai"))["result"].at(0);
  EXPECT_EQ(edit["newText"], "const A = 1\r\n");
  EXPECT_EQ(edit["range"]["end"], at(2, 0));
  open("file:///a.gai", "const A=(");
  EXPECT_EQ(request("textDocument/formatting", about("file:///a.gai"))["result"], Json::array());
}

TEST_F(LspServer, OutlinesAHalfTypedFile) {
  request(
      "initialize",
      Json::parse(
          R"({"capabilities":{"textDocument":{"documentSymbol":{"hierarchicalDocumentSymbolSupport":true}}}})"));
  open("file:///a.gai",
       "enum E { a }\ncell C {\n  var hp = 1\n  goal eat { wants\n  }\n  update { next hp.\n");
  const Json symbols = request("textDocument/documentSymbol", about("file:///a.gai"))["result"];
  EXPECT_EQ(symbols.at(0).at("children").at(0).at("name"), "a");
  const Json& members = symbols.at(1).at("children");
  EXPECT_EQ(members.at(0).at("detail"), "int");
  EXPECT_EQ(members.at(1).at("detail"), "goal");
  EXPECT_EQ(members.at(2).at("name"), "update");
}

TEST_F(LspServer, WithdrawsProblemsUnderTheEditorsSpelling) {
  request("initialize");
  for (const std::string uri : {"file:///w/a@b.gai", "remote://box/c.gai"}) {
    open(uri, "oops");
    EXPECT_EQ(shown_[uri].size(), 1);
    notify("didClose", about(uri));
    EXPECT_TRUE(shown_[uri].empty()) << uri;
  }
}

class LspAbilities : public LspServer {
 protected:
  // What an editor with these abilities gets of each thing that it has to ask for.
  Json answers_for(const char* abilities) {
    request("initialize", {{"capabilities", {{"textDocument", Json::parse(abilities)}}}});
    const std::string uri = "file:///a.gai";
    open(uri, "// Loot.\nstruct Gem { n: int }\nglobal gem: Gem? = none\nconst A = 1; const A = 2");
    Json place = about(uri);
    place["position"] = at(2, 13);
    const Json items = request("textDocument/completion", place)["result"]["items"];
    Json gem;
    for (const Json& item : items) {
      if (item.at("label") == "Gem") gem = item;
    }
    return {request("textDocument/hover", place)["result"]["contents"]["kind"], gem["documentation"]["kind"],
            gem["kind"], request("textDocument/documentSymbol", place)["result"][0]["kind"],
            shown_[uri].at(0).contains("relatedInformation")};
  }
};

TEST_F(LspAbilities, APlainEditorGetsTheFirstVersionOfTheProtocol) {
  EXPECT_EQ(answers_for("{}"), (Json{"plaintext", "plaintext", 7, 5, false}));
}

TEST_F(LspAbilities, AnEditorGetsWhatItAsksFor) {
  EXPECT_EQ(answers_for(R"({
    "hover": {"contentFormat": ["markdown"]},
    "completion": {"completionItem": {"documentationFormat": ["markdown"]},
                   "completionItemKind": {"valueSet": [22]}},
    "documentSymbol": {"symbolKind": {"valueSet": [23]}},
    "publishDiagnostics": {"relatedInformation": true}})"),
            (Json{"markdown", "markdown", 22, 23, true}));
}

TEST(LspUri, EscapesAndUnescapes) {
  EXPECT_EQ(uri_of_path("/a b/é#%.gai"), "file:///a%20b/%C3%A9%23%25.gai");
  EXPECT_EQ(path_of_uri("file:///a%20b/x/../%c3%A9%zz%2"), "/a b/é%zz%2");
}

}  // namespace
}  // namespace gai::tools::lsp
