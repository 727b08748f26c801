// Scripts, imports and maps as people save them, in each command that reads them.
#include <functional>

#include <gtest/gtest.h>

#include "compiler/source/unicode.h"
#include "tests/unit/cli/command.h"
#include "tools/lsp/framing.h"
#include "tools/lsp/uri.h"

namespace gai::test {
namespace {

std::string with_each(const std::string& text, std::string_view part, std::string_view replacement) {
  std::string changed;
  size_t begin = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, begin)) {
    changed.append(text, begin, at - begin).append(replacement);
    begin = at + part.size();
  }
  return changed + text.substr(begin);
}

std::string as_utf16(std::string_view text, bool is_big_endian) {
  std::string bytes;
  const auto add = [&](char32_t unit) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(is_big_endian ? unit : unit >> 8U);
  };
  add(0xFEFF);
  while (!text.empty()) {
    const source::Character character = source::decode_utf8(text);
    if (character.code > 0xFFFF) add(0xD800 + ((character.code - 0x10000) >> 10U));
    add(character.code > 0xFFFF ? 0xDC00 + (character.code & 0x3FFU) : character.code);
    text.remove_prefix(character.size);
  }
  return bytes;
}

struct Form {
  const char* name;
  std::string (*of)(const std::string& text);
  bool is_kept_by_fmt;
};

constexpr Form kForms[] = {
    {"Bom", [](const std::string& text) { return "\xEF\xBB\xBF" + text; }, true},
    {"Crlf", [](const std::string& text) { return with_each(text, "\n", "\r\n"); }, true},
    {"Notepad", [](const std::string& text) { return as_utf16(with_each(text, "\n", "\r\n"), false); }, true},
    {"BigEndian", [](const std::string& text) { return as_utf16(text, true); }, true},
    {"Tabs", [](const std::string& text) { return with_each(with_each(text, "  ", "\t"), "h 3", "h\t3"); },
     false},
    {"NoFinalNewline", [](const std::string& text) { return text.substr(0, text.size() - 1); }, false},
};

constexpr const char* kImport = "import \"mes règles/é b.gai\"\n";
constexpr const char* kMain = "// Grüße, 世界, שלום\nsetup {\n  print(WORD, cave.nodes()) // 😀\n}\n";
constexpr const char* kLibrary = "const WORD = \"é世😀\"\ngraph cave = load_map(\"la forêt.map\")\n";
constexpr const char* kMap = "type octile\nheight 2\nwidth 3\nmap\n.@.\n@..\n";

class SavedAs : public Command, public testing::WithParamInterface<Form> {
 protected:
  SavedAs() {
    save("ma ferme.gai", std::string(kImport) + kMain);
    save("mes règles/é b.gai", kLibrary);
    save("mes règles/la forêt.map", kMap);
  }

  void save(std::string_view name, const std::string& text) const { folder.write(name, GetParam().of(text)); }

  // What the server says when an editor opens a script that imports the library from the disk.
  std::string served() const {
    using tools::lsp::framed;
    const std::string open =
        R"({"method":"textDocument/didOpen","params":{"textDocument":{"uri":")" +
        tools::lsp::uri_of_path(folder.path("ma ferme.gai")) +
        R"(","text":"import \"mes règles/é b.gai\"\r\nconst A = WORD + cave.nodes() "}}})";
    return run_gai({"lsp"}, {.input = framed(R"({"id":1,"method":"initialize","params":{}})") + framed(open)})
        .output;
  }
};

TEST_P(SavedAs, ChecksAndRunsAlike) {
  EXPECT_EQ(gai("check 'ma ferme.gai'").errors, "");
  EXPECT_EQ(output_of("run -O0 --steps 0 --eval 1 'ma ferme.gai'"), "é世😀 [0, 2, 4, 5]\n1\n");
  const std::string said = served();
  EXPECT_TRUE(contains(said, "`string`"));
  EXPECT_TRUE(contains(said, "`[int]`"));
}

TEST_P(SavedAs, IsFormattedAlike) {
  save("a.gai", with_each(kMain, "WORD, ", "WORD ,"));
  output_of("fmt a.gai");
  EXPECT_EQ(folder.read("a.gai"), GetParam().is_kept_by_fmt ? GetParam().of(kMain) : kMain);
}

TEST_P(SavedAs, HasItsErrorsInTheSamePlace) {
  save("mes règles/é b.gai", std::string(kLibrary) + "\tconst B = \"世😀\" == oops\n");
  EXPECT_TRUE(
      contains(gai("check 'ma ferme.gai'").errors, "mes règles/é b.gai:3:20: error: unknown name `oops`"));
  EXPECT_TRUE(contains(served(), R"("start":{"character":20,"line":2})"));  // from 0, and in UTF-16 units
}

INSTANTIATE_TEST_SUITE_P(Files, SavedAs, testing::ValuesIn(kForms),
                         [](const auto& form) { return form.param.name; });

TEST_F(Command, NamesTheCauseAndPlaceOfAStrayCharacter) {
  struct Case {
    const char* text;
    const char* place;
    const char* cause;
  };
  folder.write("main.gai", "import \"a.gai\"");
  for (const Case& script : {Case{"\nconst A = “hi”", "a.gai:2:11:", "typographic quote"},
                             Case{"\tconst A\u00A0= 1", "a.gai:1:9:", "no-break space"},
                             Case{"// 世 caf\xE9", "a.gai:1:9:", "Latin-1"}}) {
    folder.write("a.gai", script.text);
    for (const char* command : {"check a.gai", "run main.gai", "fmt a.gai"}) {
      const std::string errors = gai(command).errors;
      EXPECT_TRUE(contains(errors, script.place) && contains(errors, script.cause)) << errors;
    }
    EXPECT_EQ(folder.read("a.gai"), script.text);
  }

  folder.write("main.gai", "graph g = load_map(\"a.map\")");
  for (const Case& map : {Case{"height\u00A01", "line 1 of `a.map`: column 7", "no-break space"},
                          Case{"height 1\nwidth 2\nmap\n.\xB7", "line 4 of `a.map`: column 2", "Latin-1"},
                          Case{"height 1\nwidth 2\nmap\n.’", "line 4 of `a.map`: column 2", "`’`"}}) {
    folder.write("a.map", map.text);
    const std::string errors = gai("check main.gai").errors;
    EXPECT_TRUE(contains(errors, map.place) && contains(errors, map.cause)) << errors;
  }
}

}  // namespace
}  // namespace gai::test
