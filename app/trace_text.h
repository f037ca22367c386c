// A pixel's history, for people and for programs.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "rasterizer/inspect/trace.h"

namespace topleft::app {

// A line for each primitive, and then the details of each, or of `only`.
std::string trace_text(const Frame& frame, const PixelTrace& trace,
                       const std::optional<PrimitiveId>& only = {});
std::string trace_json(const Frame& frame, const PixelTrace& trace,
                       const std::optional<PrimitiveId>& only = {});

// The enumerator's name.
std::string_view fate_name(Fate fate);
// Why the primitive came no further, in a few words.
std::string fate_reason(const Frame& frame, const PrimitiveTrace& primitive);
// The final pixel from 0 to 255, as `render --raw` writes it.
std::array<int, 4> final_bytes(const PixelTrace& trace);
// Each tap's share of a point or bilinear read.
std::vector<float> tap_weights(const TextureLayerTrace& layer);
// The planes that a vertex lies beyond.
std::vector<std::string_view> outside_planes(const VertexTrace& vertex);

// From the 256ths of a pixel in a SnappedVertex.
inline double in_pixels(std::int32_t subpixels) { return subpixels / 256.0; }

inline const Draw& draw_of(const Frame& frame, const PrimitiveId& id) {
  return frame.passes[id.pass].draws[id.draw];
}

}  // namespace topleft::app
