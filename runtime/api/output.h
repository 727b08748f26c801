// Converts a world's events, prints and faults to the structs that the C API returns. The arrays keep their
// capacity between steps, so a world in a steady state allocates nothing here.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gai/brains.h"
#include "gai/output.h"
#include "runtime/api/catalogue.h"
#include "runtime/world/world.h"

namespace gai::api {

class Output {
 public:
  explicit Output(std::pmr::memory_resource& memory);

  void clear();
  // Converts the world's events and prints, and the given faults. `total` also counts the faults that were
  // not kept.
  void gather(const runtime::World& world, const Catalogue& catalogue,
              std::span<const runtime::FaultReport> faults, size_t total);

  const gai_fault& set_failure(const runtime::World& world, const Catalogue& catalogue, abi::Fault fault,
                               abi::Ref cell);
  void clear_failure() { failure_.reset(); }

  gai_events events() const { return {events_.data(), events_.size()}; }
  gai_action_events action_events() const { return {action_events_.data(), action_events_.size()}; }
  gai_prints prints() const { return {prints_.data(), prints_.size()}; }
  gai_faults faults() const { return {faults_.data(), faults_.size(), fault_total_}; }
  const gai_fault* failure() const { return failure_ ? &*failure_ : nullptr; }

 private:
  std::pmr::vector<gai_event> events_;
  std::pmr::vector<gai_action_event> action_events_;
  std::pmr::vector<gai_print> prints_;
  std::pmr::vector<gai_fault> faults_;
  std::pmr::string cell_names_;  // of `faults_`, each with its NUL
  size_t fault_total_ = 0;
  std::optional<gai_fault> failure_;
  std::pmr::vector<gai_note> notes_;
  std::pmr::string failure_texts_;  // its cell's name, then its notes
};

inline gai_print to_public(const runtime::Print& print) {
  return {print.text.data(), {print.cell}, print.iteration};
}

}  // namespace gai::api
