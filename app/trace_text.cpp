#include "app/trace_text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iomanip>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/names.h"
#include "scenes/json/spelling.h"

namespace topleft::app {
namespace {

std::string text_of(Vec4 v, int components = 4, bool integer = false) {
  const float parts[] = {v.x, v.y, v.z, v.w};
  std::string text;
  for (int c = 0; c < components; ++c) {
    text += c == 0 ? "" : ", ";
    text += integer ? concat(std::bit_cast<std::int32_t>(parts[c]))
                    : concat(std::setprecision(5), parts[c] == 0 ? 0 : parts[c]);
  }
  return components > 1 ? '(' + text + ')' : text;
}
std::string text_of(Vec2 v) { return text_of({v.x, v.y}, 2); }
std::string text_of(Color c) { return text_of(Vec4{c.r, c.g, c.b, c.a}); }

std::string place_of(const Frame& frame, const PrimitiveId& id) {
  const Draw& draw = draw_of(frame, id);
  return concat(frame.passes.size() > 1 ? concat("pass ", id.pass, ", ") : "", "draw ", id.draw,
                draw.name.empty() ? "" : ' ' + json::quoted(draw.name),
                draw.instance_count > 1 ? concat(", instance ", id.instance) : "", ", primitive ",
                id.primitive);
}

std::string text_of(const BlendEquation& blend) {
  if (blend.op == BlendOp::min || blend.op == BlendOp::max) return std::string(name_of(blend.op));
  return concat("source * ", name_of(blend.src), ", ", name_of(blend.op), ", destination * ",
                name_of(blend.dst));
}

bool is_off_target(const PrimitiveTrace& primitive, const Target& target) {
  unsigned shared_sides = 15;
  for (const PieceTrace& piece : primitive.pieces) {
    for (const SnappedVertex& v : piece.corners) {
      shared_sides &= (v.x < 0) | (v.y < 0) << 1 | (in_pixels(v.x) > target.width) << 2 |
                      (in_pixels(v.y) > target.height) << 3;
    }
  }
  return shared_sides != 0;
}

class TraceWriter {
 public:
  explicit TraceWriter(const Frame& frame) : frame_(frame) {}

  template <class... Parts>
  void line(int depth, const Parts&... parts) {
    text.append(text.empty() ? "" : "\n").append(2 * depth, ' ').append(concat(parts...));
  }

  void write(const PrimitiveTrace& primitive) {
    const Draw& draw = draw_of(frame_, primitive.id);
    line(0, '\n', place_of(frame_, primitive.id), ": ", fate_reason(frame_, primitive));
    for (const VertexTrace& vertex : primitive.vertices) write(draw, vertex);
    if (primitive.was_clipped) {
      line(1, "clipping leaves ", primitive.pieces.size(),
           primitive.pieces.size() == 1 ? " piece" : " pieces");
    }
    for (const PieceTrace& piece : primitive.pieces) {
      write_geometry(draw, piece, primitive.pieces.size() > 1);
      if (piece.coverage == 0) continue;
      write_shading(piece);
      write_tests(piece);
      write_merges(draw, piece);
    }
  }

  std::string text;

 private:
  void write(const Draw& draw, const VertexTrace& vertex) {
    line(1, "vertex ", vertex.index);
    for (const NamedValue& input : vertex.attributes)
      line(2, "in  ", input.name, ' ', text_of(input.value, input.components));
    line(2, draw.pretransformed ? "out screen position " : "out clip position ", text_of(vertex.clip));
    for (const std::string_view plane : outside_planes(vertex)) line(4, "outside: ", plane);
    for (const NamedValue& output : vertex.varyings)
      line(2, "out ", output.name, ' ', text_of(output.value, output.components));
  }

