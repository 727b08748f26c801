#include "tools/linker.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <vector>

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include "tools/files.h"
#include "tools/options.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every unistd.h has it

namespace gai::tools {
namespace {

using Words = std::vector<std::string>;

// A hidden folder beside a file, so that what is made in it can be renamed onto that file.
class WorkFolder {
 public:
  explicit WorkFolder(const std::string& beside)
      : path_((std::filesystem::absolute(beside).parent_path() / ".gai-XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot write `" + beside + "`");
    }
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

// Runs the first of `linkers` that is installed.
void run_linker(const Words& linkers, Words arguments) {
  arguments.emplace(arguments.begin());
  for (const std::string& linker : linkers) {
    arguments.front() = linker;
    std::vector<char*> argv;
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);
    pid_t process = 0;
    if (posix_spawnp(&process, linker.c_str(), nullptr, nullptr, argv.data(), environ) != 0) continue;
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return;
    throw std::runtime_error(fmt::format("the linker `{}` failed", linker));
  }
  throw std::runtime_error(
      fmt::format("a library needs the linker `{}`: install lld, or build an object file", linkers[1]));
}

// The object says what it was made for, whichever way the target was spelt.
struct ObjectFormat {
  std::string_view extension;
  bool is_arm = false;
};

ObjectFormat format_of(std::string_view object) {
  if (object.starts_with("\177ELF")) return {".so"};
  if (object.starts_with("\xCF\xFA\xED\xFE")) return {".dylib", object.substr(4).starts_with('\x0C')};
  return {".dll", object.starts_with("\x64\xAA")};
}

void link_windows(const WorkFolder& work, bool is_arm, const std::string& symbol, const std::string& output) {
  const Words linkers = {"lld-link-19", "lld-link"};
  const std::string machine = is_arm ? "/machine:arm64" : "/machine:x64";
  const auto import_from = [&](const std::string& dll, const char* functions) {
    write_file(work / (dll + ".def"), fmt::format("LIBRARY {}.dll\nEXPORTS {}\n", dll, functions));
    run_linker(linkers, {machine, "/def:" + (work / (dll + ".def")), "/out:" + (work / (dll + ".lib"))});
    return work / (dll + ".lib");
  };
  // Both are part of Windows, whichever C runtime the game uses.
  const std::string memory = import_from("ntdll", "memcpy memmove memset memcmp __chkstk");
  const std::string maths =
      import_from("ucrtbase", "fmodf floorf floor ceilf ceil truncf trunc roundf round");
  // `_fltused` only marks code that uses floats. Nothing reads it.
  run_linker(linkers,
             {machine, "/dll", "/noentry", "/nodefaultlib", "/noimplib", "/export:" + symbol + ",DATA",
              "/alternatename:_fltused=" + symbol, "/out:" + output, work / "module.o", memory, maths});
}

}  // namespace

void link_library(std::string_view object, const std::string& symbol, const std::string& library) {
  const ObjectFormat format = format_of(object);
  if (extension_of(library) != format.extension) {
    throw UsageError(
        fmt::format("a library for this target ends in `{}`; --target picks another", format.extension));
  }
  const WorkFolder work(library);
  const std::string name = std::filesystem::path(library).filename().string();
  const std::string output = work / name;
  write_file(work / "module.o", object);

  if (format.extension == ".so") {
    run_linker({"ld.lld-19", "ld.lld", "ld"},
               {"-shared", "-z", "noexecstack", "-o", output, work / "module.o"});
  } else if (format.extension == ".dylib") {
    run_linker(
        {"ld64.lld-19", "ld64.lld", "ld"},
        {"-dylib", "-arch", format.is_arm ? "arm64" : "x86_64", "-platform_version", "macos", "11.0", "11.0",
         "-undefined", "dynamic_lookup", "-install_name", "@rpath/" + name, "-o", output, work / "module.o"});
  } else {
    link_windows(work, format.is_arm, symbol, output);
  }
  std::error_code failure;
  std::filesystem::rename(output, library, failure);
  if (failure) throw std::system_error(failure, "cannot write `" + library + "`");
}

}  // namespace gai::tools
