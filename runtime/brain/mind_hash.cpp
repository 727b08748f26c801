// The brains' part of a world's hash.
#include "runtime/brain/brains.h"
#include "runtime/brain/mind_fields.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// A visitor for MindFields.
class MindHasher {
 public:
  MindHasher(Hasher& hasher, const State& state) : hasher_(hasher), state_(state) {}

  void flag(bool value) { word(value ? 1 : 0); }
  void word(uint64_t value) { hasher_.add(value); }
  void real(float value) { hasher_.add_float(value); }
  void score(float value) { real(value); }
  void past(int64_t time) { word(time); }
  void deadline(int64_t time) { word(time); }
  template <typename Values, typename Enum>
  void one_of(const Values& /*values*/, Enum value) {
    word(static_cast<uint64_t>(value));
  }
  void index(uint32_t value, size_t /*bound*/) { word(value); }
  void index(MaybeIndex value, size_t /*bound*/) { word(value ? *value : UINT32_MAX); }
  void cell(abi::Ref value, const uint32_t* /*cell_type*/) { word(state_.identify(value).serial); }
  void pool(uint32_t value) {
    if ((value & ClaimKey::kOffer) != 0) return word(value);
    hasher_.add_text(state_.text_of(value));
  }
  void record(const abi::Type& type, const Records& records, uint32_t place) {
    hasher_.add_value(type, records.at(place), state_);
  }
  template <typename Vector, typename Visit>
  void list(const Vector& items, const Visit& visit) {
    word(items.size());
    for (auto& item : items) visit(item);
  }
  static bool rare(bool is_there) { return is_there; }
  static void require(bool /*holds*/, const char* /*what*/) {}
  static bool has_version(uint32_t /*version*/) { return true; }

 private:
  Hasher& hasher_;
  const State& state_;
};

}  // namespace

void Brains::add_to(Hasher& hasher) const {
  MindHasher visitor(hasher, state_);
  for_each(
      [&](Mind& mind, const abi::Brain& brain, abi::Ref /*cell*/) { visit_fields(visitor, mind, brain); });
  searches_.add_to(hasher);
}

}  // namespace gai::runtime
