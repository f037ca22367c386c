// Turns JSON values into numbers, colours, matrices and states, at one moment in time.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "rasterizer/frame/names.h"
#include "scenes/assets/texture_file.h"
#include "scenes/camera.h"
#include "scenes/format/fields.h"
#include "scenes/json/object.h"

namespace topleft::format {

using json::Kind;
using json::Member;
using json::Object;
using json::Value;

inline float aspect_of(Extent size) {
  return static_cast<float>(size.width) / static_cast<float>(size.height);
}
// "#rrggbb" or "#rrggbbaa".
std::optional<Color> parse_hex_color(std::string_view text);
std::int64_t read_integer(Value value, std::int64_t least, std::int64_t most);
// From 1 to `most`; `fallback` if absent.
inline int read_count(Value value, int fallback, int most) {
  return value ? static_cast<int>(read_integer(value, 1, most)) : fallback;
}
// The index in `names` of a string, or of what it is another name for.
std::size_t read_choice(Value value, Names names);
std::size_t read_choice(Value value, std::string_view written, Names names);  // for part of the string
std::size_t read_choice(Value value, std::initializer_list<std::string_view> names);
// The one of `keys` that the object has, as its index, or the number of keys. Fails if it has several.
struct Alternative {
  std::size_t index;
  Value value;
};
Alternative one_of(Object& object, std::span<const char* const> keys);

class Reader {
 public:
  // Without a time, no value may move. `aspect` is the default of a perspective transform.
  explicit Reader(std::optional<double> time = {}, float aspect = 1) : time_(time), aspect_(aspect) {}

  // Leaves `result` as it is if the value is absent.
  template <class T>
  void read(Value value, T& result) {
    if (value) parse(value, result);
  }
  template <class T>
  T get(Value value, T fallback = {}) {
    read(value, fallback);
    return fallback;
  }
  template <class State>
  void read_fields(Object& object, State& state) {
    fields(Tag<State>{}, [&](const char* key, auto member) { read(object[key], state.*member); });
  }
  void read_sampler(Object& object, Sampler& sampler);
  void read_pose(Object& object, Camera& camera);
  void read_lens(Object& object, Camera& camera);

  float real(Value value) {
    return static_cast<float>(value.is(Kind::number) ? value.number() : unusual_number(value));
  }
  // Reads a list of `least` to result.size() numbers, and returns how many it had.
  std::size_t reals(Value value, std::span<float> result, std::size_t least);
  // `named` gives the matrices that strings stand for.
  Matrix matrix(Value value, const std::function<Matrix(Value)>& named = {});

  // Whether anything read so far depends on the time.
  bool moved() const { return moved_; }

 private:
  // values.cpp
  double unusual_number(Value value);
  double time_for(Value value);
  double moving_number(Value value);
  Matrix transform(Value value, const std::function<Matrix(Value)>& named);
  Matrix ortho(Value value);
  void parse(Value value, bool& result) { result = value.boolean(); }
  void parse(Value value, float& result) { result = real(value); }
  void parse(Value value, std::string& result) { result = value.string(); }
  void parse(Value value, std::array<float, 4>& result) { reals(value, result, 4); }
  void parse(Value value, Matrix& result) { result = matrix(value); }
  void parse(Value value, Vec2& result);
  void parse(Value value, Vec3& result);
  void parse(Value value, Color& result);
  void parse(Value value, Rect& result);
  void parse(Value value, Extent& result);

  // states.cpp: those with short forms
  void parse(Value value, Viewport& result);
  void parse(Value value, DepthState& result);
  void parse(Value value, StencilState& result);
  void parse(Value value, BlendState& result);
  void parse(Value value, Light& result);
  void parse(Value value, Material& result);
  void parse(Value value, StageArg& result);
  void parse(Value value, StageFunction& result);

  template <class T>
  void parse(Value value, std::optional<T>& result) {
    result.reset();
    if (!value.is_false()) parse(value, result.emplace());
  }
  template <class T>
  void parse(Value value, T& result) {
    if constexpr (std::is_enum_v<T>) {
      result = static_cast<T>(read_choice(value, names_of(result)));
    } else if constexpr (std::is_integral_v<T>) {
      result =
          static_cast<T>(read_integer(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    } else {
      Object object(value);
      read_fields(object, result);
      object.finish();
    }
  }

  std::optional<double> time_;
  float aspect_;
  bool moved_ = false;
};

}  // namespace topleft::format
