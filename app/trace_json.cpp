#include <bit>

#include "app/trace_text.h"
#include "rasterizer/frame/names.h"
#include "scenes/json/output.h"

namespace topleft::app {
namespace {

using json::Output;

Output json_of(Vec4 v, int components = 4, bool integer = false) {
  const float parts[] = {v.x, v.y, v.z, v.w};
  Output list = Output::list();
  for (int c = 0; c < components; ++c)
    list.push(integer ? Output(std::bit_cast<std::int32_t>(parts[c])) : Output(parts[c]));
  return list;
}
Output json_of(Vec2 v) { return json_of({v.x, v.y}, 2); }
Output json_of(Color c) { return json_of(Vec4{c.r, c.g, c.b, c.a}); }

Output json_of(const std::vector<NamedValue>& values) {
  Output object = Output::object();
  for (const NamedValue& named : values) object.add(named.name, json_of(named.value, named.components));
  return object;
}

template <class Item, class Write>
Output each(const std::vector<Item>& items, const Write& write, Output::Layout layout = Output::kLines) {
  Output list = Output::list(layout);
  for (const Item& item : items) list.push(write(item));
  return list;
}

Output vertex_json(const VertexTrace& vertex) {
  Output object = Output::object().add("index", vertex.index).add("attributes", json_of(vertex.attributes));
  object.add("clip", json_of(vertex.clip)).add("outside", Output::list_of(outside_planes(vertex)));
  return object.add("varyings", json_of(vertex.varyings));
}

Output corner_json(const SnappedVertex& corner) {
  return Output::object()
      .add("x", in_pixels(corner.x))
      .add("y", in_pixels(corner.y))
      .add("z", corner.z)
      .add("rhw", corner.rhw);
}

Output edge_json(const EdgeTrace& edge) {
  Output object = Output::object().add("top_left", edge.top_left);
  return edge.value ? object.add("value", *edge.value) : object;
}

Output layer_json(const TextureLayerTrace& layer) {
  Output object = Output::object().add("level", layer.level).add("tx", layer.tx).add("ty", layer.ty);
  object.add("weight", layer.weight).add("tap_weights", Output::list_of(tap_weights(layer)));
  return object.add("taps", each(
                                layer.taps, [](Color tap) { return json_of(tap); }, Output::kOneLine));
}

Output step_json(const ShadeStep& step) {
  Output object = Output::object().add("name", step.result.name);
  object.add("value", json_of(step.result.value, step.result.components, step.integer));
  if (step.line > 0) object.add("file", step.file).add("line", step.line);
  if (!step.texture) return object;
  const TextureReadTrace& read = *step.texture;
  Output texture = Output::object().add("uv", json_of(read.uv));
  if (read.face >= 0) texture.add("face", read.face);
  texture.add("ddx", json_of(read.ddx)).add("ddy", json_of(read.ddy)).add("lod", read.lod);
  return object.add("texture", texture.add("layers", each(read.layers, layer_json)));
}

Output tests_json(const SampleTests& tests) {
  Output object = Output::object().add("sample", tests.sample);
  if (const auto& stencil = tests.stencil) {
    Output test =
        Output::object().add("reference", stencil->reference).add("compare", name_of(stencil->compare));
    object.add(
        "stencil",
        test.add("before", stencil->before).add("after", stencil->after).add("passed", stencil->passed));
  }
  if (const auto& depth = tests.depth) {
    Output test = Output::object().add("incoming", depth->incoming).add("compare", name_of(depth->compare));
    object.add("depth",
               test.add("stored", depth->stored).add("passed", depth->passed).add("written", depth->written));
  }
  return object;
}

Output piece_json(const Frame& frame, const PieceTrace& piece) {
  Output object = Output::object(Output::kLines).add("fate", fate_name(piece.fate));
  object.add("corners", each(piece.corners, corner_json))
      .add("area", piece.area)
      .add("front_facing", piece.front_facing);
  object.add("edges", each(piece.edges, edge_json, Output::kOneLine)).add("coverage", piece.coverage);
  if (piece.coverage == 0) return object;
  const Vec3 weights = piece.barycentrics;
  object.add("barycentrics", json_of({weights.x, weights.y, weights.z}, 3))
      .add("z", piece.z)
      .add("w", piece.w);
  object.add("steps", each(piece.steps, step_json)).add("tests", each(piece.tests, tests_json));
  return object.add(
      "merges", each(piece.merges, [&](const MergeTrace& merge) {
        Output colors =
            Output::object().add("target", frame.targets[merge.target].name).add("sample", merge.sample);
        colors.add("source", json_of(merge.source)).add("destination", json_of(merge.destination));
        return colors.add("result", json_of(merge.result));
      }));
}

}  // namespace

std::string trace_json(const Frame& frame, const PixelTrace& trace, const std::optional<PrimitiveId>& only) {
  const auto primitive_json = [&](const PrimitiveTrace& primitive) {
    const PrimitiveId& id = primitive.id;
    const Draw& draw = draw_of(frame, id);
    Output object =
        Output::object(Output::kLines).add("pass", id.pass).add("draw", id.draw).add("name", draw.name);
    object.add("instance", id.instance).add("primitive", id.primitive);
    object.add("fate", fate_name(primitive.fate)).add("reason", fate_reason(frame, primitive));
    if (only && id != *only) return object;
    object.add("vertices", each(primitive.vertices, vertex_json)).add("clipped", primitive.was_clipped);
    return object.add(
        "pieces", each(primitive.pieces, [&](const PieceTrace& piece) { return piece_json(frame, piece); }));
  };
  Output object = Output::object(Output::kLines).add("pixel", Output::list().push(trace.x).push(trace.y));
  object.add("target", frame.targets[trace.target].name).add("color", Output::list_of(final_bytes(trace)));
  object.add("value", json_of(trace.pixel.color(0, 0))).add("passes", Output::list_of(trace.passes));
  return object.add("primitives", each(trace.primitives, primitive_json)).text();
}

}  // namespace topleft::app
