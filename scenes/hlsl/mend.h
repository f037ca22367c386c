// Respells the HLSL that glslang refuses or compiles wrongly. Every line keeps its number.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rasterizer/shader/shader.h"

namespace topleft::hlsl {

class MendedSource {
 public:
  // Throws Error past the limits on a shader's files. `source` must outlive this object.
  MendedSource(const HlslSource& source, const std::set<std::string_view>& entry_points);

  const HlslSource& original() const { return source_; }
  // What must stand before the main file.
  const std::string& prelude() const { return prelude_; }

  // glslang works out a % b of constant floats as a. A "late" % is hidden from it, and left to the lowering.
  std::size_t remainder_count() const { return remainders_.size(); }
  // The main file, and then the includes. `late` has an element for each %.
  std::vector<std::string> texts(const std::vector<bool>& late) const;
  // Throws Error if one that is not late is given float constants.
  void check_early_remainders(const std::vector<bool>& late) const;

 private:
  struct Remainder {
    std::size_t file, offset, line;
    bool has_floats;
  };

  const HlslSource& source_;
  std::string prelude_;
  std::vector<std::string> texts_;
  std::vector<Remainder> remainders_;  // in order
};

}  // namespace topleft::hlsl
