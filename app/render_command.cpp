// topleft render: a scene or a model to picture files.
#include <algorithm>
#include <utility>

#include "app/backend.h"
#include "app/commands.h"
#include "app/progress.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/inspect/trace.h"
#include "scenes/assets/picture_file.h"
#include "scenes/json/spelling.h"
#include "system/system.h"

namespace topleft::app {
namespace {

using json::Output;

struct FrameRange {
  int first = 0, last = 0;
};

struct RenderFlags {
  Path input, output, saved_scene;
  SceneFlags scene;
  BackendFlags backend;
  std::string target = "color";
  DebugView view = DebugView::color;
  std::optional<FrameRange> frames;
  std::optional<double> fps;
  std::optional<TraceRequest> break_at;
  TraceStage break_stage = TraceStage::cover;
  bool raw = false, queries = false, json = false;
};

FrameRange parse_frames(const std::string& text) {
  constexpr int kLastFrame = 99'999'999;
  const std::vector<std::string> ends = split(text, ':', 2, 2, "A:B, such as 0:59");
  const int first = parse_int(ends[0], 0, kLastFrame);
  return {first, parse_int(ends[1], first, kLastFrame)};
}

TraceRequest parse_break(const std::string& text) {
  const std::vector<std::string> parts = split(text, ',', 2, 3, "X,Y or X,Y,DRAW");
  TraceRequest request{parse_int(parts[0], 0, limits::kImageSide - 1),
                       parse_int(parts[1], 0, limits::kImageSide - 1)};
  if (parts.size() == 3) request.stop_in_draw = parse_int(parts[2], 0, limits::kDraws);
  return request;
}

// Traces the pixel, and stops the debugger when the first primitive comes through the stage.
void stop_in_debugger(const RenderFlags& flags, TraceRequest request, const Frame& frame) {
  bool stopped = false;
  request.target = target_named(frame, flags.target);
  request.on_stage = [&](TraceStage stage, const PrimitiveId&) {
    if (stage == flags.break_stage && !std::exchange(stopped, true)) os::break_into_debugger();
  };
  trace_pixel(frame, request);
  if (!stopped) note("--break-at: no primitive reaches that stage at that pixel; `topleft trace` says why");
}

// The number takes the place of #### or %04d in the file's name, or else follows its stem.
Path numbered(const Path& pattern, int number) {
  const auto digits = [&](std::size_t width) {
    const std::string text = std::to_string(number);
    return std::string(width - std::min(width, text.size()), '0') + text;
  };
  std::string stem = to_utf8(pattern.stem());
  const std::size_t hashes = stem.find('#'), percent = stem.find('%');
  const std::size_t letter =
      percent == std::string::npos ? percent : stem.find_first_not_of("0123456789", percent + 1);
  if (hashes != std::string::npos) {
    const std::size_t width = std::min(stem.find_first_not_of('#', hashes), stem.size()) - hashes;
    stem.replace(hashes, width, digits(width));
  } else if (letter != std::string::npos && stem[letter] == 'd' && letter - percent <= 3) {
    stem.replace(percent, letter + 1 - percent,
                 digits(std::stoul('0' + stem.substr(percent + 1, letter - percent - 1))));
  } else {
    stem += '_' + digits(4);
  }
  return pattern.parent_path() / path_from_utf8(stem + to_utf8(pattern.extension()));
}

void refuse_to_overwrite_inputs(const Path& output, const Scene& scene) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(output, ignored)) return;
  for (const Path& input : scene.files()) {
    if (std::filesystem::equivalent(output, input, ignored)) {
      fail(to_utf8(output), ": the scene reads this file, so it is not overwritten");
    }
  }
}

void count_remaining_draws(Frame& frame) {
  const auto index = static_cast<int>(frame.queries.size());
  bool any = frame.queries.empty();
  for (Pass& pass : frame.passes) {
    for (Draw& draw : pass.draws) {
      if (draw.query >= 0) continue;
      draw.query = index;
      any = true;
    }
  }
  if (any) frame.queries.emplace_back(index == 0 ? "all draws" : "other draws");
}

Output queries_json(const Frame& frame, const Rendering& rendering) {
  Output queries = Output::object();
  for (std::size_t i = 0; i < frame.queries.size(); ++i) {
    const QueryResult& result = rendering.queries[i];
    Output counts = Output::object().add("samples_passed", result.samples_passed);
    counts.add("vertices", result.vertices).add("primitives", result.primitives);
    counts.add("rasterized_primitives", result.rasterized_primitives)
        .add("shaded_pixels", result.shaded_pixels);
    queries.add(frame.queries[i], counts);
  }
  return queries;
}

void print_queries(const std::string& prefix, const Frame& frame, const Rendering& rendering) {
  for (std::size_t i = 0; i < frame.queries.size(); ++i) {
    const QueryResult& result = rendering.queries[i];
    print(concat(prefix, json::quoted(frame.queries[i]), ": ", result.samples_passed, " samples passed, ",
                 result.vertices, " vertices, ", result.primitives, " primitives, ",
                 result.rasterized_primitives, " rasterized, ", result.shaded_pixels, " pixels shaded"));
  }
}

