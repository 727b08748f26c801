// Builds a picture in Graphviz's language. Nodes are named by keys, and come out in the order they were
// added.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace gai::tools::graphviz {

enum class Shape : uint8_t { Stored, Derived, Result, Fact, Graph, Action, Offer, Step, Goal, Choice };
enum class Stroke : uint8_t { Plain, Dashed, Faint, Bold };

class Dot {
 public:
  // The nodes of one `group` are framed together under that title; "" is no group. A repeated key is ignored.
  // The first line of `label` is the node's name, and the rest is smaller.
  void node(const std::string& key, const std::string& group, Shape shape,
            const std::vector<std::string>& label);
  void edge(const std::string& from, const std::string& to, Stroke stroke = Stroke::Plain,
            const std::string& label = {});
  bool has(const std::string& key) const { return keys_.contains(key); }
  bool is_empty() const { return keys_.empty(); }

  std::string text() const;

 private:
  std::set<std::string> keys_;
  std::vector<std::string> group_order_;
  std::map<std::string, std::string> groups_;
  std::set<std::string> known_edges_;
  std::string edges_;
};

}  // namespace gai::tools::graphviz
