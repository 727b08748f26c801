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

using link::System;

// What one run of the linker works on.
struct LinkJob {
  const WorkFolder& work;
  const link::Triple& target;
  std::string symbol;
  std::string name;  // of the library's file
  std::string object = work / "module.o";
  std::string output;

  bool is_arm() const { return target.architecture == link::Architecture::Arm; }
};

void link_elf(const LinkJob& job) {
  const Words linkers = {"ld.lld-19", "ld.lld", "ld"};
  // Without the header, an unwinder cannot find the library's unwind tables.
  Words arguments = {"-shared", "--eh-frame-hdr", "-z", "noexecstack", "-o", job.output, job.object};
  // The linker notes a dependency under the soname of a library that it is given. Any library of that name
  // will do.
  const auto depend_on = [&](const std::string& soname) {
    run_linker(linkers, {"-shared", "-soname", soname, "-o", job.work / soname, job.object});
    arguments.push_back(job.work / soname);
  };
  if (job.target.system == System::Android) {
    // Android looks for a function only in the libraries that are named, and its pages may have 16 KB.
    depend_on("libc.so");
    depend_on("libm.so");
    arguments.insert(arguments.end(),
                     {"-soname", job.name, "-z", "max-page-size=16384", "-z", "common-page-size=16384"});
  } else if (job.target.system == System::Linux) {
    depend_on("libm.so.6");  // A game that has GAI in a plug-in may not have loaded it for all to see.
  }
  run_linker(linkers, arguments);
}

void link_apple(const LinkJob& job) {
  const System system = job.target.system;
  const char* ios = system == System::Ios ? "ios" : "ios-simulator";
  const std::string& version = job.target.oldest_version;
  run_linker({"ld64.lld-19", "ld64.lld", "ld"},
             {"-dylib", "-arch", job.is_arm() ? "arm64" : "x86_64", "-platform_version",
              system == System::MacOs ? "macos" : ios, version, version, "-undefined", "dynamic_lookup",
              "-install_name", "@rpath/" + job.name, "-o", job.output, job.object});
}

// A side module, in the terms of WebAssembly's conventions for dynamic linking.
void link_wasm(const LinkJob& job) {
  run_linker({"wasm-ld-19", "wasm-ld"},
             {"--experimental-pic", "-shared", "--unresolved-symbols=import-dynamic",
              "--export=" + job.symbol, "-o", job.output, job.object});
}

void link_windows(const LinkJob& job) {
  const WorkFolder& work = job.work;
  const Words linkers = {"lld-link-19", "lld-link"};
  const std::string machine = job.is_arm() ? "/machine:arm64" : "/machine:x64";
  const auto import_from = [&](const std::string& dll, const char* functions) {
    write_file(work / (dll + ".def"), fmt::format("LIBRARY {}.dll\nEXPORTS {}\n", dll, functions));
    run_linker(linkers, {machine, "/def:" + (work / (dll + ".def")), "/out:" + (work / (dll + ".lib"))});
    return work / (dll + ".lib");
  };
  // Both are part of Windows, whichever C runtime the game uses.
  const std::string memory = import_from("ntdll", "memcpy memmove memset memcmp __chkstk");
  const std::string maths =
      import_from("ucrtbase", "fmodf floorf floor ceilf ceil truncf trunc roundf round");
  // `_fltused` only marks code that uses floats, and nothing reads it. `___chkstk_ms` is MinGW's name for the
  // probe of a large stack frame.
  run_linker(linkers,
             {machine, "/dll", "/noentry", "/nodefaultlib", "/noimplib", "/Brepro",
              "/export:" + job.symbol + ",DATA", "/alternatename:_fltused=" + job.symbol,
              "/alternatename:___chkstk_ms=__chkstk", "/out:" + job.output, job.object, memory, maths});
}

}  // namespace

void check_library_name(const std::string& library, const link::Triple& target) {
  const char* extension = target.is_apple() ? ".dylib" : ".so";
  if (target.system == System::Windows) extension = ".dll";
  if (target.system == System::Emscripten) extension = ".wasm";
  if (extension_of(library) == extension) return;
  throw UsageError(fmt::format("a library for this target ends in `{}`; --target picks another", extension));
}

void link_library(std::string_view object, const link::Triple& target, const std::string& symbol,
                  const std::string& library) {
  const std::string file = file_behind(library);
  const WorkFolder work(file);
  const std::string name = std::filesystem::path(library).filename().string();
  // A DLL and a signed dylib hold the name that they were written under.
  const LinkJob job{
      .work = work, .target = target, .symbol = symbol, .name = name, .output = work / ("out/" + name)};
  std::filesystem::create_directory(work / "out");
  write_file(job.object, object);
  if (target.system == System::Windows) {
    link_windows(job);
  } else if (target.system == System::Emscripten) {
    link_wasm(job);
  } else if (target.is_apple()) {
    link_apple(job);
  } else {
    link_elf(job);
  }
  std::error_code failure;
  std::filesystem::rename(job.output, file, failure);
  if (failure) throw std::system_error(failure, "cannot write `" + library + "`");
}

}  // namespace gai::tools
