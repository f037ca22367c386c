#include "app/viewer/viewer.h"

#include <algorithm>
#include <cstdio>

#include "rasterizer/frame/error.h"

namespace topleft::viewer {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Extent kLeastArea{320, 240}, kSmallSceneArea{640, 480}, kLargestFirstArea{1440, 960};

template <class Enum>
void cycle(Enum& value, Enum last) {
  value = value == last ? Enum{} : static_cast<Enum>(static_cast<int>(value) + 1);
}

}  // namespace

Viewer::Viewer(const ViewerFlags& flags)
    : inspector_(flags.input, flags.scene, flags.backend),
      window_(flags.backend.direct3d ? make_swap_chain_window(inspector_.device())
                                     : make_sdl_window(flags.backend.cpu)),
      window_settings_{to_utf8(flags.input.filename()) + " - topleft", !flags.no_vsync, flags.full_screen},
      fixed_size_(inspector_.settings.size) {
  inspector_.paused = flags.paused;
  inspector_.settings.view = flags.view;
  // A tiny scene is about its few pixels, so it keeps its size and is magnified.
  const bool tiny = fixed_size_.width < kLeastArea.width || fixed_size_.height < kLeastArea.height;
  follows_window_ = !tiny && !flags.scene.request.size;
  const Extent least = tiny ? kSmallSceneArea : kLeastArea;
  window_size_ = {std::clamp(fixed_size_.width, least.width, kLargestFirstArea.width) + kPanelWidth,
                  std::clamp(fixed_size_.height, least.height, kLargestFirstArea.height)};
  picture_view_.fit(picture_area(), fixed_size_);
}

Extent Viewer::picture_area() const {
  return {std::max(window_size_.width - (shows_panel_ ? kPanelWidth : 0), 1), window_size_.height};
}

void Viewer::run() {
  // ImGui takes a few frames to settle after input.
  constexpr int kSettlingFrames = 3;
  int frames_wanted = kSettlingFrames;
  for (Clock::time_point last = Clock::now(); !quitting_;) {
    const Clock::time_point now = Clock::now();
    const double seconds = std::chrono::duration<double>(now - last).count();
    last = now;

    inspector_.settings.size = follows_window_ ? picture_area() : fixed_size_;
    const bool drew = inspector_.update(seconds, shows_rate_ && !inspector_.paused);
    if (drew) count_frame(seconds);
    const WindowInput input = present(seconds);

    const Extent size{std::clamp(input.width, 1, limits::kImageSide),
                      std::clamp(input.height, 1, limits::kImageSide)};
    if (drew || size != window_size_ || !input.events.empty() || gui_.has_events())
      frames_wanted = kSettlingFrames;
    window_size_ = size;
    for (const WindowEvent& event : input.events) {
      switch (event.kind) {
        case WindowEvent::Kind::close: quitting_ = true; break;
        case WindowEvent::Kind::key_down: press(event); break;
        case WindowEvent::Kind::key_up: break;
        default: gui_.add(event);
      }
    }
    if (frames_wanted > 0) {
      --frames_wanted;
    } else {
      window_->wait();
      last = Clock::now();
    }
  }
}

WindowInput Viewer::present(double seconds) {
  const bool directly = !inspector_.picture();
  try {
    return window_->present(compose(seconds), window_settings_);
  } catch (const Error& error) {
    if (!directly) throw;
    inspector_.refuse(error.what());
    inspector_.paused = true;
  }
  return window_->present(compose(seconds), window_settings_);
}

Frame Viewer::compose(double seconds) {
  gui_.begin(window_size_.width, window_size_.height, seconds);
  picture_view_.show(picture_area(), inspector_);
  show_notices();
  if (shows_panel_) show_panel();

  Frame frame(window_size_.width, window_size_.height);
  frame.passes.clear();
  TextureSource picture{inspector_.picture()};
  if (!picture.texture) {
    // The scene's passes come first, and the interface samples their picture without it leaving the device.
    Target window = frame.targets[kPictureTarget];
    frame = inspector_.frame();
    window.format = with_srgb(window.format, info(frame.targets[kPictureTarget].format).srgb);
    picture.target = move_picture_off_screen(window, frame);
  }
  gui_.end(picture, frame);
  return frame;
}

void Viewer::count_frame(double seconds) {
  ++counted_frames_;
  counted_seconds_ += seconds;
  if (counted_seconds_ < 0.5) return;
  frames_per_second_ = counted_frames_ / counted_seconds_;
  counted_frames_ = 0;
  counted_seconds_ = 0;
}

void Viewer::press(const WindowEvent& key) {
  ViewSettings& settings = inspector_.settings;
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), key.key) != names.end();
  };
  const std::pair<std::string_view, bool*> switches[] = {{"F1", &settings.toggles.wireframe},
                                                         {"F2", &settings.toggles.textures},
                                                         {"F3", &settings.toggles.culling},
                                                         {"F4", &shows_rate_},
                                                         {"F11", &window_settings_.full_screen},
                                                         {"Space", &inspector_.paused},
                                                         {"Tab", &shows_panel_}};
  for (const auto& [name, value] : switches) {
    if (key.key == name) *value = !*value;
  }
  if (is({"Escape"})) quitting_ = true;

  const int stride = key.shift ? 10 : 1;
  if (is({"Right"})) inspector_.step_draws(stride);
  if (is({"Left"})) inspector_.step_draws(-stride);
  if (is({"Down"})) inspector_.step_primitives(stride);
  if (is({"Up"})) inspector_.step_primitives(-stride);
  if (is({"End"})) {
    settings.step.reset();
    inspector_.selected.reset();
  }
  if (is({"=", "+", "Keypad +"})) picture_view_.zoom_by(1, inspector_);
  if (is({"-", "Keypad -"})) picture_view_.zoom_by(-1, inspector_);
  if (is({"0"})) picture_view_.fit(picture_area(), settings.size);
  if (is({"Home"})) settings.camera.reset();
  if (is({"V"})) cycle(settings.view, DebugView::primitive_id);
  if (is({"T"}) && inspector_.selected) {
    inspector_.update(0, false);  // the click may have come in this very frame
    app::print(inspector_.trace());
    std::fflush(stdout);
  }
  if (is({"B"})) cycle(settings.source, Source::difference);
}

}  // namespace topleft::viewer
