// All of a world's memory comes from one Memory. It asks the host's allocator, counts the bytes in use, and
// throws std::bad_alloc at the world's limit.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <utility>

namespace gai::runtime {

// The host's allocator, which any thread may call. Without functions, `operator new` serves.
struct Allocator {
  void* (*allocate)(void* user, size_t size, size_t alignment) = nullptr;  // gives null on failure
  void (*deallocate)(void* user, void* block, size_t size, size_t alignment) = nullptr;
  void* user = nullptr;
};

class Memory final : public std::pmr::memory_resource {
 public:
  static constexpr size_t kDefaultLimit = size_t{1} << 30;

  explicit Memory(Allocator allocator = {}, size_t limit = kDefaultLimit)
      : allocator_(allocator), limit_(limit) {}

  void set_limit(size_t bytes) { limit_.store(bytes, std::memory_order_relaxed); }
  size_t limit() const { return limit_.load(std::memory_order_relaxed); }
  size_t bytes_in_use() const { return in_use_.load(std::memory_order_relaxed); }  // under the limit
  size_t exempt_bytes() const { return exempt_.load(std::memory_order_relaxed); }
  // Whether a cache that only saves time may take so much. A refusal fails the step, so such a cache asks
  // first, and leaves most of what is left to the script.
  bool can_spare(uint64_t bytes) const { return bytes <= (limit() - std::min(limit(), bytes_in_use())) / 8; }
  uint64_t allocations() const { return allocations_.load(std::memory_order_relaxed); }  // in all
  uint64_t refusals() const { return refusals_.load(std::memory_order_relaxed); }

  // For working memory that has bounds of its own, and whose amount depends on threads and caches. It does
  // not count towards the limit, which could otherwise refuse in one run what it grants in another.
  void* allocate_exempt(size_t size, size_t alignment);
  void deallocate_exempt(void* block, size_t size, size_t alignment);

 private:
  [[noreturn]] void refuse();
  void* ask_host(size_t size, size_t alignment);  // gives null on failure
  void return_to_host(void* block, size_t size, size_t alignment) const;
  void* do_allocate(size_t size, size_t alignment) override;
  void do_deallocate(void* block, size_t size, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Allocator allocator_;
  std::atomic<size_t> limit_;
  std::atomic<size_t> in_use_ = 0;
  std::atomic<size_t> exempt_ = 0;
  std::atomic<uint64_t> allocations_ = 0;
  std::atomic<uint64_t> refusals_ = 0;
};

// While one lives, what was in use when it was made does not count towards the limit. It is for work that
// replaces what is there, or that must be possible in a world that is full.
class LimitExtension {
 public:
  explicit LimitExtension(Memory& memory) : memory_(memory), limit_(memory.limit()) {
    memory.set_limit(limit_ + std::min({memory.bytes_in_use(), limit_, SIZE_MAX - limit_}));
  }
  LimitExtension(const LimitExtension&) = delete;
  LimitExtension& operator=(const LimitExtension&) = delete;
  ~LimitExtension() { memory_.set_limit(limit_); }

 private:
  Memory& memory_;
  size_t limit_;
};

struct ResourceDeleter {
  std::pmr::memory_resource* memory = nullptr;

  template <typename T>
  void operator()(T* object) const {
    std::pmr::polymorphic_allocator<>(memory).delete_object(object);
  }
};

// A unique_ptr to an object that lives in a memory resource.
template <typename T>
using Owned = std::unique_ptr<T, ResourceDeleter>;

template <typename T, typename... Arguments>
Owned<T> make_owned(std::pmr::memory_resource& memory, Arguments&&... arguments) {
  std::pmr::polymorphic_allocator<> allocator(&memory);
  return Owned<T>(allocator.new_object<T>(std::forward<Arguments>(arguments)...), ResourceDeleter{&memory});
}

}  // namespace gai::runtime
