#include "runtime/live/server.h"

#include <array>
#include <random>
#include <string_view>

#include <civetweb.h>

#include "runtime/api/errors.h"

namespace gai::live {
namespace {

constexpr long long kLargestBody = 65536;
constexpr size_t kTokenDigits = 32;
constexpr std::chrono::milliseconds kTimeToStop{30};

std::string make_token() {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::random_device entropy;
  std::string token;
  while (token.size() < kTokenDigits) token += kDigits[entropy() % kDigits.size()];
  return token;
}

// Takes the same time wherever the two differ.
bool begins_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (size_t index = 0; index < secret.size(); ++index)
    difference |= static_cast<unsigned char>(text[index] ^ secret[index]);
  return difference == 0;
}

// The port may be any, as it differs behind a tunnel.
bool is_from_own_page(const mg_connection* connection) {
  const char* host = mg_get_header(connection, "Host");
  const char* origin = mg_get_header(connection, "Origin");
  if (host == nullptr || (origin != nullptr && origin != std::string("http://") + host)) return false;
  const std::string_view authority = host;
  const std::string_view name = authority.substr(0, authority.rfind(':'));
  return name == "127.0.0.1" || name == "localhost";
}

std::string decode_field(std::string_view text) {
  std::string decoded(text.size() + 1, '\0');
  const int length = mg_url_decode(text.data(), static_cast<int>(text.size()), decoded.data(),
                                   static_cast<int>(decoded.size()), 1);
  decoded.resize(static_cast<size_t>(std::max(length, 0)));
  return decoded;
}

std::map<std::string, std::string> decode_form(std::string_view form) {
  std::map<std::string, std::string> fields;
  while (!form.empty()) {
    const std::string_view field = form.substr(0, form.find('&'));
    if (const size_t mark = field.find('='); mark != std::string_view::npos)
      fields[decode_field(field.substr(0, mark))] = decode_field(field.substr(mark + 1));
    form.remove_prefix(std::min(field.size() + 1, form.size()));
  }
  return fields;
}

void send_reply(mg_connection* connection, const Reply& reply) {
  const bool is_page =
      reply.status == 200 && std::string_view(mg_get_request_info(connection)->request_method) == "GET";
  mg_printf(connection,
            "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %lu\r\n"
            "Cache-Control: no-store\r\nReferrer-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\n"
            "X-Frame-Options: DENY\r\nCross-Origin-Resource-Policy: same-origin\r\nConnection: close\r\n\r\n",
            reply.status, mg_get_response_code_text(connection, reply.status),
            is_page ? "text/html" : "text/plain", static_cast<unsigned long>(reply.body.size()));
  mg_write(connection, reply.body.data(), reply.body.size());
}

}  // namespace

Server::Server(Mailbox& mailbox, uint32_t port) : mailbox_(mailbox), root_("/" + make_token() + "/") {
  // CivetWeb counts its users, but not safely between threads.
  [[maybe_unused]] static const unsigned features = mg_init_library(0);
  const std::string listening = "127.0.0.1:" + std::to_string(port);
  // clang-format off
  std::array<const char*, 9> options{"listening_ports", listening.c_str(),
                                     "num_threads", "8",
                                     "max_request_size", "16384",
                                     "request_timeout_ms", "5000",
                                     nullptr};
  // clang-format on
  mg_callbacks callbacks{};
  callbacks.begin_request = on_request;
  callbacks.log_message = [](const mg_connection* /*connection*/, const char* /*message*/) { return 1; };
  address_.reserve(listening.size() + root_.size() + 16);
  context_ = mg_start(&callbacks, this, options.data());
  if (context_ == nullptr)
    api::refuse(GAI_ERROR_FILE, "cannot listen on %s: the port is in use, or not allowed", listening.c_str());
  mg_server_port opened{};
  mg_get_server_ports(context_, 1, &opened);
  port_ = opened.port;
  address_.append("http://127.0.0.1:").append(std::to_string(port_)).append(root_);
}

Server::~Server() {
  mailbox_.close();
  // CivetWeb's listener notices a stop only every two seconds, unless a connection wakes it.
  std::future<void> stopped = std::async(std::launch::async | std::launch::deferred, mg_stop, context_);
  std::array<char, 128> problem{};
  if (stopped.wait_for(kTimeToStop) == std::future_status::timeout)
    mg_close_connection(mg_connect_client("127.0.0.1", port_, 0, problem.data(), problem.size()));
  stopped.wait();
}

int Server::on_request(mg_connection* connection) noexcept {
  Reply reply{500};
  try {
    reply = static_cast<Server*>(mg_get_request_info(connection)->user_data)->answer(connection);
  } catch (const std::exception&) {
    reply.body.clear();  // Memory has run out.
  }
  send_reply(connection, reply);
  return reply.status;
}

Reply Server::answer(mg_connection* connection) {
  const mg_request_info& request = *mg_get_request_info(connection);
  const std::string_view path = request.local_uri != nullptr ? request.local_uri : "";
  if (!is_from_own_page(connection))
    return {403, "The inspector answers only its own page, on this computer.\n"};
  if (!begins_with_secret(path, root_))
    return {403, "Open the whole address that the game has printed. It is a new one in each run.\n"};

  const std::string_view method = request.request_method;
  const std::string_view name = path.substr(root_.size());
  if (method == "POST" && name == "request") return answer_form(connection);
  if (method != "GET" || !name.empty()) return {404};
  Reply page;
  page.body.append(page_head().begin(), page_head().end()).append(page_tail().begin(), page_tail().end());
  return page;
}

Reply Server::answer_form(mg_connection* connection) {
  const long long length = mg_get_request_info(connection)->content_length;
  if (length < 0) return {411};
  if (length > kLargestBody) return {413, "a request may have at most 65536 bytes"};
  std::string body(static_cast<size_t>(length), '\0');
  for (size_t filled = 0; filled < body.size();) {
    const int count = mg_read(connection, body.data() + filled, body.size() - filled);
    if (count <= 0) return {400};
    filled += static_cast<size_t>(count);
  }
  return mailbox_.ask(decode_form(body)).value_or(Reply{204});
}

}  // namespace gai::live
