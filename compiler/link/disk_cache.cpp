#include "compiler/link/disk_cache.h"

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <set>

#include <dlfcn.h>
#include <fcntl.h>
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/link/owned.h"

namespace gai::link {
namespace {

namespace files = llvm::sys::fs;

constexpr uint64_t kMostEntries = 2'000;  // so that looking for old ones stays quick
constexpr std::chrono::days kLongestUnused{30};

// An entry is this and then its contents. It covers the key, so an entry under another's name is damaged too.
std::string checksum_of(const Digest& key, std::string_view contents) {
  const Digest digest = Digester().add(llvm::toStringRef(key)).add(contents).finish();
  return {digest.begin(), digest.end()};
}

// Past the limit, a write would end the process with a signal.
bool may_write_file_of(size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

// It does not wait for the disk. After a power cut, the checksum tells whether the entry is whole.
void write_and_rename(const std::string& path, const std::string& bytes) {
  std::string temporary = path + ".XXXXXX";
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0) return;
  const bool is_written = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  if (close(file) != 0 || !is_written || std::rename(temporary.c_str(), path.c_str()) != 0)
    unlink(temporary.c_str());
}

using FileVersion = std::array<uint64_t, 3>;

std::optional<FileVersion> version_of(const std::string& path) {
  files::file_status status;
  if (files::status(path, status) || !files::is_regular_file(status)) return std::nullopt;
  const auto modified = static_cast<uint64_t>(status.getLastModificationTime().time_since_epoch().count());
  return FileVersion{status.getUniqueID().getFile(), status.getSize(), modified};
}

// GAI and LLVM each lie in the program or in a library of their own.
std::optional<Digester> identify_compiler() {
  void* const in_gai = reinterpret_cast<void*>(&key_of_this_compiler);
  const std::optional<FileVersion> program = version_of(files::getMainExecutable("", in_gai));
  if (!program) return std::nullopt;
  std::set versions{*program};
  for (void* function : {in_gai, reinterpret_cast<void*>(&LLVMContextCreate)}) {
    Dl_info library{};
    // The program itself goes by the name that it was started with, which may lead nowhere.
    if (dladdr(function, &library) != 0) versions.insert(version_of(library.dli_fname).value_or(*program));
  }
  Digester key;
  for (const FileVersion& version : versions) key.add(version[0]).add(version[1]).add(version[2]);
  return key.add(take_message(LLVMGetHostCPUName())).add(take_message(LLVMGetHostCPUFeatures()));
}

}  // namespace

std::optional<std::string> DiskCache::find(const Digest& key) const {
  const std::string path = path_of(key);
  if (!is_private() || !files::is_regular_file(path)) return std::nullopt;
  // A mapped file would end the process if another one cut it short.
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                                /*IsVolatile=*/true);
  if (!file) return std::nullopt;
  const llvm::StringRef contents = (*file)->getBuffer().substr(sizeof(Digest));
  if (!(*file)->getBuffer().starts_with(checksum_of(key, contents))) return std::nullopt;
  // Eviction goes by the time of access, which many file systems do not keep by themselves.
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return contents.str();
}

void DiskCache::store(const Digest& key, std::string_view contents) const {
  const std::string entry = checksum_of(key, contents).append(contents);
  if (entry.size() > most_bytes_ || !may_write_file_of(entry.size())) return;
  if (files::create_directories(folder_, /*IgnoreExisting=*/true, files::owner_all) || !is_private()) return;
  write_and_rename(path_of(key), entry);
  evict();
}

// LLVM evicts only files with this prefix, so a folder that was named by mistake loses nothing.
std::string DiskCache::path_of(const Digest& key) const {
  return folder_ + "/llvmcache-" + llvm::toHex(key, /*LowerCase=*/true);
}

// Entries are code that this process will run, so other users must not be able to put any there.
bool DiskCache::is_private() const {
  struct stat folder{};
  return stat(folder_.c_str(), &folder) == 0 && folder.st_uid == geteuid() && (folder.st_mode & S_IWOTH) == 0;
}

void DiskCache::evict() const {
  // LLVM ends the process if it cannot measure the disk.
  if (!files::disk_space(folder_)) return;
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = kLongestUnused;
  policy.MaxSizeBytes = most_bytes_;
  policy.MaxSizeFiles = kMostEntries;
  llvm::pruneCache(folder_, policy);
}

std::optional<Digester> key_of_this_compiler() {
  // It is found once, as the files may be replaced while the process runs.
  static const std::optional<Digester> kKey = identify_compiler();
  return kKey;
}

}  // namespace gai::link
