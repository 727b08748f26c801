#include "tools/lsp/server.h"

#include <charconv>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "compiler/driver/deep_stack.h"
#include "compiler/source/unicode.h"

namespace gai::tools::lsp {
namespace {

// The UTF-16 unit that the JSON escape at the start of `text` stands for, or 0 if there is no such escape.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit;
}

// An editor's buffer may hold half a surrogate pair or stray bytes, which the JSON parser would refuse along
// with the whole change. U+FFFD takes their place, and keeps the columns after them.
std::string with_whole_characters(const std::string& body) {
  constexpr size_t kEscape = 6;
  std::string text = source::well_formed_utf8(body);
  const auto half_at = [&](size_t at) { return escaped_unit(std::string_view(text).substr(at)) & 0xFC00U; };
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (half_at(at) == 0xD800 && half_at(at + kEscape) == 0xDC00) {
      at += kEscape;
    } else if (half_at(at) == 0xD800 || half_at(at) == 0xDC00) {
      text.replace(at, kEscape, "\\uFFFD");
    }
  }
  return text;
}

// Copying JSON recurses, so what nests deeper than any real message is left out as it is read.
Json parse_message(const std::string& body) {
  constexpr int kMaxJsonDepth = 64;
  return Json::parse(
      with_whole_characters(body),
      [](int depth, Json::parse_event_t, Json&) { return depth <= kMaxJsonDepth; }, false);
}

// Null if there is none.
const Json& field_of(const Json& object, const char* key) {
  static const Json kNone;
  return object.contains(key) ? object.at(key) : kNone;
}

const Json& document_of(const Json& message) {
  return field_of(field_of(field_of(message, "params"), "textDocument"), "uri");
}

void refuse_if_overtaken(const Json& request, std::span<const Json> later) {
  if (document_of(request).is_null()) return;
  for (const Json& message : later) {
    const Json& method = field_of(message, "method");
    if (method == "$/cancelRequest" && field_of(field_of(message, "params"), "id") == request.at("id"))
      throw Refusal("the request was cancelled", ErrorCode::RequestCancelled);
    if (method == "textDocument/didChange" && document_of(message) == document_of(request))
      throw Refusal("the document has changed since", ErrorCode::ContentModified);
  }
}

}  // namespace

std::string Server::receive(std::string_view bytes) {
  reader_.add(bytes);
  driver::on_deep_stack([&] {
    std::vector<Json> messages;
    while (const std::optional<std::string> body = reader_.next()) messages.push_back(parse_message(*body));
    for (size_t i = 0; i < messages.size() && !has_exited_; ++i)
      handle(messages[i], std::span(messages).subspan(i + 1));
    publish_problems_if_quick();
  });
  return std::exchange(output_, {});
}

std::optional<std::chrono::milliseconds> Server::pause_before_check() const {
  // An editor asks about a key right after it, and a check should not be in the way of that.
  constexpr std::chrono::milliseconds kPause{100};
  return has_news_ && !has_exited_ ? std::optional(kPause) : std::nullopt;
}

std::string Server::check() {
  driver::on_deep_stack([&] { publish_problems(); });
  return std::exchange(output_, {});
}

void Server::handle(Json& message, std::span<const Json> later) {
  if (message.is_discarded()) return send_error(nullptr, ErrorCode::ParseError, "the message is not JSON");
  if (!message.is_object())
    return send_error(nullptr, ErrorCode::InvalidRequest, "a message is a JSON object");
  if (!message.contains("method") && (message.contains("result") || message.contains("error"))) return;

  const bool is_request = message.contains("id");
  const bool has_valid_id = message["id"].is_string() || message["id"].is_number();
  const Json id = has_valid_id ? message["id"] : Json();
  if (!message["method"].is_string() || is_request != has_valid_id) {
    return send_error(id, ErrorCode::InvalidRequest,
                      "a request has a `method`, and a number or a string as its `id`");
  }

  const std::string method = message["method"];
  const auto fail = [&](ErrorCode code, const std::string& reason) {
    is_request ? send_error(id, code, reason) : log(method + ": " + reason);
  };
  try {
    if (is_request) {
      if (session_.workspace.is_large()) refuse_if_overtaken(message, later);
      send({{"id", id}, {"result", answer(method, message["params"])}});
    } else {
      handle_notification(method, message["params"]);
    }
  } catch (const Refusal& refusal) {
    fail(refusal.code(), refusal.what());
  } catch (const Json::exception& error) {
    fail(ErrorCode::InvalidParams, error.what());
  } catch (const std::exception& error) {
    fail(ErrorCode::InternalError, error.what());
  }
}

Json Server::answer(const std::string& method, const Json& params) {
  if (stage_ == Stage::ShutDown) throw Refusal("the server has been shut down", ErrorCode::InvalidRequest);
  if (method == "initialize") {
    if (stage_ != Stage::New) throw Refusal("the server is initialised already", ErrorCode::InvalidRequest);
    Json result = initialize(session_, params);
    stage_ = Stage::Serving;
    return result;
  }
  if (stage_ == Stage::New) throw Refusal("`initialize` comes first", ErrorCode::ServerNotInitialized);

  if (method == "shutdown") {
    publish_problems();
    stage_ = Stage::ShutDown;
    return nullptr;
  }
  publish_problems_if_quick();
  std::optional<Json> result = answer_request(session_, method, params);
  if (!result) throw Refusal("there is no method `" + method + "`", ErrorCode::MethodNotFound);
  return std::move(*result);
}

// The protocol lets a server ignore `$/` notifications. A `$/cancelRequest` has had its effect, if any,
// before its turn.
void Server::handle_notification(const std::string& method, const Json& params) {
  if (method == "exit") {
    has_exited_ = true;
  } else if (stage_ == Stage::Serving && !method.starts_with("$/")) {
    has_news_ = true;  // A save or a change on the disk needs no more than this.
    take_notification(session_, method, params);
  }
}

void Server::publish_problems_if_quick() {
  if (!session_.workspace.is_large()) publish_problems();
}

void Server::publish_problems() {
  if (!std::exchange(has_news_, false)) return;
  try {
    ProblemsByPath current = find_problems(session_.workspace);
    for (const auto& earlier : published_) current.try_emplace(earlier.first);
    for (const auto& [path, problems] : current) {
      if (!session_.edited.contains(path) && problems == published_[path]) continue;
      send({{"method", "textDocument/publishDiagnostics"},
            {"params", problems_message(session_, path, problems)}});
    }
    std::erase_if(current, [](const auto& file) { return file.second.empty(); });
    published_ = std::move(current);
    session_.edited.clear();
  } catch (const std::exception& error) {
    log(std::string("checking failed: ") + error.what());
  }
}

void Server::send(Json message) {
  message["jsonrpc"] = "2.0";
  // A file on the disk may hold bytes that are not UTF-8, and a message may quote them.
  output_ += framed(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void Server::send_error(const Json& id, ErrorCode code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Server::log(const std::string& message) {
  send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", message}}}});
}

}  // namespace gai::tools::lsp
