// Typed indices into the tables of a program: one kind of id cannot be used in another's table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace gai::check {

enum class ActionId : uint32_t {};
enum class ClassId : uint32_t {};
enum class EnumId : uint32_t {};
enum class FunctionId : uint32_t {};
enum class GlobalId : uint32_t {};
enum class GraphId : uint32_t {};
enum class InstanceId : uint32_t {};  // a function of the IR
enum class LocalId : uint32_t {};
enum class MemberId : uint32_t {};
enum class NamedCellId : uint32_t {};
enum class OptionId : uint32_t {};
enum class SignalId : uint32_t {};
enum class StructId : uint32_t {};

template <typename Id>
constexpr uint32_t index_of(Id id) {
  return static_cast<uint32_t>(id);
}

// References to its items stay valid as it grows.
template <typename Id, typename Item>
class Table {
 public:
  Id add(Item item) {
    items_.push_back(std::move(item));
    return static_cast<Id>(items_.size() - 1);
  }
  Item& operator[](Id id) { return items_[index_of(id)]; }
  const Item& operator[](Id id) const { return items_[index_of(id)]; }
  size_t size() const { return items_.size(); }
  void truncate(size_t size) {
    while (items_.size() > size) items_.pop_back();
  }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

  std::vector<Id> ids() const {
    std::vector<Id> all(items_.size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Id>(i);
    return all;
  }

 private:
  std::deque<Item> items_;
};

}  // namespace gai::check
