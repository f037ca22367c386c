// Gives each pixel in which two renderings of a target differ its cause.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "golden/bounds/history.h"
#include "golden/explanation.h"

namespace topleft::golden {

// The frame's draws sample textures only: see with_targets_from(). It must outlive this object.
class Explainer {
 public:
  Explainer(const Frame& frame, int threads, Scrutiny scrutiny)
      : frame_(frame), threads_(threads), scrutiny_(scrutiny) {}

  // `images` hold the target as it stands after the pass.
  Explanation explain(std::size_t pass, int target, const Image& ours, const Image& theirs);
  // Whether an occlusion query may give both of these counts.
  bool allows_samples(int query, std::uint64_t ours, std::uint64_t theirs);

 private:
  Range samples_passed(int query, std::uint32_t trials);
  template <class Wanted, class Visit>
  void for_each_pixel(const History& history, const Wanted& wanted, const Visit& visit);

  const Frame& frame_;
  int threads_;
  Scrutiny scrutiny_;
  std::map<std::size_t, PassGeometry> geometry_;  // by pass, once needed
};

}  // namespace topleft::golden
