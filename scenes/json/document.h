// JSON text as one flat array of values, which is quick to make and to walk.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rasterizer/frame/error.h"

namespace topleft::json {

enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

// A list's items follow it, and so do an object's keys and values, by turns.
struct Node {
  Kind kind;
  std::uint32_t size;  // characters, items or members; a boolean's value
  union {
    double number;
    const char* characters;
    std::size_t extent;  // of a list or an object, in nodes, itself included
  };

  const Node* next() const { return this + (kind >= Kind::array ? extent : 1); }
  std::string_view text() const { return {characters, size}; }
};

// An Error that already names its file and JSON path.
class LocatedError : public Error {
 public:
  using Error::Error;
};

class Document;
struct Member;
template <class Item>
class Children;

// A place in a document, or nothing. An accessor fails unless the value is of its kind.
class Value {
 public:
  Value() = default;
  Value(const Document* document, const Node* node) : document_(document), node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }
  bool is(Kind kind) const { return node_ && node_->kind == kind; }
  bool is_false() const { return is(Kind::boolean) && node_->size == 0; }

  bool boolean() const { return expect(Kind::boolean).size != 0; }
  double number() const { return expect(Kind::number).number; }
  std::string_view string() const { return expect(Kind::string).text(); }
  Children<Value> items() const;
  Children<Member> members() const;
  // A list's items, or else this value alone.
  Children<Value> one_or_many() const;

  // Such as draws[2].stages[0].filter; empty for the root.
  std::string path() const;
  [[noreturn]] void fail(const std::string& problem) const;
  // Fails with "expected WHAT, found ...".
  [[noreturn]] void expected(const std::string& what) const;
  // Calls `action`, and blames this value for any Error that has no place yet.
  template <class Action>
  decltype(auto) blame(const Action& action) const {
    try {
      return action();
    } catch (const LocatedError&) {
      throw;
    } catch (const Error& error) {
      fail(error.what());
    }
  }

  const Document* document() const { return document_; }
  const Node* node() const { return node_; }

 private:
  const Node& expect(Kind kind) const {
    if (node_->kind != kind) expected(kind);
    return *node_;
  }
  [[noreturn]] void expected(Kind kind) const;

  const Document* document_ = nullptr;
  const Node* node_ = nullptr;
};

struct Member {
  std::string_view key;
  Value value;
};

template <class Item>
class Children {
  static constexpr bool kKeyed = std::is_same_v<Item, Member>;

 public:
  struct Iterator {
    const Document* document;
    const Node* node;

    Item operator*() const {
      if constexpr (kKeyed) {
        return {node->text(), {document, node + 1}};
      } else {
        return {document, node};
      }
    }
    void operator++() { node = node[kKeyed ? 1 : 0].next(); }
    bool operator==(const Iterator&) const = default;
  };

  Children(Value parent, const Node* first, std::size_t size) : parent_(parent), first_(first), size_(size) {}
  Iterator begin() const { return {parent_.document(), first_}; }
  Iterator end() const { return {parent_.document(), parent_.node()->next()}; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Item front() const { return *begin(); }

 private:
  Value parent_;
  const Node* first_;
  std::size_t size_;
};

inline Children<Value> Value::items() const { return {*this, node_ + 1, expect(Kind::array).size}; }
inline Children<Member> Value::members() const { return {*this, node_ + 1, expect(Kind::object).size}; }
inline Children<Value> Value::one_or_many() const {
  return is(Kind::array) ? items() : Children<Value>{*this, node_, 1};
}

class Document {
 public:
  // Allows comments, trailing commas, NaN, Infinity and a byte-order mark. `name` starts each message, and
  // `expected` ends those about text that is nothing like JSON.
  Document(std::string_view text, std::string name, std::string_view expected = "JSON");
  // Values point into it.
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  Value root() const { return {this, nodes_.data()}; }
  const std::string& name() const { return name_; }
  // Whether a key or a string anywhere is one of these words, in any letter case.
  bool mentions(std::initializer_list<std::string_view> words) const;

 private:
  std::string name_;
  std::string characters_;
  std::vector<Node> nodes_;
};

}  // namespace topleft::json
