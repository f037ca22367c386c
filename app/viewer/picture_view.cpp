#include "app/viewer/picture_view.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/gui.h"
#include "app/viewer/orbit.h"

namespace topleft::viewer {
namespace {

constexpr int kMostZoom = 128;
constexpr int kGridZoom = 8, kSampleZoom = 16;  // from these on, they are drawn
constexpr float kDegreesPerPixel = 0.4f;
constexpr float kClickSlack = 3;  // in pixels; more is a drag

ImVec2 im(Vec2 v) { return {v.x, v.y}; }
Vec2 corner(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

}  // namespace

void PictureView::show(Extent area, Inspector& inspector) {
  area_ = area;
  const ImVec2 size = im(corner(area.width, area.height));
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("picture", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  ImGui::InvisibleButton("mouse", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  use_mouse(inspector);

  const Target& target = inspector.shown_target();
  keep_in_view(target);
  // Only the pixels in view, so that the quad stays within Direct3D's range at any zoom.
  const Vec2 from = to_picture({}), to = to_picture(corner(area.width, area.height));
  const Rect visible{std::max(static_cast<int>(from.x), 0), std::max(static_cast<int>(from.y), 0),
                     std::min(static_cast<int>(to.x) + 1, target.width),
                     std::min(static_cast<int>(to.y) + 1, target.height)};
  const Vec2 first = corner(visible.left, visible.top), last = corner(visible.right, visible.bottom);
  const Vec2 whole = corner(target.width, target.height);
  ImGui::GetWindowDrawList()->AddImage(picture_id(), im(to_window(first)), im(to_window(last)),
                                       {first.x / whole.x, first.y / whole.y},
                                       {last.x / whole.x, last.y / whole.y});
  if (zoom_ >= kGridZoom) draw_grid(visible, target.samples);
  draw_marks(inspector);
  ImGui::End();
}

void PictureView::use_mouse(Inspector& inspector) {
  const ImGuiIO& io = ImGui::GetIO();
  const Target& target = inspector.shown_target();
  const Vec2 pointer{io.MousePos.x, io.MousePos.y}, point = to_picture(pointer);
  hovered_.reset();
  if (ImGui::IsItemHovered() && point.x >= 0 && point.y >= 0 && point.x < static_cast<float>(target.width) &&
      point.y < static_cast<float>(target.height)) {
    hovered_ = Pixel{static_cast<int>(point.x), static_cast<int>(point.y)};
  }

  // Zoomed in, the mouse moves the picture; otherwise it moves the camera.
  const bool magnified = zoom_ > 1;
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    if (io.KeyCtrl || magnified) {
      set_zoom(io.MouseWheel > 0 ? 1 : -1, point, pointer);
    } else {
      dolly(inspector.own_camera(), std::exp2(-io.MouseWheel / 6));
    }
  }

  const bool dragged = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > kClickSlack * kClickSlack;
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !dragged && hovered_) {
    inspector.selected = hovered_;
    inspector.paused = true;
  }
  const ImVec2 move = io.MouseDelta;
  const bool left = io.MouseDown[ImGuiMouseButton_Left];
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated() || (move.x == 0 && move.y == 0) ||
      (left && !dragged))
    return;
  if (magnified || io.KeyCtrl) {
    origin_ = {origin_.x + move.x, origin_.y + move.y};
  } else if (left) {
    orbit(inspector.own_camera(), move.x * kDegreesPerPixel, move.y * kDegreesPerPixel);
  } else {
    pan(inspector.own_camera(), move.x / static_cast<float>(target.height),
        move.y / static_cast<float>(target.height));
  }
}

void PictureView::set_zoom(int doublings, Vec2 point, Vec2 anchor) {
  zoom_ = std::clamp(doublings > 0 ? zoom_ << doublings : zoom_ >> -doublings, 1, kMostZoom);
  origin_ = {std::round(anchor.x - point.x * scale()), std::round(anchor.y - point.y * scale())};
}

void PictureView::zoom_by(int doublings, const Inspector& inspector) {
  const Vec2 middle = corner(area_.width / 2, area_.height / 2);
  const std::optional<Pixel>& pixel = inspector.selected;
  set_zoom(doublings,
           pixel ? Vec2{static_cast<float>(pixel->x) + 0.5f, static_cast<float>(pixel->y) + 0.5f}
                 : to_picture(middle),
           middle);
}

void PictureView::fit(Extent area, Extent picture) {
  zoom_ = kMostZoom;
  while (zoom_ > 1 && (picture.width * zoom_ > area.width || picture.height * zoom_ > area.height))
    zoom_ /= 2;
}

// A picture that is smaller than the area lies in its middle, and a larger one leaves no gap.
void PictureView::keep_in_view(const Target& target) {
  const auto keep = [&](float origin, int area, int size) {
    const auto spare = static_cast<float>(area - size * zoom_);
    return spare >= 0 ? std::floor(spare / 2) : std::clamp(origin, spare, 0.0f);
  };
  origin_ = {keep(origin_.x, area_.width, target.width), keep(origin_.y, area_.height, target.height)};
}

void PictureView::draw_grid(const Rect& visible, int samples) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  constexpr ImU32 kLine = IM_COL32(128, 128, 128, 110);
  const Vec2 first = to_window(corner(visible.left, visible.top)),
             last = to_window(corner(visible.right, visible.bottom));
  for (int x = visible.left; x < visible.right; ++x) {
    const float left = to_window(corner(x, 0)).x;
    list.AddRectFilled({left, first.y}, {left + 1, last.y}, kLine);
  }
  for (int y = visible.top; y < visible.bottom; ++y) {
    const float top = to_window(corner(0, y)).y;
    list.AddRectFilled({first.x, top}, {last.x, top + 1}, kLine);
  }
  if (zoom_ < kSampleZoom * (samples > 1 ? 2 : 1)) return;

