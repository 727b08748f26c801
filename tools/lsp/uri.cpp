#include "tools/lsp/uri.h"

#include <cctype>
#include <charconv>
#include <filesystem>

namespace gai::tools::lsp {

std::string path_of_uri(std::string_view uri) {
  std::string_view rest = uri;
  for (const std::string_view prefix : {"file://localhost/", "file:///", "file:/"}) {
    if (rest.size() == uri.size() && uri.starts_with(prefix)) rest.remove_prefix(prefix.size() - 1);
  }
  if (rest.size() == uri.size()) return normal_path(std::string(uri));

  std::string path;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    unsigned char byte = 0;
    const bool is_escape = rest.size() >= 3 && rest[0] == '%' &&
                           std::from_chars(rest.data() + 1, rest.data() + 3, byte, 16).ptr == rest.data() + 3;
    path += is_escape ? static_cast<char>(byte) : rest[0];
    if (is_escape) rest.remove_prefix(2);
  }
  return normal_path(path);
}

std::string uri_of_path(std::string_view path) {
  if (!path.starts_with('/')) return std::string(path);
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string uri = "file://";
  for (const char character : path) {
    const auto byte = static_cast<unsigned char>(character);
    if ((byte < 0x80 && std::isalnum(byte) != 0) ||
        std::string_view("/-._~").find(character) != std::string_view::npos) {
      uri += character;
    } else {
      uri += {'%', kHex[byte >> 4U], kHex[byte & 0xFU]};
    }
  }
  return uri;
}

std::string normal_path(const std::string& path) {
  return std::filesystem::path(path).lexically_normal().string();
}

std::string folder_of(const std::string& path) { return std::filesystem::path(path).parent_path().string(); }

}  // namespace gai::tools::lsp
