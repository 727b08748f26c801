#include "runtime/values/memory.h"

#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace gai::runtime {
namespace {

// Large blocks ask for huge pages, because TLB misses are much of the cost of reaching a row in a large
// table. Small blocks do not, as the first touch of a huge page can take milliseconds, which would show in a
// reload.
void* allocate_by_default(size_t size, size_t alignment) {
  void* block = ::operator new(size, std::align_val_t{alignment}, std::nothrow);
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  void* first = block;
  if (block != nullptr && size >= 16 * kHugePage && std::align(kHugePage, kHugePage, first, size) != nullptr)
    madvise(first, size - (size % kHugePage), MADV_HUGEPAGE);
#endif
  return block;
}

}  // namespace

void Memory::refuse() {
  refusals_.fetch_add(1, std::memory_order_relaxed);
  throw std::bad_alloc();
}

void* Memory::ask_host(size_t size, size_t alignment) {
  void* block = allocator_.allocate != nullptr ? allocator_.allocate(allocator_.user, size, alignment)
                                               : allocate_by_default(size, alignment);
  if (block != nullptr) allocations_.fetch_add(1, std::memory_order_relaxed);
  return block;
}

void Memory::return_to_host(void* block, size_t size, size_t alignment) const {
  if (allocator_.allocate == nullptr) {
    ::operator delete(block, std::align_val_t{alignment});
  } else if (allocator_.deallocate != nullptr) {
    allocator_.deallocate(allocator_.user, block, size, alignment);
  }
}

void* Memory::do_allocate(size_t size, size_t alignment) {
  const size_t most = limit();
  if (size > most) refuse();
  const bool fits = in_use_.fetch_add(size, std::memory_order_relaxed) <= most - size;
  void* block = fits ? ask_host(size, alignment) : nullptr;
  if (block == nullptr) {
    in_use_.fetch_sub(size, std::memory_order_relaxed);
    refuse();
  }
  return block;
}

void Memory::do_deallocate(void* block, size_t size, size_t alignment) {
  in_use_.fetch_sub(size, std::memory_order_relaxed);
  return_to_host(block, size, alignment);
}

void* Memory::allocate_exempt(size_t size, size_t alignment) {
  void* block = ask_host(size, alignment);
  if (block == nullptr) refuse();
  exempt_.fetch_add(size, std::memory_order_relaxed);
  return block;
}

void Memory::deallocate_exempt(void* block, size_t size, size_t alignment) {
  exempt_.fetch_sub(size, std::memory_order_relaxed);
  return_to_host(block, size, alignment);
}

}  // namespace gai::runtime