  void write_geometry(const Draw& draw, const PieceTrace& piece, bool one_of_several) {
    const bool triangle = piece.corners.size() == 3;
    line(1, triangle ? "triangle" : "line", one_of_several ? concat(" (", fate_name(piece.fate), ')') : "");
    for (const SnappedVertex& corner : piece.corners) {
      line(2, "snapped (", std::setprecision(13), in_pixels(corner.x), ", ", in_pixels(corner.y),
           std::setprecision(7), ") z ", corner.z, std::setprecision(5), " 1/w ", corner.rhw);
    }
    if (triangle) {
      line(2, "area ", std::abs(piece.area), ", ",
           piece.area > 0   ? "cw"
           : piece.area < 0 ? "ccw"
                            : "no winding",
           ", ", piece.front_facing ? "front" : "back", "; cull ", name_of(draw.raster.cull), ": ",
           piece.fate == Fate::culled || piece.fate == Fate::no_area ? "removed" : "kept");
    }
    for (std::size_t k = 0; k < piece.edges.size(); ++k) {
      const EdgeTrace& edge = piece.edges[k];
      const char* const verdict = !edge.value       ? "far from the pixel"
                                  : *edge.value > 0 ? "inside"
                                  : *edge.value < 0 ? "outside"
                                  : edge.top_left   ? "on a top or left edge, so inside"
                                                    : "on a bottom or right edge, so outside";
      line(2, "edge ", k, edge.value ? concat(" = ", *edge.value) : "", ": ", verdict);
    }
    std::string samples;
    for (int sample = 0; piece.coverage >> sample != 0; ++sample) {
      if (piece.coverage >> sample & 1) samples += concat(' ', sample);
    }
    if (piece.fate < Fate::missed) return;
    line(2,
         piece.coverage == 0                   ? "covers no sample"
         : std::has_single_bit(piece.coverage) ? "covers sample"
                                               : "covers samples",
         samples);
  }

  void write_shading(const PieceTrace& piece) {
    const Vec3 weights = piece.barycentrics;
    line(1, "interpolation");
    line(2, "barycentrics ", text_of({weights.x, weights.y, weights.z}, 3));
    line(2, "z ", std::setprecision(7), piece.z, ", w ", piece.w);
    line(1, "shading");
    for (const ShadeStep& step : piece.steps) {
      const NamedValue& result = step.result;
      const std::string file = step.file.substr(step.file.find_last_of("/\\") + 1);
      line(2, step.line > 0 ? concat(file, ':', step.line, ": ") : "", result.name,
           result.components > 0 ? " = " : "", text_of(result.value, result.components, step.integer));
      if (step.texture) write(*step.texture);
    }
  }

  void write(const TextureReadTrace& read) {
    line(3, "uv ", text_of(read.uv), read.face >= 0 ? concat(" on face ", read.face) : "", ", LOD ",
         read.lod);
    line(3, "ddx ", text_of(read.ddx), ", ddy ", text_of(read.ddy), " texels");
    for (const TextureLayerTrace& layer : read.layers) {
      line(3, "level ", layer.level, ": Tx ", layer.tx, ", Ty ", layer.ty,
           &layer == read.layers.data() ? "" : concat(", mixed in by ", layer.weight));
      const std::vector<float> weights = tap_weights(layer);
      for (std::size_t tap = 0; tap < layer.taps.size(); ++tap) {
        line(4, std::fixed, std::setprecision(4), weights[tap], " * ", text_of(layer.taps[tap]));
      }
    }
  }

  void write_tests(const PieceTrace& piece) {
    if (!piece.tests.empty()) line(1, "tests");
    for (const SampleTests& tests : piece.tests) {
      const std::string sample = piece.coverage == 1 ? "" : concat("sample ", tests.sample, ": ");
      if (const auto& stencil = tests.stencil) {
        line(2, sample, "stencil ", stencil->reference, ' ', name_of(stencil->compare), ' ', stencil->before,
             stencil->passed ? ": passes" : ": fails", ", leaving ", stencil->after);
      }
      if (const auto& depth = tests.depth) {
        line(2, sample, "depth ", std::setprecision(9), depth->incoming, ' ', name_of(depth->compare), ' ',
             depth->stored, depth->passed ? ": passes" : ": fails", depth->written ? ", written" : "");
      }
    }
  }

  void write_merges(const Draw& draw, const PieceTrace& piece) {
    if (piece.merges.empty()) return;
    line(1, "merge: ", draw.blend ? text_of(draw.blend->color) : "no blending",
         draw.blend && draw.blend->alpha ? "; alpha: " + text_of(*draw.blend->alpha) : "",
         draw.write_mask == kAllChannels ? "" : concat("; write mask ", +draw.write_mask));
    for (const MergeTrace& merge : piece.merges) {
      const Target& target = frame_.targets[merge.target];
      if (piece.merges.size() > 1 || target.samples > 1)
        line(2, json::quoted(target.name), ", sample ", merge.sample);
      line(2, "source      ", text_of(merge.source));
      line(2, "destination ", text_of(merge.destination));
      line(2, "result      ", text_of(merge.result));
    }
  }

