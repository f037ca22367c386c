// Frames for the comparison's tests, and a second back end that draws them a little differently.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>

#include "golden/comparison.h"
#include "tests/support/scratch.h"

namespace topleft::golden::test {

using Change = std::function<void(Frame&)>;

// From the members of a scene, without their braces.
Frame frame_of(const std::string& members);

// A pre-transformed quad between two corners, as a draw with these other members.
std::string quad(double left, double top, double right, double bottom, const std::string& members,
                 double z = 0.5);

// The CPU, after a change to each frame.
Backend altered(const Change& change);
// A change to the draws of that name.
Change in_draw(const std::string& name, const std::function<void(Draw&)>& change);
// Moves a pre-transformed draw's vertices.
void move_by(Draw& draw, float x, float y, float z = 0);

Comparison against(const Frame& frame, const Change& change);

using topleft::test::Scratch;

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace topleft::golden::test
