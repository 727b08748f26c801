// Parses JSON, by way of nlohmann's parser, into a tree whose values know their place in the file.
#pragma once

#include <optional>
#include <vector>

#include "compiler/data/text.h"

namespace gai::data {

struct Json {
  enum class Kind : uint8_t { Null, Bool, Number, String, Array, Object };

  Kind kind = Kind::Null;
  // A string's content, or the spelling of any other scalar. An array or an object has its opening bracket.
  Text token;
  // An array's elements, or an object's names and values in turn. A name may repeat.
  std::vector<Json> items;

  bool is(Kind other) const { return kind == other; }
  // The value of an object's member, or null.
  const Json* find(std::string_view name) const;
};

// Comments are allowed. Nothing after an error.
std::optional<Json> read_json(const File& file, size_t most_values);

}  // namespace gai::data
