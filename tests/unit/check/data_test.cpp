// Tables as people save them, and the limits on data files.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/data/limits.h"
#include "tests/unit/check/checked.h"

namespace gai::check {
namespace {

std::string literals_in(const Expr& value) {
  if (const auto* text = std::get_if<std::string>(&value.detail)) return *text + " ";
  if (const auto* whole = std::get_if<int32_t>(&value.detail)) return std::to_string(*whole) + " ";
  if (const auto* real = std::get_if<float>(&value.detail)) return testing::PrintToString(*real) + " ";
  std::string all;
  for (const Expr* operand : value.operands) all += literals_in(*operand);
  return all;
}

// The literals of the value, or else the names of the errors.
std::string loaded(const std::string& declarations, const std::string& bytes) {
  const Checked checked(Input{declarations, {{"f", bytes}}});
  if (!checked.problems().empty()) return checked.problems();
  return literals_in(*Checked::find(checked.program().globals, "T").value);
}

std::string units_in(const std::string& bytes) {
  return loaded("struct U { health: int, top_speed = 9.0 }; const T: [string: U] = load_table(\"f\")", bytes);
}

std::string times(size_t count, const std::string& text) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

TEST(Tables, GiveTheSameHoweverTheyAreSaved) {
  for (const char* bytes : {
           "name,health,top_speed\na,1200,0.5\nb,2,\n",
           "Name;HEALTH;Top Speed\r\na;1200;0,5\r\nb;2;",
           "name\thealth\tTopSpeed\ra\t1200\t0,5\rb\t2\t\r",
           "name|health|top-speed\na|1200|.5\nb|2\n",
           "\xEF\xBB\xBFsep=;\nname;health;top_speed\na;1.200;0,5\nb;2;\n",
           "\"name\";\"health\";\"top_speed\"\n\"a\";\"1 200\";\"0,5\"\n\"b\";\"2\";\"\"\n",
           "Health,,\n\nUnits; as of "
           "\"May\",2024,\n,,\nname,health,top_speed\n,,\na,\"1,200\",0.5\n\nb,2,\n,,\n",
           "Units, \"final\" version\n\"Draft\nname,health,top_speed\n\"a\",1200,0.5\nb,2,\n",
           "\"Draft\nname,health,top_speed\na,1200,0.5\n\nName,Health,Top Speed,\nb,2,\n",
           "name,health,top_speed,notes\na,1200,0.5,\nname,health,top_speed,remarks\nb,2,,\n",
           ",name , health,top_speed,,\n, a ,1200.0, 5E-01,,\n,b\xC2\xA0,+2,,,a remark\n,,,,,another\n",
           "name,notes,top_speed,health\na,6\" nails,\"0,5\",1'200\nb,\"two\nlines, \"\"quoted\"\"\",,2,,,\n",
       }) {
    EXPECT_EQ(units_in(bytes), "a 1200 0.5 b 2 9 ") << bytes;
  }
}

TEST(Tables, AreDecodedAsScriptsAre) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("name\thealth\r\n\xE9\t1\r\n")) utf16 += {letter, '\0'};
  EXPECT_EQ(units_in(utf16), "é 1 9 ");
  EXPECT_EQ(units_in("name,health\n\xE9,1\n"), "InvalidUtf8");
  EXPECT_EQ(units_in(utf16.substr(2)), "NulByte");
}

TEST(Tables, KeepAListsRowOfDefaults) {
  EXPECT_EQ(loaded("struct U { hp = 1 }; const T: [U] = load_table(\"f\")", "name,hp\na,\n,\nb,2\n"), "1 2 ");
}

TEST(Tables, RefuseALongRowInWhichACommaMayHaveSplitANumber) {
  EXPECT_EQ(units_in("name,health,top_speed,notes\na,1,2,5,\nb,2,3,\n"), "RaggedRow");
  EXPECT_EQ(units_in("name,health,top_speed\na,1,2,\nb,2,3,\n"), "a 1 2 b 2 3 ");
}

TEST(Tables, MayHaveNoRows) {
  EXPECT_EQ(units_in("name,health\n"), "");
  EXPECT_EQ(units_in(""), "NoHeader");
}

