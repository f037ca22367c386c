// Where on a texture a pixel lies, how much of it the pixel spans, and the LODs that follow.
#pragma once

#include "golden/bounds/sampler.h"
#include "golden/bounds/tolerances.h"

namespace topleft::golden {

// A derivative in texels of the top level.
struct Step {
  double u = 0, v = 0;

  double length() const { return std::sqrt(u * u + v * v); }
};

// A multiple of the x derivative plus a multiple of the y derivative.
struct Axis {
  double x, y;
};

// What the derivatives in a quad may be. Any row may give one, and any column the other.
struct Footprint {
  Range longer = kNothing;  // the length of the longer derivative
  Range major = kNothing;   // of the ellipse's major axis
  Range area = kNothing;    // of the parallelogram
  Step dx, dy;              // of the top row and the left column
  double error = 0;         // of any derivative, in texels
  bool across_seam = false;

  Step along(Axis axis) const { return {axis.x * dx.u + axis.y * dy.u, axis.x * dx.v + axis.y * dy.v}; }
  // Beside a sliver, or where w nears 0, a derivative's error can exceed its length.
  bool has_direction() const { return error <= std::max({dx.length(), dy.length(), 1.0}); }
  // What may be taken for its long axis: the ellipse's, a derivative, or the longer diagonal over sqrt(2).
  std::array<Axis, 4> axes() const;

  Range nominal_lod() const;
  Range isotropic_lod() const;
  // From its width, which grows where its length is more than `most` times that.
  Range anisotropic_lod(int most) const;
  Range shorter_derivative_lod() const;
};

Footprint footprint_of(const Texture& texture, const Lookup& lookup);

// A direction as one face of a cube sees it: across, down, and out through the face.
Coordinates on_face(const Coordinates& direction, int face);
int nominal_face(const Coordinates& direction);

// Calls visit(face, u, v) for each face that may be read at these coordinates.
template <class Visit>
void for_each_face(const Texture& texture, const Coordinates& at, const Visit& visit) {
  if (!texture.is_cube()) return visit(0, at[0], at[1]);
  const int nominal = nominal_face(at);
  for (int face = 0; face < 6; ++face) {
    const Coordinates seen = on_face(at, face);
    if (face != nominal && !(seen[2].hi >= std::max(abs(seen[0]).lo, abs(seen[1]).lo))) continue;
    const auto project = [&](int c) {
      return saturate(widen(seen[c] / seen[2] * 0.5 + 0.5, 4 * tolerance::kFloat));
    };
    visit(face, project(0), project(1));
  }
}

}  // namespace topleft::golden
