// Stands in for the browser, on the server that a test's own world has opened.
#pragma once

#include <map>
#include <string>

#include <nlohmann/json.hpp>

#include "gai/live.h"
#include "tests/unit/api/scripts.h"

namespace gai::test {

struct HttpReply {
  int status = 0;
  std::string body;
};

class Viewer {
 public:
  using Fields = std::map<std::string, std::string>;

  // Serves the world. The viewer never counts as gone, unless `timeout_ms` says so.
  explicit Viewer(World& world, uint32_t timeout_ms = 600'000);

  uint16_t port() const { return port_; }
  const std::string& root() const { return root_; }
  std::string host() const { return "127.0.0.1:" + std::to_string(port_); }

  // Sends the bytes as they are, and gives the socket.
  int open(const std::string& bytes) const;
  // The same, but polls the world until the whole reply is there.
  HttpReply exchange(const std::string& bytes);
  std::string request_text(const Fields& fields, const std::string& more_headers = "") const;

  // Gives the message of a refusal, or "".
  std::string command(const Fields& fields);
  nlohmann::json view(const std::string& cell = "");
  std::string recording();
  // Steps as a game does, and tells how often the world was allowed to.
  int play(int frames);

 private:
  HttpReply post(const Fields& fields);

  World& world_;
  uint16_t port_ = 0;
  std::string root_;
};

}  // namespace gai::test
