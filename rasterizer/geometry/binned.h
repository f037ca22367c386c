// What the geometry stages leave in the arena for the tiles.
#pragma once

#include <cstdint>

#include "rasterizer/schedule/prepared_draw.h"

namespace topleft {

// The clip planes that a vertex lies outside of.
enum Outcode : std::uint8_t {
  kOutsideNear = 1,
  kOutsideFar = 2,
  kOutsideMinX = 4,
  kOutsideMaxX = 8,
  kOutsideMinY = 16,
  kOutsideMaxY = 32,
  kNotDrawable = 64,  // NaN, infinite, or at the eye itself
};

struct ScreenVertex {
  std::int32_t x_and_outcode;  // x, as 16.8, above eight bits of Outcode
  std::int32_t y;
  float z, rhw;

  std::int32_t x() const { return x_and_outcode >> 8; }
  unsigned outcode() const { return x_and_outcode & 0xFF; }
};

// Where a varying's values lie: in the arena, or in the mesh itself if the vertex stage would only copy them.
// Four floats can be read for each vertex.
struct VaryingSource {
  const float* values;
  std::uint32_t stride;  // floats

  const float* at(std::uint32_t vertex) const { return values + vertex * stride; }
};

// A primitive that the clipper, or the expansion of a point or line, has made out of a source primitive.
// Varyings are never clipped: its corners say where on the source they lie.
struct Derivation {
  std::uint16_t source[3];
  std::uint8_t source_edges;  // bit k: its edge from corner k to the next is part of an edge of the source
  bool is_line;  // from corner 0 to 1; corner 2 lies across from 0, and only completes the planes
  float weight1[3], weight2[3];           // at each corner, the weights of source[1] and source[2]
  float depth_bias;                       // of a line: that of the triangle whose edge it is
  std::int16_t left, top, right, bottom;  // of a line: its pixels, inclusive
};

// Consecutive primitives of one draw, with their vertices.
struct Segment {
  const PreparedDraw* draw;
  const ScreenVertex* vertices;
  const VaryingSource* varyings;
  const Derivation* derivations;
  std::uint32_t first_instance, vertices_per_instance;
  std::uint32_t primitive_count;
  bool depth_biased;
  VaryingSource colors;  // for prefetching: the diffuse varying, if every vertex has one
};

struct Primitive {
  std::uint16_t corner[3];  // in its segment's vertices
  std::uint16_t segment;    // in its job
  std::uint32_t id;
  // One more than the index of its Derivation, or 0; below that, a bit that is set if it is back-facing.
  std::uint32_t derivation_and_facing;

  bool back_facing() const { return (derivation_and_facing & 1) != 0; }
  std::uint32_t derivation() const { return derivation_and_facing >> 1; }
};

// Inclusive, in tiles. A target is at most 256 tiles a side.
struct TileBox {
  std::uint8_t left = 255, top = 255, right = 0, bottom = 0;

  bool holds(int x, int y) const { return (x >= left) & (x <= right) & (y >= top) & (y <= bottom); }
};

struct PrimitiveRun {
  std::uint16_t begin, end;
};

// The primitives of one job, sorted into bins and otherwise in draw order.
struct Bins {
  const Segment* segments = nullptr;
  const Primitive* primitives = nullptr;
  const PrimitiveRun* entries = nullptr;  // bin after bin
  const std::uint16_t* starts = nullptr;  // where each bin's entries start, and where the last bin's end
  TileBox box;
  // A bin is 2^shift tiles a side: more than one only where large primitives would need too many entries.
  int shift = 0;
  int segment_count = 0;

  int columns() const { return (box.right >> shift) - (box.left >> shift) + 1; }
  int bin_of(int tile_x, int tile_y) const {
    return ((tile_y >> shift) - (box.top >> shift)) * columns() + (tile_x >> shift) - (box.left >> shift);
  }
};

}  // namespace topleft
