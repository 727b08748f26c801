// All that can be told of one cell. It comes from the schema and from `explain`, so it knows nothing of
// farms, and a var that an edit adds shows up by itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gai/gai.hpp>

namespace farm_game {

struct Property {
  std::string name;
  std::string value;
  std::optional<float> percent;
};

// An option of a brain, or an offer that it weighed.
struct Reason {
  std::string subject;
  std::string verdict;
  bool is_favoured = false;
};

struct Inspection {
  std::string name;
  std::vector<Property> properties;
  std::vector<gai_cell> links;  // the cells that its vars refer to

  std::vector<std::string> doing;  // from the option down to the innermost action
  std::vector<Reason> options;
  std::vector<Reason> offers;  // the nearest first
};

Inspection inspect(gai::World& world, gai_cell cell);

}  // namespace farm_game
