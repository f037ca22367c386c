#include "app/viewer/inspector.h"

#include <algorithm>

#include "app/backend.h"
#include "app/trace_text.h"
#include "golden/diff.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/inspect/trace.h"

namespace topleft::viewer {

Inspector::Inspector(const Path& input, const app::SceneFlags& scene, const app::BackendFlags& backend)
    : scene_(input, scene.options),
      backend_(backend),
      renderer_(backend.cpu),
      picture_(make_texture(Image(1, 1), 1)) {
  settings.size = scene.request.size.value_or(scene_.scene().size());
  settings.time = scene.request.time;
  if (!backend.direct3d) return;
  backend_.device.needs_display = true;
  settings.source = Source::direct3d;
  device();
}

d3d11::Device& Inspector::device() { return device_ ? *device_ : device_.emplace(backend_.device); }

std::string Inspector::device_name() const {
  std::string cpu = app::describe_cpu(renderer_);
  if (shown_source() == Source::cpu) return cpu;
  const std::string direct3d = "Direct3D 11" + (device_ ? " on " + d3d11::describe(device_->info()) : "");
  return settings.source == Source::direct3d ? direct3d : cpu + " against " + direct3d;
}

Camera& Inspector::own_camera() {
  return settings.camera ? *settings.camera : settings.camera.emplace(scene().camera(settings.time));
}

void Inspector::step_draws(int count) {
  paused = true;
  // The whole frame comes after the last draw and before the first.
  const int from = settings.step ? settings.step->draw : count > 0 ? -1 : draws_;
  settings.step.reset();
  if (from + count >= 0 && from + count < draws_) settings.step = Step{from + count};
}

void Inspector::step_primitives(int count) {
  paused = true;
  Step step = settings.step.value_or(Step{});
  // build_frame() brings it into range, and counts a negative one from the end.
  step.primitive = step.primitive ? std::max(*step.primitive + count, 0) : count > 0 ? count - 1 : count;
  settings.step = step;
}

bool Inspector::update(double seconds, bool draw_anyway) {
  const bool reloaded = scene_.poll();
  if (!paused && scene().moves()) settings.time += seconds;
  if (!paused) selected.reset();
  const bool changed = reloaded || drawn_ != settings;
  if (!changed && !draw_anyway && traced_ == selected) return false;
  try {
    if (changed || draw_anyway) {
      build_frame();
      draw();
      error_.clear();
    }
    if (changed || traced_ != selected) retrace();
  } catch (const Error& error) {
    refuse(error.what());
    paused = true;
  }
  drawn_ = settings;
  traced_ = selected;
  return true;
}

void Inspector::refuse(const std::string& problem) {
  error_ = problem;
  presents_directly_ = false;
  trace_.clear();
  outlines_.clear();
  // The last picture must not pass for this one.
  picture_ = make_texture(Image(1, 1), 1);
}

void Inspector::build_frame() {
  Frame frame = scene().frame({settings.size, settings.time, settings.camera});
  apply_toggles(settings.toggles, frame);
  draws_ = draw_count(frame);
  shown_ = kPictureTarget;
  if (draws_ == 0) settings.step.reset();
  if (settings.step) {
    Step& step = *settings.step;
    step.draw = std::clamp(step.draw, 0, draws_ - 1);
    primitives_ = primitive_count(draw_at(frame, step.draw));
    if (primitives_ == 0) step.primitive.reset();
    if (step.primitive) {
      step.primitive =
          std::clamp(*step.primitive + (*step.primitive < 0 ? primitives_ : 0), 0, primitives_ - 1);
    }
    stop_at(step, frame);
    shown_ = static_cast<int>(&first_target(frame, frame.passes.back()) - frame.targets.data());
  }
  frame.targets[shown_].read_back = true;
  frame_ = std::move(frame);
}

void Inspector::draw() {
  difference_.clear();
  const Source source = shown_source();
  presents_directly_ = backend_.direct3d && source == Source::direct3d && shown_ == kPictureTarget;
  if (presents_directly_) return;

  if (source != Source::cpu) device();  // starting it is not part of the frame's time
  const auto start = std::chrono::steady_clock::now();
  const bool as_view =
      source == Source::cpu && (settings.view != DebugView::color || info(shown_target().format).depth);
  const Image view = as_view ? debug_view(renderer_, frame_, settings.view, shown_) : Image();
  const auto rendering = [&]() -> const Rendering& {
    return source == Source::direct3d ? device().render(frame_) : renderer_.render(frame_);
  };
  const Image& image = as_view ? view : rendering().targets[shown_];
  draw_milliseconds_ =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  if (source != Source::difference) return show(image);

  const golden::PictureDiff diff = golden::diff(image, device().render(frame_).targets[shown_], {}, true);
  difference_ = diff.differing == 0 ? "No pixel differs."
                                    : concat(diff.differing, " pixels differ; most at ", diff.worst_x, ',',
                                             diff.worst_y, ", by ", diff.worst, " levels.");
  show(diff.heat_map);
}

void Inspector::retrace() {
  trace_.clear();
  outlines_.clear();
  if (selected && (selected->x >= shown_target().width || selected->y >= shown_target().height))
    selected.reset();
  TraceRequest request{.x = selected ? selected->x : 0, .y = selected ? selected->y : 0, .target = shown_};
  if (settings.step && settings.step->primitive) {
    request.primitive = {static_cast<int>(frame_.passes.size() - 1),
                         static_cast<std::uint32_t>(frame_.passes.back().draws.size() - 1), 0,
                         static_cast<std::uint32_t>(*settings.step->primitive)};
  }
  if (!selected && !request.primitive) return;

  const PixelTrace trace = trace_pixel(frame_, request);
  if (selected) trace_ = app::trace_text(frame_, trace);
  for (const PrimitiveTrace& primitive : trace.primitives) {
    const bool stepped = primitive.id == request.primitive;
    for (const PieceTrace& piece : primitive.pieces) {
      if (!stepped && (!selected || piece.fate < Fate::missed)) continue;
      Outline& outline = outlines_.emplace_back(Outline{.drawn = stepped || piece.fate == Fate::drawn});
      for (const SnappedVertex& corner : piece.corners) {
        outline.corners.push_back(
            {static_cast<float>(app::in_pixels(corner.x)), static_cast<float>(app::in_pixels(corner.y))});
      }
    }
  }
}

void Inspector::show(const Image& image) {
  if (image.bytes.empty()) fail("the device cannot read this target back");
  // A window shows sRGB bytes as they are.
  ImageView pixels = image.view();
  pixels.format = with_srgb(pixels.format, false);
  if (pixels.format == Format::rgba8 && picture_->width() == pixels.width &&
      picture_->height() == pixels.height) {
    picture_->update(0, 0, pixels);
  } else {
    picture_ = make_texture(convert(pixels, Format::rgba8), 1);
  }
}

}  // namespace topleft::viewer