TEST(Tables, ReadAMarkBeforeThreeDigitsAsTheRestOfTheFileShows) {
  EXPECT_EQ(units_in("name,health,top_speed\na,1,1.125\n"), "a 1 1.125 ");
  EXPECT_EQ(units_in("name;health;top_speed\na;1;1,125\n"), "a 1 1.125 ");
  EXPECT_EQ(units_in("name;health;top_speed\na;1;1.125s\nb;1;0,5\n"), "a 1 1.125 b 1 0.5 ");
  EXPECT_EQ(units_in("name;health;top_speed\na;1;1.125\nb;1;0.5\n"), "a 1 1.125 b 1 0.5 ");
  EXPECT_EQ(units_in("name\thealth\ttop_speed\na\t1\t1.200\nb\t1\t0.125\n"), "a 1 1.2 b 1 0.125 ");
  EXPECT_EQ(units_in("name,health,top_speed\na,1,1.250\nb,1,300\n"), "a 1 1.25 b 1 300 ");
  EXPECT_EQ(units_in("name;health;top_speed\na;100;1,250\nb;200;2,000\n"), "a 100 1.25 b 200 2 ");
  EXPECT_EQ(loaded("struct U { v: float }; const T: [float: U] = load_table(\"f\")", "k\tv\n0.5\t1.125\n"),
            "0.5 1.125 ");
  EXPECT_EQ(units_in("name,health,top_speed\na,1,1.200\nb,1,3.000\n"), "a 1 1.2 b 1 3 ");
  EXPECT_EQ(loaded("struct U { xs: [float] }; const T: [U] = load_table(\"f\")", "n\txs\na\t1.200|1.5\n"),
            "1.2 1.5 ");
  EXPECT_EQ(units_in("name;health;top_speed\na;1.000;1.125,5\n"), "a 1000 1125.5 ");
  EXPECT_EQ(units_in("name,health,top_speed\na,\"1,000,000\",\"1,125\"\n"), "a 1000000 1125 ");
}

TEST(Tables, RefuseWhatIsAmbiguous) {
  for (const char* bytes :
       {"name,health\na,1.000\n", "name,health\na,\"1,000\"\n", "name,health,top_speed\na,1,\"1,125\"\n",
        "name;health;top_speed\na;1;1.125\n", "name;health;top_speed\na;1;1.125\nb;1;0,5\n",
        "name\thealth\ttop_speed\na\t1\t1.200\n", "name;health;top_speed\na;1;25,000\nb;1;300\n"}) {
    EXPECT_EQ(units_in(bytes), "AmbiguousValue") << bytes;
  }
  const std::string lists = "struct U { xs: [float] }; const T: [U] = load_table(\"f\")";
  EXPECT_EQ(loaded(lists, "n,xs\na,\"1,2\"\n"), "AmbiguousValue");
  EXPECT_EQ(loaded(lists, "n;xs\na;1,5\n"), "1.5 ");
  EXPECT_EQ(units_in("name,health\na;1\n"), "RaggedRow");
  EXPECT_EQ(units_in(",name,health\n0,a,1\n"), "MissingKey");
  EXPECT_EQ(units_in("name,health\n\"a,1\n\"b\",2\n"), "BadQuote");
}

TEST(Tables, RefuseNumbersThatAreMalformedOrTooLarge) {
  for (const char* number :
       {"1,2,3", "12 34", "1-2", "--1", "1e", ".", "2147483648", "1e999", "3s", "NaN", "(5)"})
    EXPECT_EQ(units_in(std::string("name;health\na;") + number), "BadValue") << number;
  EXPECT_EQ(units_in("name,health,top_speed\na,-2147483648,3000000000"), "a -2147483648 3e+09 ");
}

TEST(Tables, RefuseARepeatedHeaderThatMayBeAValue) {
  const std::string words = "struct U { word: string }; const T: [U] = load_table(\"f\")";
  EXPECT_EQ(loaded(words, "word\na\nword\n"), "RepeatedHeader");
  EXPECT_EQ(loaded(words, "Word\na\nword\n"), "a word ");
}

TEST(Tables, SpellTagsAsTheScriptDoes) {
  const auto tags_in = [](const std::string& cell) {
    return loaded(
        "struct U { tags: [tag] }; const T: [U] = load_table(\"f\")\n"
        "fn f() = [#light_armour, #weapon.bow, #Boss, #elite, #Elite]",
        "name,tags\na," + cell);
  };
  EXPECT_EQ(tags_in("LightArmour|#WEAPON.Bow|Weapon.Axe|boss"), "light_armour weapon.bow weapon.axe Boss ");
  EXPECT_EQ(tags_in("Fast|fast|elite|Elite"), "fast fast elite Elite ");
  EXPECT_EQ(tags_in("ELITE"), "AmbiguousValue");
}

TEST(Tables, CompareKeysByValue) {
  EXPECT_EQ(loaded("struct U { x = 0 }; const T: [float: U] = load_table(\"f\")", "k,x\n0,1\n-0.0s,2\n"),
            "DuplicateKey");
  EXPECT_EQ(loaded("enum E { a }; const T: [E: int] = load_json(\"f\")", R"({"a": 1, "A": 2})"),
            "DuplicateKey");
}

TEST(DataFiles, StopAfterAFewErrors) {
  EXPECT_EQ(units_in("name,health\n" + times(500, "a,x\n")) + " ", times(10, "BadValue "));
}

TEST(DataFiles, AreRefusedPastTheirLimits) {
  EXPECT_EQ(units_in(std::string(data::kMaxDataBytes + 1, 'a')), "TooMuchData");
  EXPECT_EQ(units_in("name,health\n" + std::string(data::kMaxColumns + 1, ',')), "TooMuchData");
  EXPECT_EQ(units_in("name,health" + std::string(9999, ',') + "\n" + times(100, "a,1\n")), "TooMuchData");
  EXPECT_EQ(loaded("const T = load_tiles(\"f\")", R"(<map><layer width="1025" height="1024"/></map>)"),
            "TooMuchData");
}

}  // namespace
}  // namespace gai::check
