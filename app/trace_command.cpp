// topleft trace: one pixel's history, or one primitive's.
#include <algorithm>
#include <cmath>

#include "app/backend.h"
#include "app/commands.h"
#include "app/trace_text.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/frame/topology.h"

namespace topleft::app {
namespace {

struct TraceFlags {
  Path input;
  SceneFlags scene;
  RendererOptions cpu;
  std::string target = "color";
  std::optional<std::array<int, 2>> pixel;
  std::optional<int> pass, draw, instance, primitive;
  bool json = false;
};

std::uint32_t index_below(const char* flag, int index, std::size_t count, const char* owner) {
  if (index < 0 || static_cast<std::size_t>(index) >= count)
    fail(flag, ' ', index, ": the ", owner, " has ", count, ", numbered from 0");
  return index;
}

PrimitiveId chosen_primitive(const TraceFlags& flags, const Frame& frame, int target) {
  int last = 0;
  for (int pass = 0; pass < std::ssize(frame.passes); ++pass) {
    if (draws_to(frame.passes[pass], target) && !frame.passes[pass].draws.empty()) last = pass;
  }
  PrimitiveId id;
  id.pass = static_cast<int>(index_below("--pass", flags.pass.value_or(last), frame.passes.size(), "frame"));
  id.draw = index_below("--draw", flags.draw.value_or(0), frame.passes[id.pass].draws.size(), "pass");
  const Draw& draw = draw_of(frame, id);
  id.instance = index_below("--instance", flags.instance.value_or(0), draw.instance_count, "draw");
  id.primitive = index_below("--primitive", flags.primitive.value_or(0),
                             primitives_before(draw, element_count(draw)), "draw");
  return id;
}

// The middle of the part of a polygon that lies on the target, or else the target's nearest pixel.
std::array<int, 2> middle_on_target(const std::vector<SnappedVertex>& corners, const Target& target) {
  using Point = std::array<double, 2>;
  const Point size{static_cast<double>(target.width), static_cast<double>(target.height)};
  std::vector<Point> polygon;
  polygon.reserve(corners.size());
  for (const SnappedVertex& corner : corners) polygon.push_back({in_pixels(corner.x), in_pixels(corner.y)});
  for (int side = 0; side < 4; ++side) {
    const auto depth = [&](const Point& p) { return side < 2 ? p[side] : size[side - 2] - p[side - 2]; };
    std::vector<Point> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Point &a = polygon[i], &b = polygon[(i + 1) % polygon.size()];
      if (depth(a) >= 0) kept.push_back(a);
      if ((depth(a) >= 0) == (depth(b) >= 0)) continue;
      const double share = depth(a) / (depth(a) - depth(b));
      kept.push_back({a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share});
    }
    if (!kept.empty()) polygon = kept;
  }
  const auto mean = [&](int axis) {
    double sum = 0;
    for (const Point& point : polygon) sum += point[axis];
    return static_cast<int>(std::clamp(sum / static_cast<double>(polygon.size()), 0.0, size[axis] - 1));
  };
  return {mean(0), mean(1)};
}

// Without --pixel: of the pixels in the middle of each piece, the one where the primitive comes furthest.
PixelTrace trace_primitive(const Frame& frame, TraceRequest request) {
  const auto wanted = [&](const PixelTrace& trace) -> const PrimitiveTrace& {
    return *std::find_if(trace.primitives.begin(), trace.primitives.end(),
                         [&](const PrimitiveTrace& each) { return each.id == request.primitive; });
  };
  const PixelTrace first = trace_pixel(frame, request);
  std::optional<PixelTrace> best;
  for (const PieceTrace& piece : wanted(first).pieces) {
    const auto [x, y] = middle_on_target(piece.corners, frame.targets[request.target]);
    request.x = x;
    request.y = y;
    PixelTrace trace = trace_pixel(frame, request);
    if (!best || wanted(trace).fate > wanted(*best).fate) best = std::move(trace);
  }
  return best.value_or(first);
}

int run_trace(const TraceFlags& flags) {
  const bool one_primitive = flags.draw || flags.primitive || flags.instance || flags.pass;
  if (!flags.pixel && !one_primitive) fail("say what to trace: --pixel X,Y, or --draw D --primitive P");
  if (flags.pixel && one_primitive && !flags.primitive)
    fail("--pass, --draw and --instance need --primitive beside --pixel");
  const Frame frame = open_scene(flags.input, flags.scene, flags.cpu).frame(flags.scene.request);
  TraceRequest request{.target = target_named(frame, flags.target)};
  if (one_primitive) request.primitive = chosen_primitive(flags, frame, request.target);
  if (flags.pixel) {
    request.x = (*flags.pixel)[0];
    request.y = (*flags.pixel)[1];
  }
  const PixelTrace trace = flags.pixel ? trace_pixel(frame, request) : trace_primitive(frame, request);
  print((flags.json ? trace_json : trace_text)(frame, trace, request.primitive));
  return kDone;
}

}  // namespace

void add_trace_command(const Command& root) {
  auto flags = std::make_shared<TraceFlags>();
  const Command trace =
      root.subcommand("trace", "Tell how a pixel got its colour, or why a primitive is missing");
  trace.positional("INPUT", flags->input, "A scene or a model");
  trace.parsed_option(
      "--pixel", "X,Y",
      [flags](const std::string& text) {
        const std::vector<std::string> parts = split(text, ',', 2, 2, "X,Y");
        flags->pixel = {parse_int(parts[0], 0, limits::kImageSide - 1),
                        parse_int(parts[1], 0, limits::kImageSide - 1)};
      },
      "From the top left (the middle of --primitive)");
  trace.option("--target", "NAME", flags->target, "The target that holds the pixel (color)");
  trace.flag("--json", flags->json, "Print JSON");
  const Command primitive = trace.group("One primitive, whether or not it touches the pixel");
  primitive.option("--draw", "D", flags->draw, "The draw in its pass, from 0");
  primitive.option("--primitive", "P", flags->primitive, "The primitive in its draw, from 0");
  primitive.option("--instance", "I", flags->instance, "The instance (0)");
  primitive.option("--pass", "N", flags->pass, "The pass (the last that draws to the target)");
  add_scene_flags(trace, flags->scene);
  add_cpu_flags(trace, flags->cpu);
  trace.examples({"topleft trace scenes/cubes.json --pixel 320,240 --time 0.6",
                  "topleft trace scenes/cubes.json --draw 0 --primitive 4",
                  "topleft trace scenes/passes.json --target screen --pixel 128,128 --json"});
  trace.run([flags] { return run_trace(*flags); });
}

}  // namespace topleft::app
