// Searches leave out routes that cost more than kMaxRouteCost, since they cannot add them up. A query whose
// answer is such a route throws, rather than say that there is none.
#pragma once

#include <exception>

namespace gai::runtime {

class RouteTooDear : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the route costs more than 8e9"; }
};

}  // namespace gai::runtime
