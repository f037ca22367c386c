#include "rasterizer/inspect/recorder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "rasterizer/frame/error.h"
#include "rasterizer/geometry/workbench.h"
#include "rasterizer/inspect/stop_at.h"
#include "rasterizer/inspect/touches.h"
#include "rasterizer/shader/shader.h"
#include "rasterizer/transformed.h"

namespace topleft {
namespace {

PrimitiveId id_of(const Workbench& bench, const PrimitiveList& list, int i) {
  const std::uint32_t instance = bench.derivation_of(list, i).source[0] / bench.vertices_per_instance;
  return {bench.pass->index, bench.draw->index, bench.first_instance + instance,
          static_cast<std::uint32_t>(list.id[i])};
}

void add_attributes(const Mesh& mesh, std::uint32_t vertex, std::vector<NamedValue>& out) {
  for (const Attribute& attribute : mesh.attributes()) {
    const float* const stored =
        &attribute.values[std::size_t{std::min(vertex, mesh.vertex_count())} * attribute.components];
    const auto part = [&](int c) {
      return attribute.integer ? static_cast<float>(std::bit_cast<std::int32_t>(stored[c])) : stored[c];
    };
    out.push_back({attribute.semantic, {part(0), part(1), part(2), part(3)}, attribute.components});
  }
}

std::vector<NamedValue> varyings_of(const Workbench& bench, int vertex) {
  const PreparedDraw& prepared = *bench.draw;
  const Draw& draw = *prepared.draw;
  std::vector<NamedValue> values;
  const auto add = [&](std::string name, int varying, int components) {
    values.push_back({std::move(name), bench.varying(varying, vertex), components});
  };
  if (const Shader* shader = draw.shader.shader.get()) {
    for (int k = 0; k < prepared.varying_count; ++k) {
      const Varying& varying = shader->varyings[k];
      add(varying.name + (varying.interpolation == Interpolation::linear ? " times w" : ""), k,
          varying.components);
    }
    return values;
  }
  if (prepared.has_diffuse) add("diffuse", kDiffuseVarying, 4);
  if (prepared.has_specular) add("specular", kSpecularVarying, 4);
  if (prepared.has_vertex_fog) add("fog", kFogVarying, 1);
  for (int s = 0; s < std::ssize(draw.stages); ++s) {
    if (draw.stages[s].source.bound())
      add(concat("stage ", s, " coordinates"), kTexcoordVarying + s, texcoord_components(draw.stages[s]));
  }
  return values;
}

bool touches(const Workbench& bench, int i, int x, int y, bool at_centre) {
  const PreparedDraw& draw = *bench.draw;
  std::array<Vec4, 3> positions;
  for (int k = 0; k < draw.corners; ++k) positions[k] = bench.clip_position(bench.assembled.corner[k][i]);
  // A line can draw a pixel whose square it only grazes.
  double reach = draw.makes_lines ? 0.25 : 0;
  if (draw.corners == 1) reach = bench.point_size(bench.assembled.corner[0][i]) / 2;
  if (at_centre && reach == 0) reach = -0.5 - 1.0 / 64;
  return touches_pixel(draw, std::span(positions).first(draw.corners), x, y, reach);
}

}  // namespace

Recorder::Recorder(const Frame& frame, const TraceRequest& request) : frame_(frame), request_(request) {
  const auto draws_target = [&](const Pass& pass) { return draws_to(pass, request.target); };
  for (int p = 0; p < std::ssize(frame.passes); ++p) {
    const Pass& pass = frame.passes[p];
    const auto shares_depth = [&](const Pass& later) {
      return draws_target(later) && pass.depth_target != kNoTarget && later.depth_target == pass.depth_target;
    };
    if (draws_target(pass) || std::any_of(frame.passes.begin() + p, frame.passes.end(), shares_depth))
      passes_.push_back(p);
  }
}

bool Recorder::records(int pass) const { return std::ranges::binary_search(passes_, pass); }

Recorder::Entry* Recorder::find(const Workbench& bench, const PrimitiveList& list, int i) {
  const auto found = entries_.find(id_of(bench, list, i));
  return found == entries_.end() ? nullptr : &found->second;
}

void Recorder::transformed(const Workbench& bench) {
  const PrimitiveList& list = bench.assembled;
  const Draw& draw = *bench.draw->draw;
  for (int i = 0; i < list.count; ++i) {
    const PrimitiveId id = id_of(bench, list, i);
    if (id != request_.primitive && !touches(bench, i, x(), y(), false)) continue;
    // A job that did not fit its round comes again, and starts afresh.
    primitive_ =
        &(entries_[id] = {.trace = {.id = id}, .holds_centre = touches(bench, i, x(), y(), true)}).trace;
    for (int k = 0; k < bench.draw->corners; ++k) {
      const int vertex = list.corner[k][i];
      VertexTrace& traced = primitive_->vertices.emplace_back();
      traced.index = bench.mesh_vertex[vertex];
      add_attributes(*draw.mesh, traced.index, traced.attributes);
      if (draw.instances) add_attributes(*draw.instances, id.instance, traced.attributes);
      traced.clip = bench.clip_position(vertex);
      traced.outcode = bench.screen[vertex].outcode();
      traced.varyings = varyings_of(bench, vertex);
      primitive_->was_clipped |= traced.outcode != 0;
      if (traced.outcode & kNotDrawable) primitive_->fate = Fate::not_finite;
    }
    reach(TraceStage::transform);
  }
}

void Recorder::clipped(const Workbench& bench) {
  for (int i = 0; i < bench.assembled.count; ++i) {
    if (Entry* entry = find(bench, bench.assembled, i)) {
      primitive_ = &entry->trace;
      reach(TraceStage::clip);
    }
  }
}

PieceTrace& Recorder::add_piece(Entry& entry, const Workbench& bench, std::initializer_list<int> corners,
                                bool back_facing) {
  primitive_ = &entry.trace;
  piece_ = &primitive_->pieces.emplace_back();
  entry.piece_corners.push_back({corners.begin()[0], corners.begin()[1]});
  for (const int corner : corners) {
    const ScreenVertex& v = bench.screen[corner];
    piece_->corners.push_back({v.x(), v.y, v.z, v.rhw});
  }
  piece_->front_facing = !back_facing;
  const Rect& rect = bench.draw->rect;
  const bool allowed = x() >= rect.left && x() < rect.right && y() >= rect.top && y() < rect.bottom &&
                       bench.draw->sample_mask != 0;
  piece_->fate = allowed ? Fate::missed : Fate::scissored;
  return *piece_;
}

void Recorder::triangle(const Workbench& bench, const PrimitiveList& list, int i, float doubled_area,
                        bool culled, bool back_facing) {
  Entry* const entry = find(bench, list, i);
  if (!entry) return;
  PieceTrace& piece =
      add_piece(*entry, bench, {list.corner[0][i], list.corner[1][i], list.corner[2][i]}, back_facing);
  piece.area = doubled_area / (2 * kSubpixels * kSubpixels);
  if (culled) piece.fate = doubled_area == 0 ? Fate::no_area : Fate::culled;
  reach(TraceStage::cull);
  deselect();
}

void Recorder::line(const Workbench& bench, const PrimitiveList& list, int i, int from, int to,
                    bool back_facing) {
  Entry* const entry = find(bench, list, i);
  if (!entry) return;
  add_piece(*entry, bench, {from, to}, back_facing);
  reach(TraceStage::cull);
  deselect();
}

void Recorder::select(int pass, const Segment& segment, std::uint32_t id, int source_vertex,
                      const ScreenVertex* first, const ScreenVertex* second) {
  deselect();
  const auto found =
      entries_.find({pass, segment.draw->index,
                     segment.first_instance + source_vertex / segment.vertices_per_instance, id});
  if (found == entries_.end()) return;
  Entry& entry = found->second;
  const std::array<std::ptrdiff_t, 2> corners{first - segment.vertices, second - segment.vertices};
  for (std::size_t k = 0; k < entry.piece_corners.size(); ++k) {
    const Fate fate = entry.trace.pieces[k].fate;
    if (entry.piece_corners[k] == corners && fate != Fate::culled && fate != Fate::no_area)
      piece_ = &entry.trace.pieces[k];
  }
  primitive_ = &entry.trace;
}

void Recorder::reach(TraceStage stage) const {
  const PrimitiveTrace& primitive = *primitive_;
  if (request_.stop_in_draw && *request_.stop_in_draw != primitive.id.draw) return;
  if (request_.on_stage) request_.on_stage(stage, primitive.id);
  switch (stage) {
    case TraceStage::transform: return stop_at::transform(primitive);
    case TraceStage::clip: return stop_at::clip(primitive);
    case TraceStage::cull: return stop_at::cull(primitive, *piece_);
    case TraceStage::setup: return stop_at::setup(primitive, *piece_);
    case TraceStage::cover: return stop_at::cover(primitive, *piece_);
    case TraceStage::interpolate: return stop_at::interpolate(primitive, *piece_);
    case TraceStage::sample: return stop_at::sample(primitive, *piece_);
    case TraceStage::shade: return stop_at::shade(primitive, *piece_);
    case TraceStage::depth: return stop_at::depth(primitive, *piece_);
    case TraceStage::merge: return stop_at::merge(primitive, *piece_);
  }
}

PixelTrace Recorder::finish(const Image& target) {
  if (const auto& wanted = request_.primitive; wanted && !entries_.contains(*wanted)) {
    fail("no pass that draws the target has a primitive ", wanted->primitive, " in instance ",
         wanted->instance, " of draw ", wanted->draw, " of pass ", wanted->pass);
  }
  PixelTrace trace{
      .x = x(), .y = y(), .target = request_.target, .passes = passes_, .pixel = Image(1, 1, target.format)};
  std::copy_n(target.pixel(x(), y()), trace.pixel.bytes.size(), trace.pixel.bytes.begin());
  for (auto& entry : entries_) {
    PrimitiveTrace& primitive = entry.second.trace;
    for (const PieceTrace& piece : primitive.pieces) primitive.fate = std::max(primitive.fate, piece.fate);
    if (entry.second.holds_centre && primitive.was_clipped && primitive.fate == Fate::missed)
      primitive.fate = Fate::clipped;
    trace.primitives.push_back(std::move(primitive));
  }
  return trace;
}

}  // namespace topleft
