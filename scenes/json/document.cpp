#include "scenes/json/document.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>

#include "rasterizer/frame/float_mode.h"
#include "rasterizer/frame/limits.h"
#include "scenes/json/output.h"
#include "scenes/json/spelling.h"

namespace topleft::json {
namespace {

// Receives RapidJSON's events.
class NodeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, NodeBuilder> {
 public:
  explicit NodeBuilder(std::vector<Node>& nodes) : nodes_(nodes) {}

  bool Null() { return add(Kind::null, 0); }
  bool Bool(bool value) { return add(Kind::boolean, value); }
  // RapidJSON's own conversion does not round correctly.
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    add(Kind::number, 0);
    // Most numbers of a large mesh are indices, which this reads several times as fast.
    if (std::uint32_t whole = 0; size < 10 && std::from_chars(text, text + size, whole).ptr == text + size) {
      nodes_.back().number = whole;
      return true;
    }
    if (std::from_chars(text, text + size, nodes_.back().number).ec == std::errc{}) return true;
    problem = "the number is out of range";
    return false;
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    add(Kind::string, size);
    nodes_.back().characters = text;
    return true;
  }
  bool StartObject() { return open(Kind::object); }
  bool EndObject(unsigned size) { return close(size); }
  bool StartArray() { return open(Kind::array); }
  bool EndArray(unsigned size) { return close(size); }

  std::string problem;

 private:
  bool add(Kind kind, std::uint32_t size) {
    nodes_.push_back({kind, size, {}});
    return true;
  }
  bool open(Kind kind) {
    if (depth_ == limits::kJsonDepth) {
      problem = concat("lists and objects nest deeper than the limit of ", limits::kJsonDepth);
      return false;
    }
    open_[depth_++] = nodes_.size();
    return add(kind, 0);
  }
  bool close(std::uint32_t size) {
    const std::size_t start = open_[--depth_];
    nodes_[start].size = size;
    nodes_[start].extent = nodes_.size() - start;
    return true;
  }

  std::vector<Node>& nodes_;
  std::size_t open_[limits::kJsonDepth] = {};
  int depth_ = 0;
};

// Each value but the first follows one of these characters.
std::size_t most_values(std::string_view text) {
  constexpr std::size_t kBlock = 128;  // a fixed length and a narrow sum let the compiler use vectors
  std::size_t count = 1 + text.size() % kBlock;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    std::uint8_t sum = 0;
    for (std::size_t i = 0; i < kBlock; ++i) {
      sum += (text[i] == ',') + (text[i] == ':') + (text[i] == '[') + (text[i] == '{');
    }
    count += sum;
  }
  return count;
}

std::string line_and_column(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return concat("line ", std::count(before.begin(), before.end(), '\n') + 1, ", column ",
                before.size() - (before.rfind('\n') + 1) + 1);
}

std::string syntax_problem(rapidjson::ParseErrorCode code) {
  if (code == rapidjson::kParseErrorStringInvalidEncoding) return "the text is not UTF-8";
  if (code == rapidjson::kParseErrorStringEscapeInvalid) {
    return R"(a string has a line break, a tab or a lone backslash (write \n, \t or \\))";
  }
  std::string problem = rapidjson::GetParseError_En(code);
  problem.front() = lower_case(problem.front());
  if (problem.back() == '.') problem.pop_back();
  return problem;
}

bool is_plain_key(std::string_view key) {
  return !key.empty() && std::all_of(key.begin(), key.end(), [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || (lower_case(c) >= 'a' && lower_case(c) <= 'z');
  });
}

std::string describe(const Node& node) {
  switch (node.kind) {
    case Kind::null: return "null";
    case Kind::boolean: return Output(node.size != 0).text();
    case Kind::number: return Output(node.number).text();
    case Kind::string: return quoted(node.text());
    case Kind::array: return concat("a list of ", node.size);
    default: return "an object";
  }
}

}  // namespace

Document::Document(std::string_view text, std::string name, std::string_view expected)
    : name_(std::move(name)) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    topleft::fail(name_, ": not UTF-8 text (UTF-16, or a binary file); expected ", expected);
  const std::size_t values = most_values(text);
  if (values > limits::kJsonValues)
    topleft::fail(name_, ": more values than the limit of ", limits::kJsonValues);
  nodes_.reserve(values);

  // Strings are unescaped where they lie. The padding covers a UTF-8 sequence that the end cuts short.
  characters_.reserve(text.size() + 4);
  characters_.append(text).append(4, '\0');
  // Only a line feed ends a comment.
  if (text.find('\n') == std::string_view::npos)
    std::replace(characters_.begin(), characters_.end(), '\r', '\n');
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag |
                              rapidjson::kParseNanAndInfFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::InsituStringStream stream(characters_.data());
  const StandardFloatMode mode;  // from_chars multiplies
  NodeBuilder builder(nodes_);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, builder);
  if (!result.IsError()) return;
  std::string problem = builder.problem.empty() ? syntax_problem(result.Code()) : builder.problem;
  if (nodes_.empty()) {
    problem += concat("; expected ", expected);
  } else if (builder.problem.empty() && result.Offset() >= text.size()) {
    problem = "the file ends before its JSON does";
  }
  topleft::fail(name_, ": ", line_and_column(text, result.Offset()), ": ", problem);
}

bool Document::mentions(std::initializer_list<std::string_view> words) const {
  return std::any_of(nodes_.begin(), nodes_.end(), [&](const Node& node) {
    return node.kind == Kind::string && std::any_of(words.begin(), words.end(), [&](std::string_view word) {
             return word.size() == node.size && same_name(word, node.text());
           });
  });
}

std::string Value::path() const {
  std::string path;
  for (const Node* parent = document_->root().node(); parent != node_;) {
    const int keys = parent->kind == Kind::object ? 1 : 0;
    const Node* child = parent + 1 + keys;
    std::size_t index = 0;
    for (; child->next() <= node_; child = child->next() + keys) ++index;
    if (keys == 0) {
      path += concat('[', index, ']');
    } else if (const std::string_view key = child[-1].text(); is_plain_key(key)) {
      path.append(path.empty() ? "" : ".").append(key);
    } else {
      path += concat('[', quoted(key), ']');
    }
    parent = child;
  }
  return path;
}

void Value::fail(const std::string& problem) const {
  const std::string place = path();
  throw LocatedError(document_->name() + ": " + place + (place.empty() ? "" : ": ") + problem);
}

void Value::expected(const std::string& what) const {
  fail("expected " + what + ", found " + describe(*node_));
}

void Value::expected(Kind kind) const {
  static constexpr const char* kKinds[] = {"null",     "true or false", "a number",
                                           "a string", "a list",        "an object"};
  expected(kKinds[static_cast<int>(kind)]);
}

}  // namespace topleft::json
