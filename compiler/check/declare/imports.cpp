#include "compiler/check/declare/imports.h"

#include <algorithm>

#include "compiler/check/declare/exploring.h"
#include "compiler/check/limits.h"
#include "compiler/check/standard_library.h"
#include "compiler/check/wording.h"
#include "compiler/source/paths.h"
#include "compiler/syntax/parse.h"

namespace gai::check {
namespace {

constexpr std::string_view kStandardPrefix = "std.";

class Importer {
 public:
  Importer(Context& cx, Modules& modules) : cx_(cx), modules_(modules) {}

  void add_root(source::FileId file) {
    modules_.root = file;
    seen_.insert(source::identity_of(cx_.sources.path(file)));
    add(file);
  }

  void follow_imports(const ast::File& file) {
    for (const ast::Decl& declaration : file.declarations) {
      const auto* import = std::get_if<ast::Import>(&declaration.node);
      if (import == nullptr) continue;
      const bool is_loaded = import->is_file ? import_file(import->path) : import_standard(import->path);
      cx_.is_incomplete |= !is_loaded;
    }
  }

  bool import_standard(const ast::Name& module) {
    if (module.text.empty() || module.text.ends_with('.')) return false;
    const bool is_standard = module.text.starts_with(kStandardPrefix);
    const auto text =
        is_standard ? standard_module(module.text.substr(kStandardPrefix.size())) : std::nullopt;
    if (!text) {
      report_unknown(module);
    } else if (seen_.insert(module.text).second) {
      const source::FileId file = cx_.sources.add(module.text, *text);
      cx_.standard_files.insert(file);
      add(file);
    }
    return text.has_value();
  }

 private:
  void add(source::FileId file) {
    ast::File tree = syntax::parse_file(cx_.sources, file, cx_.diagnostics);
    const Override deeper(depth_, depth_ + 1);
    follow_imports(tree);
    modules_.files.push_back(std::move(tree));
  }

  bool import_file(const ast::Name& written) {
    const std::string path = path_from(cx_, written.span.file, written.text);
    if (!seen_.insert(source::identity_of(path)).second) return true;
    if (depth_ > kMaxImportDepth || ++files_ > kMaxImportedFiles) {
      cx_.report(diag::TooManyImports, written.span, kMaxImportDepth, kMaxImportedFiles);
      return false;
    }
    const source::LoadResult loaded = cx_.loader(path);
    if (!loaded.bytes) {
      cx_.report(diag::CannotRead, written.span, written.text, loaded.error)
          .hint("a path starts from the folder of the file that it is written in");
      return false;
    }
    const source::FileId file = cx_.sources.add(path, *loaded.bytes);
    bytes_ += cx_.sources.text(file).size();
    if (bytes_ > kMaxImportedBytes) {
      cx_.report(diag::TooMany, written.span, kMaxImportedBytes, "bytes in all imports together");
      return false;
    }
    add(file);
    return true;
  }

  void report_unknown(const ast::Name& module) {
    std::vector<std::string> known;
    for (const std::string_view name : standard_module_names())
      known.push_back(std::string(kStandardPrefix).append(name));
    Report report = cx_.report(diag::UnknownModule, module.span, module.text);
    if (source::nearest_name(module.text, known)) {
      report.suggest(module.text, known);
    } else if (module.text.starts_with(kStandardPrefix)) {
      report.hint("the standard library has " + listed(known));
    } else {
      report.hint("a file is imported by its path, as in `import \"" + module.text + ".gai\"`");
    }
  }

  Context& cx_;
  Modules& modules_;
  std::set<std::string> seen_;
  size_t depth_ = 0;
  size_t files_ = 0;
  size_t bytes_ = 0;
};

std::optional<source::FileId> load_root(Context& cx, const Request& request) {
  if (const auto* file = std::get_if<source::FileId>(&request.root)) return *file;
  const auto& path = std::get<std::string>(request.root);
  const source::LoadResult loaded = cx.loader(path);
  const source::FileId file = cx.sources.add(path, loaded.bytes.value_or(""));
  if (loaded.bytes) return file;
  cx.report(diag::CannotRead, Span{file}, path, loaded.error);
  return std::nullopt;
}

// Such a test may have come from `gai explore`, and should need no more than pasting in.
bool has_seeded_test(const ast::File& file) {
  return std::ranges::any_of(file.declarations, [](const ast::Decl& declaration) {
    const auto* test = std::get_if<ast::Test>(&declaration.node);
    return test != nullptr && test->seed != nullptr;
  });
}

}  // namespace

std::string path_from(const Context& cx, source::FileId script, const std::string& path) {
  return source::path_beside(std::string(cx.sources.path(script)), path);
}

std::optional<std::string> load_beside(Context& cx, const std::string& path, Span where) {
  source::LoadResult loaded = cx.loader(path_from(cx, where.file, path));
  if (!loaded.bytes) {
    cx.report(diag::CannotRead, where, path, loaded.error)
        .hint("a path starts from the folder of the file that it is written in");
  }
  return std::move(loaded.bytes);
}

Modules load_modules(Context& cx, const Request& request, const std::vector<const ast::File*>& amendments) {
  Modules modules;
  Importer importer(cx, modules);
  const auto root = load_root(cx, request);
  cx.is_incomplete |= !root;
  importer.import_standard({"std.curves", {}});
  if (root) importer.add_root(*root);
  if (root && request.with_tests && has_seeded_test(modules.files.back()))
    importer.import_standard({std::string(kExploreModule), {}});
  for (const ast::File* amendment : amendments) importer.follow_imports(*amendment);
  return modules;
}

}  // namespace gai::check
