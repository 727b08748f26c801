// Reading files, their encodings, and positions in them.
#include "compiler/source/sources.h"

#include <gtest/gtest.h>

#include "compiler/source/unicode.h"

namespace gai::source {
namespace {

using namespace std::string_view_literals;

TEST(Encoding, DropsTheByteOrderMarkAndUnifiesLineEnds) {
  EXPECT_EQ(normalize_text("\xEF\xBB\xBFx\r\ny\rz\r\r\n"), "x\ny\nz\n\n");
}

TEST(Encoding, ReadsUtf16InBothOrders) {
  EXPECT_EQ(normalize_text("\xFF\xFEx\0\r\0\n\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE"sv), "x\né€😀");
  EXPECT_EQ(normalize_text("\xFE\xFF\0x\xD8\x3D\xDE\x00"sv), "x😀");
}

TEST(Encoding, RefusesMalformedUtf8) {
  for (const char* bytes :
       {"\x80", "\xC0\x80", "\xE9x!", "\xE2\x82", "\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_FALSE(decode_utf8(bytes).valid);
  }
  EXPECT_EQ(decode_utf8("😀").code, U'😀');
}

TEST(Sources, CountColumnsInCharacters) {
  Sources sources;
  const FileId file = sources.add("a.gai", "a\n\té€ b");
  EXPECT_EQ(sources.position({file, 9, 10}), (Position{2, 5}));
  EXPECT_EQ(sources.position({file, 1, 1}), (Position{1, 2}));
  EXPECT_EQ(sources.text(sources.line(file, 2)), "\té€ b");
  EXPECT_EQ(sources.text(sources.line(file, 3)), "");
}

TEST(Sources, SayWhyAFileCannotBeRead) {
  EXPECT_EQ(read_file("no such file.gai").error, "No such file or directory");
  EXPECT_FALSE(read_file(".").bytes);
}

}  // namespace
}  // namespace gai::source
