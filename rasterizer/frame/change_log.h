// Remembers where a mesh or a texture was updated, in bounded memory.
#pragma once

#include <cstdint>
#include <vector>

#include "rasterizer/frame/image.h"

namespace topleft {

class ChangeLog {
 public:
  void record(Rect changed);
  // The number of changes so far.
  std::uint64_t revision() const { return entries_.empty() ? 0 : entries_.back().revision; }
  // Covers the later changes: tightly for a recent revision, loosely for an old one. The areas never add up
  // to more than that of one rectangle around them all.
  std::vector<Rect> changed_since(std::uint64_t revision) const;

 private:
  struct Entry {
    std::uint64_t revision;
    Rect changed;
  };
  std::vector<Entry> entries_;  // the first also covers all that came before it
};

}  // namespace topleft