  const Frame& frame_;
};

}  // namespace

std::string_view fate_name(Fate fate) {
  static constexpr std::string_view kNames[] = {"not_finite",   "clipped", "no_area",   "culled",
                                                "scissored",    "missed",  "discarded", "failed_stencil",
                                                "failed_depth", "drawn"};
  return kNames[static_cast<int>(fate)];
}

std::string fate_reason(const Frame& frame, const PrimitiveTrace& primitive) {
  const Draw& draw = draw_of(frame, primitive.id);
  switch (primitive.fate) {
    case Fate::not_finite: return "dropped: a vertex is NaN or infinite, or lies at the eye";
    case Fate::clipped: {
      unsigned shared = ~0u;
      for (const VertexTrace& vertex : primitive.vertices) shared &= vertex.outcode;
      const std::vector<std::string_view> planes = outside_planes({.outcode = shared});
      return planes.empty() ? "clipped away at this pixel"
                            : concat("clipped: all of it is outside: ", planes.front());
    }
    case Fate::no_area: return "dropped: it has no area after snapping";
    case Fate::culled: return concat("culled: it is ", name_of(draw.raster.cull), " on screen");
    case Fate::scissored:
      return "scissored: the scissor, the viewport or the sample mask leaves the pixel out";
    case Fate::missed:
      if (is_off_target(primitive, first_target(frame, frame.passes[primitive.id.pass])))
        return "missed: it lies off the target";
      return "missed: it covers no sample of the pixel";
    case Fate::discarded:
      return concat("discarded by ", draw.shader.shader ? "the shader" : "the alpha test",
                    draw.alpha_to_coverage ? " or alpha to coverage" : "");
    case Fate::failed_stencil: return "failed the stencil test";
    case Fate::failed_depth: return "failed the depth test";
    default: return "drawn";
  }
}

std::array<int, 4> final_bytes(const PixelTrace& trace) {
  ImageView pixel = trace.pixel.view();
  pixel.format = with_srgb(pixel.format, false);
  const std::vector<std::uint8_t> bytes = convert(pixel, Format::rgba8).bytes;
  if (info(pixel.format).depth) return {bytes[0], bytes[0], bytes[0], 255};
  return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

std::vector<float> tap_weights(const TextureLayerTrace& layer) {
  if (layer.taps.size() != 4) return std::vector<float>(layer.taps.size(), 1);
  const float right = layer.tx - std::floor(layer.tx), down = layer.ty - std::floor(layer.ty);
  return {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down};
}

std::vector<std::string_view> outside_planes(const VertexTrace& vertex) {
  static constexpr std::string_view kPlanes[] = {"near plane",    "far plane",     "guard band -x",
                                                 "guard band +x", "guard band -y", "guard band +y",
                                                 "finite numbers"};
  std::vector<std::string_view> planes;
  for (std::size_t bit = 0; bit < std::size(kPlanes); ++bit) {
    if (vertex.outcode >> bit & 1) planes.push_back(kPlanes[bit]);
  }
  return planes;
}

std::string trace_text(const Frame& frame, const PixelTrace& trace, const std::optional<PrimitiveId>& only) {
  TraceWriter writer(frame);
  const Target& target = frame.targets[trace.target];
  const std::array<int, 4> bytes = final_bytes(trace);
  const Color value = trace.pixel.color(0, 0);
  writer.line(0, "pixel ", trace.x, ',', trace.y, " of ", json::quoted(target.name), " = ",
              info(target.format).depth      ? concat(std::setprecision(9), value.r)
              : info(target.format).floating ? text_of(value)
                                             : concat(bytes[0], ' ', bytes[1], ' ', bytes[2], ' ', bytes[3]));

  auto primitive = trace.primitives.begin();
  for (const int index : trace.passes) {
    const Pass& pass = frame.passes[index];
    const std::string name = frame.passes.size() > 1 ? concat("pass ", index, ' ') : "";
    if (pass.clear_color && !pass.color_targets.empty())
      writer.line(1, name, "clears to ", text_of(*pass.clear_color));
    if (pass.clear_depth && pass.depth_target != kNoTarget)
      writer.line(1, name, "clears depth to ", *pass.clear_depth);
    for (; primitive != trace.primitives.end() && primitive->id.pass == index; ++primitive) {
      writer.line(1, place_of(frame, primitive->id), ": ", fate_name(primitive->fate));
    }
  }
  if (trace.primitives.empty()) writer.line(1, "no primitive touches it");
  for (const PrimitiveTrace& each : trace.primitives) {
    if (!only || each.id == *only) writer.write(each);
  }
  return writer.text;
}

}  // namespace topleft::app
