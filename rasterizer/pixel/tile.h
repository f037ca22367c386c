// One thread's state while it draws a tile.
#pragma once

#include <memory>
#include <vector>

#include "rasterizer/frame/matrix.h"
#include "rasterizer/schedule/pass_context.h"
#include "rasterizer/simd/color.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {

class ShaderRunner;

// The tile's primitives, from the bins of all jobs and in draw order, that wait to be set up.
struct Queue {
  static constexpr int kCapacity = 1024;
  static constexpr int kSlack = 64;  // for looking ahead

  struct Entry {
    const Primitive* primitive;
    const Segment* segments;  // of its job

    const Segment& segment() const { return segments[primitive->segment]; }
  };

  int count = 0;
  Entry entry[kCapacity + kSlack];
};

// What shading needs of a primitive besides its planes.
struct Setup {
  const Segment* segment;
  std::uint32_t id;
  std::uint16_t source[3];  // the vertices that hold its varyings
  bool back_facing;
};

// The primitives that have been set up for this tile, by setup number.
//
// A plane's value at a point is (at_origin + per_y * dy) + per_x * dx, where (dx, dy) leads from corner 0 to
// the point. That depends on the position alone, and never on how a kernel steps there. The planes are depth,
// q = 1/w, and q times the weights of source[1] and source[2].
struct Setups {
  static constexpr int kCapacity = 1024;

  int count = 0;
  Setup setup[kCapacity];
  // dx and dy at the centre of the tile's first pixel; z and q at corner 0.
  alignas(64) float origin[kCapacity][4];
  float zq_slopes[kCapacity][4];      // z per x, z per y, q per x, q per y
  float weight_origin[kCapacity][4];  // the two weights at corner 0
  float weight_slopes[kCapacity][4];  // the first per x and per y, then the second
};

// An edge function changes by less than this across a tile, so a value beyond it may be cut off there.
inline constexpr std::int32_t kFarFromEdge = 1 << 30;

// A vector of primitives on their way through set-up to coverage.
struct Incoming {
  int count = 0;
  bool any_derived = false, any_biased = false;
  unsigned draw_starts = 0;  // a bit for each lane whose draw may differ from that of the lane before
  const ScreenVertex* corner[3][kLanes];
  const Derivation* derivation[kLanes];

  // Edge k covers the centre of the tile's pixel (x, y) where value + per_x * x + per_y * y is not negative.
  // That is the exact edge function over 256, rounded down; `remainder` is what the rounding left.
  alignas(64) std::int32_t value[3][kLanes];
  std::int32_t per_x[3][kLanes], per_y[3][kLanes], remainder[3][kLanes];
  std::int32_t left[kLanes], top[kLanes], right[kLanes], bottom[kLanes];  // within the tile, inclusive
};

// A block or a quad in the tile: the index of its first pixel, then its x and y, a byte each.
using Place = std::uint32_t;
constexpr Place place_of(int index, int x, int y) { return index | x << 16 | y << 24; }
constexpr int index_of(Place place) { return place & 0xFFFF; }

// The part of one block that one primitive covers and, as far as is known, shows in.
struct Fragment {
  static constexpr std::uint16_t kOpaque = 0x8000;

  Place place;
  std::uint16_t setup;   // with kOpaque if it hides what came before
  std::uint16_t pixels;  // a bit for each that has any sample
};

// The fragments that wait to be shaded, in draw order.
struct Fragments {
  static constexpr int kCapacity = 8192;

  int count = 0;
  bool any_opaque = false;
  // The draw of the last fragment, if its depth and stencil tests are still to come.
  const PreparedDraw* untested = nullptr;
  Fragment fragment[kCapacity];
  std::uint16_t sample_pixels[kCapacity][limits::kSamples];  // with several samples: `pixels` for each
};

// Quads of one segment that are shaded together, in draw order. They may come from many triangles.
struct Batch {
  static constexpr int kCapacity = kBatchLanes / 4;
  static constexpr int kSlack = 8;  // a block is added whole before the count is looked at

  const Segment* segment = nullptr;
  int quads = 0;  // whole vectors by the time that it is shaded; spare quads have no coverage
  std::int32_t place[kCapacity + kSlack];
  std::int32_t setup[kCapacity + kSlack];
  std::int32_t coverage[kCapacity + kSlack];  // bit 4 * sample + pixel

  int traced_lane = -1;

  int lanes() const { return 4 * quads; }
  const PreparedDraw& draw() const { return *segment->draw; }
};

struct Tile {
  const PassContext* pass = nullptr;
  int x = 0, y = 0;  // of its first pixel

  // One plane for each sample; colour has its words side by side.
  Plane* color[limits::kColorTargets] = {};
  Plane* depth = nullptr;
  Plane* stencil = nullptr;
  std::vector<Plane> planes;

  Queue queue;
  Incoming incoming;
  Setups setups;
  Fragments fragments;
  Batch batch;

  std::span<QueryResult> queries;
  ShaderRunner* shaders = nullptr;
};

// The stages, in the order that a primitive passes them.

// Fills the planes, with what earlier rounds and passes left or with the clear values.
void begin_tile(Tile& tile, int index, bool will_change);
// Works out edges and planes for `incoming`. Returns a bit for each that may touch the tile.
unsigned set_up(Tile& tile);
// Appends the fragments of the incoming primitives in `lanes`. Makes the depth and stencil tests, if they are
// early.
void cover(Tile& tile, unsigned lanes);
// Shades and merges all fragments that are still visible, and empties the list.
void flush_fragments(Tile& tile);
// The pixel stage, late tests and the output merger for `batch`.
void shade_batch(Tile& tile);
// Saves the planes for later rounds and passes, and delivers finished pixels.
void end_tile(Tile& tile, int index, bool changed, bool last_round);

// All of the above for one tile.
void draw_tile(Tile& tile, const Round& round, int index);

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
