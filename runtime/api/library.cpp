#include "runtime/api/library.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/api/errors.h"

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif

namespace gai::api {
namespace {

constexpr int kLongestLibraryPath = 4096;

const char* temporary_folder() {
  for (const char* name : {"TMPDIR", "TEMP"}) {
    if (const char* folder = std::getenv(name)) return folder;  // NOLINT(concurrency-mt-unsafe)
  }
  return "/tmp";
}

}  // namespace

const char* Library::copy(const char* path) {
  InputFile original(path);
  std::snprintf(stem_.data(), stem_.size(), "%s/gai-module", temporary_folder());
  copy_.emplace(stem_.data());
  std::array<uint8_t, 1 << 14> piece{};
  while (const size_t count = original.read(piece)) copy_->write(std::span(piece).first(count));
  copy_->close();
  return copy_->path();
}

#ifdef _WIN32

Library::Library(const char* path, bool wants_copy) {
  if (path == nullptr) return;
  std::array<wchar_t, kLongestLibraryPath> wide{};
  const auto widen = [&](const char* text) {
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.data(), kLongestLibraryPath - 1);
  };
  widen(path);
  if (wants_copy || GetModuleHandleW(wide.data()) != nullptr) widen(copy(path));
  handle_ = LoadLibraryW(wide.data());
  if (handle_ == nullptr) refuse(GAI_ERROR_FILE, "cannot load `%s`: system error %lu", path, GetLastError());
}

Library::~Library() {
  if (handle_ != nullptr) FreeLibrary(static_cast<HMODULE>(handle_));
}

const void* Library::find(const char* symbol) const {
  return reinterpret_cast<const void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

#else

namespace {

// dlopen maps a file without looking at its length, and the process dies at the first page that is missing.
// An ELF file ends with its section headers, so it is whole if they are there.
bool is_cut_short(const char* path) {
  struct ElfHeader {
    char magic[40];
    uint64_t sections_offset;
    char other[10];
    uint16_t section_size;
    uint16_t section_count;
  } header{};
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) return false;
  const bool is_elf =
      std::fread(&header, sizeof header, 1, file) == 1 && std::memcmp(header.magic, "\177ELF\2", 5) == 0;
  std::fseek(file, 0, SEEK_END);
  const auto length = static_cast<uint64_t>(std::ftell(file));
  std::fclose(file);
  return is_elf && header.sections_offset + (uint64_t{header.section_size} * header.section_count) > length;
}

}  // namespace

Library::Library(const char* path, bool wants_copy) {
  if (path == nullptr) return;
  // Without a slash, dlopen would search the system's folders rather than the current one.
  std::array<char, kLongestLibraryPath> file{};
  const char* prefix = std::strchr(path, '/') != nullptr ? "" : "./";
  if (std::snprintf(file.data(), file.size(), "%s%s", prefix, path) >= kLongestLibraryPath) {
    refuse(GAI_ERROR_FILE, "the library's path is too long");
  }
  void* const loaded = wants_copy ? nullptr : dlopen(file.data(), RTLD_NOW | RTLD_NOLOAD);
  if (loaded != nullptr) dlclose(loaded);
  const char* source = wants_copy || loaded != nullptr ? copy(path) : file.data();
  if (is_cut_short(source)) refuse(GAI_ERROR_FILE, "cannot load `%s`: the file is cut short", path);
  handle_ = dlopen(source, RTLD_NOW | RTLD_LOCAL);
  if (handle_ == nullptr) {
    // The message starts with the file that was tried.
    const char* why = dlerror();
    const size_t length = std::strlen(source);
    if (std::strncmp(why, source, length) == 0) {
      // dlopen takes a library for another CPU to be missing.
      if (std::strstr(why + length, std::strerror(ENOENT)) != nullptr && access(source, R_OK) == 0)
        refuse(GAI_ERROR_FILE, "cannot load `%s`: it was built for another kind of CPU", path);
      refuse(GAI_ERROR_FILE, "cannot load %s%s", path, why + length);
    }
    refuse(GAI_ERROR_FILE, "cannot load %s", why);
  }
  copy_.reset();  // its pages stay mapped
}

Library::~Library() {
  if (handle_ != nullptr) dlclose(handle_);
}

const void* Library::find(const char* symbol) const { return dlsym(handle_, symbol); }

#endif

}  // namespace gai::api
