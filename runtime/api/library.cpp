#include "runtime/api/library.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/api/errors.h"
#include "runtime/api/wide_paths.h"

#ifndef _WIN32
#include <dlfcn.h>
#include <unistd.h>
#endif

namespace gai::api {
namespace {

#ifdef _WIN32

// The environment's TEMP is in the user's code page, which may not be able to spell it.
void name_temporary_stem(Path& stem) {
  WidePath wide{};
  Path folder{};
  GetTempPathW(kLongestWidePath, wide.data());
  WideCharToMultiByte(CP_UTF8, 0, wide.data(), -1, folder.data(), kLongestWidePath / 2, nullptr, nullptr);
  std::snprintf(stem.data(), stem.size(), "%.*sgai-module", kLongestWidePath / 2, folder.data());
}

// Given a relative path, Windows would search its own folders before the current one.
WidePath full_path(const char* path) {
  WidePath full{};
  GetFullPathNameW(widened(path).data(), kLongestWidePath, full.data(), nullptr);
  return full;
}

#else

constexpr int kLongestLibraryPath = 4096;

void name_temporary_stem(Path& stem) {
  const char* folder = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe)
  std::snprintf(stem.data(), stem.size(), "%s/gai-module", folder != nullptr ? folder : "/tmp");
}

#endif

}  // namespace

const char* Library::copy(const char* path) {
  InputFile original(path);
  name_temporary_stem(stem_);
  copy_.emplace(stem_.data());
  std::array<uint8_t, 1 << 14> piece{};
  while (const size_t count = original.read(piece)) copy_->write(std::span(piece).first(count));
  copy_->close();
  return copy_->path();
}

#ifdef _WIN32

Library::Library(const char* path, bool wants_copy) {
  if (path == nullptr) return;
  WidePath file = full_path(path);
  if (wants_copy || GetModuleHandleW(file.data()) != nullptr) file = full_path(copy(path));
  // Otherwise a damaged file opens a dialog.
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  handle_ = LoadLibraryW(file.data());
  const DWORD failure = GetLastError();
  SetThreadErrorMode(mode, nullptr);
  if (handle_ != nullptr) return;
  const InputFile readable(path);  // names the cause if the file is missing
  if (failure == ERROR_BAD_EXE_FORMAT)
    refuse(GAI_ERROR_FILE, "cannot load `%s`: it is no DLL for this kind of CPU", path);
  refuse(GAI_ERROR_FILE, "cannot load `%s`: system error %lu", path, failure);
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