  for (int y = visible.top; y < visible.bottom; ++y) {
    for (int x = visible.left; x < visible.right; ++x) {
      for (int sample = 0; sample < samples; ++sample) {
        const SampleOffset offset = sample_offset(samples, sample);
        const Vec2 sixteenths = corner(16 * x + 8 + offset.x, 16 * y + 8 + offset.y);
        const Vec2 at = to_window({sixteenths.x / 16, sixteenths.y / 16});
        list.AddRectFilled({at.x - 2, at.y - 2}, {at.x + 2, at.y + 2}, IM_COL32(0, 0, 0, 130));
        list.AddRectFilled({at.x - 1, at.y - 1}, {at.x + 1, at.y + 1}, IM_COL32_WHITE);
      }
    }
  }
}

void PictureView::draw_marks(const Inspector& inspector) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const bool drawn : {false, true}) {
    for (const Outline& outline : inspector.outlines()) {
      const std::vector<Vec2>& corners = outline.corners;
      for (std::size_t i = 0; outline.drawn == drawn && i < corners.size(); ++i) {
        // AddLine moves its ends by half a pixel.
        const Vec2 from = to_window(corners[i]), to = to_window(corners[(i + 1) % corners.size()]);
        list.AddLine({from.x - 0.5f, from.y - 0.5f}, {to.x - 0.5f, to.y - 0.5f},
                     drawn ? IM_COL32(0, 255, 255, 255) : IM_COL32(255, 255, 255, 150),
                     drawn && zoom_ >= kGridZoom ? 2 : 1);
      }
    }
  }
  if (const std::optional<Pixel>& pixel = inspector.selected) {
    // Outside the pixel, so that its colour stays in view.
    const Vec2 from = to_window(corner(pixel->x, pixel->y)),
               to = to_window(corner(pixel->x + 1, pixel->y + 1));
    const float gap = zoom_ < kGridZoom ? 4 : 1;
    list.AddRect({from.x - gap, from.y - gap}, {to.x + gap, to.y + gap}, IM_COL32(255, 60, 200, 255), 0, 0,
                 2);
  }
}

}  // namespace topleft::viewer
