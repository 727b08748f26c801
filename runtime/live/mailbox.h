// Hands requests from the server's threads to the world's thread, and replies back. Only the server's threads
// ever wait: the world's thread holds the lock just long enough to move a few pointers.
#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace gai::live {

using Clock = std::chrono::steady_clock;

struct Reply {
  int status = 200;
  std::string body{};
};

struct Request {
  // The field's text, or the empty one.
  const std::string& operator[](const std::string& name) { return fields[name]; }

  std::map<std::string, std::string> fields;
  std::promise<Reply> reply{};
};

class Mailbox {
 public:
  using Requests = std::vector<std::shared_ptr<Request>>;

  // Gives nothing if the request was not taken in time. It is then never carried out.
  std::optional<Reply> ask(std::map<std::string, std::string> fields);
  // Fails the requests that wait, and all later ones.
  void close();

  bool has_requests() const { return has_requests_.load(std::memory_order_relaxed); }
  Clock::duration silence() const;

  // Each request that is taken must get its reply.
  template <typename Test>
  Requests take(const Test& is_wanted) {
    Requests taken;
    const std::scoped_lock lock(mutex_);
    taken.reserve(waiting_.size());
    std::erase_if(waiting_, [&](const std::shared_ptr<Request>& request) {
      if (!is_wanted(*request)) return false;
      taken.push_back(request);
      return true;
    });
    has_requests_ = !waiting_.empty();
    return taken;
  }

 private:
  std::mutex mutex_;
  Requests waiting_;
  bool is_closed_ = false;
  std::atomic<bool> has_requests_ = false;
  std::atomic<Clock::time_point> last_heard_{};
};

}  // namespace gai::live