void render_one(const RenderFlags& flags, Frame frame, const Path& output, Backend& backend,
                ProgressBar& progress) {
  const int target = target_named(frame, flags.target);
  frame.targets[target].read_back = true;
  if (flags.queries) count_remaining_draws(frame);

  const bool plain = flags.view == DebugView::color;
  // The view comes first, because drawing it replaces the back end's last result.
  const Image view = plain ? Image() : backend.view(frame, flags.view, target);
  const Rendering& rendering = backend.render(frame, flags.input);
  const Image& image = plain ? rendering.targets[target] : view;
  if (image.bytes.empty()) fail("--target: the back end cannot read ", json::quoted(flags.target), " back");
  write_picture(output, image.view(),
                flags.raw                           ? PngAlpha::raw
                : plain && target == kPictureTarget ? png_alpha(frame)
                                                    : PngAlpha::opaque,
                flags.backend.cpu.threads);

  if (flags.json || flags.queries) progress.hide();
  if (flags.json) {
    Output result =
        Output::object().add("output", to_utf8(output)).add("width", image.width).add("height", image.height);
    backend.describe(result);
    print(result.add("queries", queries_json(frame, rendering)).text());
  } else if (flags.queries) {
    print_queries(flags.frames ? to_utf8(output) + ": " : "", frame, rendering);
  }
}

int run_render(const RenderFlags& flags) {
  if (flags.output.empty() && flags.saved_scene.empty() && !flags.break_at)
    fail("name the picture to write: -o OUT.png");
  if (flags.fps && !flags.frames) fail("--fps needs --frames");
  if (flags.fps && !(*flags.fps > 0)) fail("--fps: expected a number above 0");
  if (!flags.output.empty()) check_picture_path(flags.output);
  const Scene scene = open_scene(flags.input, flags.scene, flags.backend.cpu);
  if (!flags.saved_scene.empty()) {
    refuse_to_overwrite_inputs(flags.saved_scene, scene);
    save_scene(flags.saved_scene, scene.frame(flags.scene.request));
  }
  if (flags.break_at) stop_in_debugger(flags, *flags.break_at, scene.frame(flags.scene.request));
  if (flags.output.empty()) return kDone;

  Backend backend(flags.backend);
  if (flags.backend.direct3d) note(backend.describe());
  const FrameRange range = flags.frames.value_or(FrameRange{});
  ProgressBar progress(range.last - range.first + 1);
  for (int number = range.first; number <= range.last; ++number) {
    FrameRequest request = flags.scene.request;
    request.time += number / flags.fps.value_or(30);
    const Path output = flags.frames ? numbered(flags.output, number) : flags.output;
    refuse_to_overwrite_inputs(output, scene);
    render_one(flags, scene.frame(request), output, backend, progress);
    progress.advance();
  }
  return kDone;
}

}  // namespace

void add_render_command(const Command& root) {
  auto flags = std::make_shared<RenderFlags>();
  const Command render = root.subcommand("render", "Draw a scene or a model to a picture");
  render.positional("INPUT", flags->input, "A scene (.json) or a model (.obj, .gltf, .glb)");
  render.option("-o,--output", "FILE", flags->output, "A .png; or a .dds or .pfm, which keep float values");
  render.option("--target", "NAME", flags->target,
                "The target to write: color, depth, or one of the scene's (color)");
  add_view_flag(render, flags->view);
  render.flag("--raw", flags->raw, "Write all four channels unchanged");
  render.parsed_option(
      "--frames", "A:B", [flags](const std::string& text) { flags->frames = parse_frames(text); },
      "Write frames A to B, numbered at #### or %04d in FILE, or at its end");
  render.option("--fps", "N", flags->fps, "Frame n is at --time + n / N seconds (30)");
  render.flag("--queries", flags->queries, "Print samples passed and pipeline statistics");
  render.flag("--json", flags->json, "Print a line of JSON for each picture");
  render.option("--save-scene", "FILE", flags->saved_scene,
                "Also write the frame as one self-contained scene");
  const Command debugger = render.group("Debugger");
  debugger.parsed_option(
      "--break-at", "X,Y[,DRAW]", [flags](const std::string& text) { flags->break_at = parse_break(text); },
      "Stop in the attached debugger at this pixel, on one thread and the scalar target");
  debugger.parsed_option(
      "--break-stage", "NAME",
      [flags](const std::string& text) {
        static constexpr std::string_view kStages[] = {"transform",   "clip",   "cull",  "setup", "cover",
                                                       "interpolate", "sample", "shade", "depth", "merge"};
        flags->break_stage = static_cast<TraceStage>(parse_choice(text, kStages));
      },
      "transform, clip, cull, setup, cover, interpolate, sample, shade, depth or merge (cover)");
  add_scene_flags(render, flags->scene);
  add_backend_flags(render, flags->backend);
  render.examples({"topleft render scenes/cubes.json -o cubes.png --time 1.5",
                   "topleft render scenes/cubes.json -o frames/cubes_###.png --frames 0:119 --fps 60",
                   "topleft render scenes/cubes.json -o depth.pfm --target depth --backend d3d11",
                   "topleft render model.glb -o thumbnail.png --size 256x256 --samples 8 --transparent"});
  render.run([flags] { return run_render(*flags); });
}

}  // namespace topleft::app
