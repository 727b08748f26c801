#include "tests/unit/live/viewer.h"

#include <array>
#include <stdexcept>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

namespace gai::test {

Viewer::Viewer(World& world, uint32_t timeout_ms) : world_(world) {
  gai_live_def def = gai_default_live_def();
  def.timeout_ms = timeout_ms;
  world.check(gai_live_start(world.get(), &def));
  const std::string address = gai_live_address(world.get());
  const std::string rest = address.substr(address.rfind(':') + 1);
  port_ = static_cast<uint16_t>(std::stoi(rest));
  root_ = rest.substr(rest.find('/'));
}

int Viewer::open(const std::string& bytes) const {
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in server{
      .sin_family = AF_INET, .sin_port = htons(port_), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(connection, reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0)
    throw std::runtime_error("cannot connect");
  send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  return connection;
}

HttpReply Viewer::exchange(const std::string& bytes) {
  pollfd waiting{open(bytes), POLLIN, 0};
  shutdown(waiting.fd, SHUT_WR);  // The server would wait for a body that was only announced.
  std::string reply;
  std::array<char, 65536> buffer{};
  for (ssize_t count = 1; count > 0;) {
    gai_live_poll(world_.get());
    if (poll(&waiting, 1, 1) <= 0) continue;
    count = read(waiting.fd, buffer.data(), buffer.size());
    if (count > 0) reply.append(buffer.data(), static_cast<size_t>(count));
  }
  close(waiting.fd);
  const size_t end = reply.find("\r\n\r\n");
  if (end == std::string::npos) return {};
  return {std::stoi(reply.substr(reply.find(' '))), reply.substr(end + 4)};
}

std::string Viewer::request_text(const Fields& fields, const std::string& more_headers) const {
  std::string form;
  for (const auto& [name, value] : fields) {
    form += "&" + name + "=";
    for (const char letter : value) form += fmt::format("%{:02x}", static_cast<unsigned char>(letter));
  }
  return fmt::format("POST {}request HTTP/1.1\r\nHost: {}\r\n{}Content-Length: {}\r\n\r\n{}", root_, host(),
                     more_headers, form.size(), form);
}

// On a busy machine a request may not be taken in time.
HttpReply Viewer::post(const Fields& fields) {
  HttpReply reply{204};
  while (reply.status == 204) reply = exchange(request_text(fields));
  return reply;
}

std::string Viewer::command(const Fields& fields) {
  const HttpReply reply = post(fields);
  return reply.status == 200 || !reply.body.empty() ? reply.body : "failed";
}

nlohmann::json Viewer::view(const std::string& cell) {
  nlohmann::json view;
  do {
    view = nlohmann::json::parse(post({{"do", "view"}, {"cell", cell}}).body);
  } while (view.value("isSearching", false));
  return view;
}

std::string Viewer::recording() {
  const std::string body = post({{"do", "view"}, {"recording", "1"}}).body;
  return body.substr(body.find('\n') + 1);
}

int Viewer::play(int frames) {
  int steps = 0;
  for (int frame = 0; frame < frames; ++frame) {
    if (!gai_live_poll(world_.get())) continue;
    world_.step(0.1F);
    ++steps;
  }
  return steps;
}

}  // namespace gai::test
