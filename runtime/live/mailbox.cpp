#include "runtime/live/mailbox.h"

namespace gai::live {
namespace {

constexpr std::chrono::seconds kLongestWait{2};
constexpr int kGone = 410;

}  // namespace

std::optional<Reply> Mailbox::ask(std::map<std::string, std::string> fields) {
  const auto request = std::make_shared<Request>();
  request->fields = std::move(fields);
  std::future<Reply> reply = request->reply.get_future();
  {
    const std::scoped_lock lock(mutex_);
    if (is_closed_) return Reply{kGone};
    waiting_.push_back(request);
    last_heard_ = Clock::now();
    has_requests_ = true;
  }
  const bool is_late = reply.wait_for(kLongestWait) == std::future_status::timeout;
  last_heard_ = Clock::now();
  if (is_late && !take([&](const Request& one) { return &one == request.get(); }).empty())
    return std::nullopt;
  return reply.get();
}

void Mailbox::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  for (const std::shared_ptr<Request>& request : waiting_) request->reply.set_value({kGone});
  waiting_.clear();
}

Clock::duration Mailbox::silence() const {
  return has_requests() ? Clock::duration{} : Clock::now() - last_heard_.load();
}

}  // namespace gai::live
