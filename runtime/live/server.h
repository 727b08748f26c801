// The HTTP side of the live inspector, on CivetWeb. It knows nothing of worlds, and serves no file.
//
//   GET  /TOKEN/          the page
//   POST /TOKEN/request   a form, which goes to the Mailbox; 204 says that it was not taken in time
//
// Any web page can make its browser send requests to a local port. So each must have the token, name the
// loopback address as its host, against DNS rebinding, and come from no other origin.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "runtime/live/mailbox.h"

struct mg_connection;
struct mg_context;

namespace gai::live {

// The build makes these from runtime/inspector/page.
std::span<const uint8_t> page_head();
std::span<const uint8_t> page_tail();

class Server {
 public:
  // Refuses if it cannot listen. With port 0 the system chooses.
  Server(Mailbox& mailbox, uint32_t port);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  const std::string& address() const { return address_; }

 private:
  static int on_request(mg_connection* connection) noexcept;
  Reply answer(mg_connection* connection);
  Reply answer_form(mg_connection* connection);

  Mailbox& mailbox_;
  const std::string root_;  // the token, between slashes
  std::string address_;
  int port_ = 0;
  mg_context* context_ = nullptr;
};

}  // namespace gai::live
