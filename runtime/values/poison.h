// AddressSanitizer sees a pool or an arena as one large block. These calls tell it which bytes in there are
// not handed out, so that it reports a use after free or an overrun as it would on the heap. In other builds
// they do nothing.
#pragma once

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#define GAI_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GAI_ADDRESS_SANITIZER
#endif
#endif

#ifdef GAI_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace gai::runtime {

#ifdef GAI_ADDRESS_SANITIZER
inline constexpr bool kPoisonsMemory = true;
inline void poison(const void* bytes, size_t size) { __asan_poison_memory_region(bytes, size); }
inline void unpoison(const void* bytes, size_t size) { __asan_unpoison_memory_region(bytes, size); }
#else
inline constexpr bool kPoisonsMemory = false;
inline void poison(const void* /*bytes*/, size_t /*size*/) {}
inline void unpoison(const void* /*bytes*/, size_t /*size*/) {}
#endif

}  // namespace gai::runtime
