#include "compiler/data/json.h"

#include <algorithm>
#include <iterator>

#include <nlohmann/json.hpp>

#include "compiler/data/limits.h"

namespace gai::data {
namespace {

// The parser tells no positions but those of errors, so it reads through an iterator that shares its own.
struct SharedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  SharedCursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const SharedCursor& other) const { return *at == *other.at; }
};

// Its public methods are the parser's SAX interface.
class JsonBuilder {
 public:
  JsonBuilder(const File& file, size_t most_values)
      : file_(file), most_values_(most_values), cursor_(file.text.data()), open_(1) {}

  std::optional<Json> run() {
    const char* end = file_.text.data() + file_.text.size();
    if (!nlohmann::json::sax_parse(SharedCursor{&cursor_}, SharedCursor{&end}, this,
                                   nlohmann::json::input_format_t::json, /*strict=*/true,
                                   /*ignore_comments=*/true))
      return std::nullopt;
    return std::move(open_.front().items.front());
  }

  bool null() { return add(Json::Kind::Null, last(4)); }
  bool boolean(bool value) { return add(Json::Kind::Bool, last(value ? 4 : 5)); }
  bool number_integer(int64_t /*value*/) { return add_number(); }
  bool number_unsigned(uint64_t /*value*/) { return add_number(); }
  bool number_float(double /*value*/, const std::string& /*spelling*/) { return add_number(); }
  bool string(std::string& value) { return add(Json::Kind::String, last_string(value)); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(std::string& name) {
    open_.back().items.push_back({Json::Kind::String, last_string(name), {}});
    return true;
  }
  bool start_object(size_t /*size*/) { return open(Json::Kind::Object); }
  bool start_array(size_t /*size*/) { return open(Json::Kind::Array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(size_t position, const std::string& /*token*/, const nlohmann::json::exception& error) {
    // Its message is "[id] parse error at ...: while parsing ... - the cause; last read: '...'".
    std::string_view cause = error.what();
    const size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
    size_t at = std::min(std::max<size_t>(position, 1) - 1, file_.text.size());
    while (at > 0 && at < file_.text.size() && (file_.text[at] & 0xC0) == 0x80) --at;
    const bool closes = file_.text.substr(at).find_first_of("]}") == 0;
    file_.report(diag::BadJson, file_.span(at, at), cause)
        .hint(closes && trimmed(file_.text.substr(0, at)).ends_with(',') ? "leave out the last comma" : "");
    return false;
  }

 private:
  std::string_view read_so_far() const { return {file_.text.data(), cursor_}; }
  Text text_at(std::string_view spelling) const { return {std::string(spelling), file_.span_of(spelling)}; }
  Text last(size_t size) const { return text_at({cursor_ - size, cursor_}); }

  // Each quote inside a string follows a backslash, and the opening one does not.
  Text last_string(std::string& content) const {
    const std::string_view text = read_so_far();
    size_t quote = text.rfind('"', text.size() - 2);
    while (quote > 0 && text[quote - 1] == '\\') quote = text.rfind('"', quote - 1);
    return {std::move(content), file_.span(quote + 1, text.size() - 1)};
  }

  // The parser has read one character past a number, unless the file ends there.
  bool add_number() {
    std::string_view text = read_so_far();
    text = text.substr(0, text.find_last_of("0123456789") + 1);
    return add(Json::Kind::Number, text_at(text.substr(text.find_last_not_of("0123456789+-.eE") + 1)));
  }

  bool count(Span span) {
    if (++values_ <= most_values_) return true;
    file_.report(diag::TooMuchData, span, "this file", most_values_, "values");
    return false;
  }

  bool add(Json::Kind kind, Text token) {
    return count(open_.back().items.emplace_back(Json{kind, std::move(token), {}}).token.span);
  }

  bool open(Json::Kind kind) {
    const Span bracket = open_.emplace_back(Json{kind, last(1), {}}).token.span;
    if (open_.size() - 1 <= kMaxJsonDepth) return count(bracket);
    file_.report(diag::TooMuchData, bracket, "JSON", kMaxJsonDepth, "nested brackets");
    return false;
  }

  bool close() {
    Json closed = std::move(open_.back());
    open_.pop_back();
    open_.back().items.push_back(std::move(closed));
    return true;
  }

  const File& file_;
  size_t most_values_;
  const char* cursor_;
  std::vector<Json> open_;  // The first only receives the root.
  size_t values_ = 0;
};

}  // namespace

const Json* Json::find(std::string_view name) const {
  for (size_t i = 0; is(Kind::Object) && i < items.size(); i += 2) {
    if (items[i].token.text == name) return &items[i + 1];
  }
  return nullptr;
}

std::optional<Json> read_json(const File& file, size_t most_values) {
  return JsonBuilder(file, most_values).run();
}

}  // namespace gai::data
