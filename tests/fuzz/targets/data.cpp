// A table, a JSON file or a level is read, or refused at a place that it has.
#include "compiler/check/check.h"
#include "compiler/source/sources.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tools/format/format.h"

namespace gai::fuzz {
namespace {

// Its names are those of the seeds.
constexpr std::string_view kDataTypes = R"(
enum Mood { calm, cross, very_cross }
struct Row {
  health was hp = 0, is_boss = false, reload = sqrt(2), speed: float?, morale: percent?, wakes_at: instant?
  line = "", mood: Mood?, tags: [tag] = [], home: point?, loot: [float] = [], costs: [string: int] = [:]
  spots: [int: point3] = [:], replies: [Row] = []
}
struct Talk { start_delay = 0.0, root: Row? }
)";

// Each follows a const's name.
constexpr std::string_view kLoads[] = {R"(: [string: Row] = load_table("f"))",
                                       R"(: [Row] = load_table("f"))",
                                       R"(: Talk = load_json("f"))",
                                       R"(: [Row] = load_json("f"))",
                                       R"( = load_tiles("f"))",
                                       R"( = load_tiles("f", layer: "zlib"))",
                                       R"( = load_tiles("f", layer: "zstd"))",
                                       R"( = load_tiles("f", layer: "csv"))",
                                       R"( = load_tiles("f", level: "Attic"))"};

// The messages about the file, with their places.
std::string messages_on_loading(std::string_view bytes) {
  std::string script(kDataTypes);
  int number = 0;
  for (const std::string_view load : kLoads)
    script += "const T" + std::to_string(++number) + std::string(load) + "\n";
  source::Sources sources;
  source::Diagnostics diagnostics;
  const source::Loader loader = [&](const std::string&) {
    return source::LoadResult{std::string(bytes), ""};
  };
  const auto program = check::check(sources, loader, {.root = sources.add("main.gai", script)}, diagnostics);
  require((program == nullptr) == diagnostics.has_errors(), "a file is read, or has an error");
  for (const source::Diagnostic& diagnostic : diagnostics.all()) {
    const source::Span span = diagnostic.span;
    require(span.begin <= span.end && span.end <= sources.text(span.file).size(), "an error has a place",
            diagnostic.message);
  }
  return source::render(diagnostics, sources);
}

void load_data(std::string_view input) {
  const std::string messages = messages_on_loading(input);
  const std::string text = source::normalize_text(input);
  const bool is_text = messages.find("save it as UTF-8") == std::string::npos &&
                       messages.find("not text") == std::string::npos;
  if (!is_text) return;
  const std::string resaved = tools::format::encode_like(std::string_view("\xFF\xFE\r\0\n\0", 6), text);
  require(messages_on_loading(resaved) == messages, "a file is the same in UTF-16 with CRLF", messages);
}

Inputs data_seeds() {
  Inputs seeds;
  const std::string folder = test::source_dir() + "/tests/scripts/";
  for (const char* extension : {".csv", ".tsv", ".json", ".tmx", ".tmj", ".ldtk", ".ldtkl"}) {
    for (const std::string& file : test::find_files(folder, extension))
      seeds.push_back(test::read_file(folder + file));
  }
  return seeds;
}

// Puts in one of the characters that give these formats their structure.
void mutate_data(std::string& input, Random& random) {
  constexpr std::string_view kMarks = ",;\t|\"\n:.-[]{}<>/\\#0e ";
  input.replace(random() % (input.size() + 1), random() % 3, 1, kMarks[random() % kMarks.size()]);
}

}  // namespace

const Fuzzer kDataFuzzer{"data", load_data, data_seeds, mutate_data};

}  // namespace gai::fuzz
