#include "scenes/format/frame_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rasterizer/frame/portable_math.h"
#include "rasterizer/frame/validate.h"
#include "scenes/json/spelling.h"

namespace topleft::format {
namespace {

// Picks among the formats that `fits` allows, so that a message lists only those.
Format read_format(Value value, bool (*fits)(const FormatInfo&)) {
  std::vector<std::string_view> names;
  std::vector<Format> formats;
  for (const FormatInfo& format : all_formats()) {
    if (!fits(format)) continue;
    names.push_back(format.name);
    formats.push_back(format.format);
  }
  return formats[read_choice(value, names)];
}

int read_samples(Value value) {
  const auto samples = static_cast<int>(read_integer(value, 1, limits::kSamples));
  if ((samples & (samples - 1)) != 0) value.expected("1, 2, 4 or 8");
  return samples;
}

// The clear colour that a PNG shows as `shown`.
Color stored_background(Color shown, Format format) {
  const auto stored = [&](float channel) {
    return (info(format).srgb ? static_cast<float>(portable::linear_from_srgb(channel)) : channel) * shown.a;
  };
  return {stored(shown.r), stored(shown.g), stored(shown.b), shown.a};
}

}  // namespace

FrameBuilder::FrameBuilder(Value root, const SceneOptions& options, const FrameRequest& request,
                           Resources& resources)
    : root_(root), options_(options), resources_(resources) {
  Object object(root);
  if (const Value version = object["version"]; version && version.number() != 1) {
    version.fail("this topleft reads version 1 only");
  }
  object["$schema"];
  object["description"];
  reader_.read(object["size"], scene_size_);
  reader_ = Reader(request.time, aspect_of(scene_size_));
  const Extent size = request.size.value_or(scene_size_);
  frame_ = Frame(size.width, size.height);
  frame_.passes.clear();

  read_picture(object);
  setting_.read(object, reader_);
  if (request.camera) setting_.replace_camera(*request.camera);
  textures_ = object["textures"];
  meshes_ = object["meshes"];
  targets_ = object["targets"];
  queries_ = object["queries"];
  passes_ = object["passes"];
  draws_ = object["draws"];
  defaults_ = object["defaults"];
  object.finish();
  if (!passes_ || passes_.items().empty()) object.require(draws_, "draws");
}

void FrameBuilder::check() {
  checking_ = true;
  ModelOptions models{.srgb = info(frame_.targets[kPictureTarget].format).srgb};
  // Normals that nothing reads would only cost time and split vertices.
  models.generate_normals = root_.document()->mentions({"lights", "lighting", "shader", "texcoords"});
  resources_.plan(root_);
  resources_.load_named(textures_, meshes_, models);
  add_passes();
  resources_.finish();
}

Frame FrameBuilder::build() {
  add_passes();
  return std::move(frame_);
}

void FrameBuilder::read_picture(Object& root) {
  Target &picture = frame_.targets[kPictureTarget], &depth = frame_.targets[kDepthTarget];
  if (const Value format = root["format"]) {
    picture.format = read_format(format, [](const FormatInfo& candidate) { return candidate.color_target; });
  }
  if (const Value format = root["depth_format"]) {
    has_depth_ = !format.is_false() && !json::same_name(format.string(), "none");
    if (has_depth_)
      depth_format_ = read_format(format, [](const FormatInfo& candidate) { return candidate.depth; });
  }
  depth.format = depth_format_.value_or(depth.format);
  if (!depth_format_) open_to_stencil_.push_back(kDepthTarget);
  if (const Value samples = root["samples"]) picture.samples = read_samples(samples);
  picture.samples = depth.samples = options_.samples.value_or(picture.samples);
  read_clear(root["clear"], clear_);
  if (options_.background) clear_.color = stored_background(*options_.background, picture.format);
}

void FrameBuilder::read_clear(Value value, Clear& clear) {
  if (!value) return;
  if (value.is(Kind::boolean)) {
    clear = value.boolean() ? clear_ : Clear{std::nullopt, std::nullopt, std::nullopt};
    return;
  }
  Object object(value);
  reader_.read(object["color"], clear.color);
  reader_.read(object["depth"], clear.depth);
  reader_.read(object["stencil"], clear.stencil);
  object.finish();
}

void FrameBuilder::read_target(std::string_view name, Value value) {
  if (checking_ && !find_target(frame_, name)) {
    const std::vector<std::string_view> textures = resources_.texture_names();
    if (std::binary_search(textures.begin(), textures.end(), name)) value.fail("a texture has this name too");
  }
  const int index = find_target(frame_, name).value_or(static_cast<int>(frame_.targets.size()));
  if (index == limits::kTargets) value.fail(concat("more targets than the limit of ", limits::kTargets));
  if (index == static_cast<int>(frame_.targets.size())) {
    frame_.targets.push_back({std::string(name), frame_.width(), frame_.height()});
  } else if (index > kDepthTarget) {
    value.fail("this name appears twice");
  }

  Target& target = frame_.targets[index];
  Object object(value);
  if (const Value format = object["format"]) {
    target.format = read_format(format, [](const FormatInfo& any) { return any.color_target || any.depth; });
    std::erase(open_to_stencil_, index);
  }
  if (const Value samples = object["samples"]) target.samples = read_samples(samples);
  reader_.read(object["read_back"], target.read_back);
  const Extent size = reader_.get(object["size"], Extent{target.width, target.height});
  const float scale = Reader().get(object["scale"], 1.0f);
  object.finish();
  if (!(scale > 0 && scale <= limits::kImageSide)) object["scale"].expected("a factor above 0");
  const auto scaled = [&](int side) {
    return std::max(static_cast<int>(std::round(static_cast<float>(side) * scale)), 1);
  };
  target.width = scaled(size.width);
  target.height = scaled(size.height);
}

int FrameBuilder::target_named(Value name) const {
  if (const auto index = find_target(frame_, name.string())) return *index;
  name.fail(json::unknown_name("target", name.string(), target_names(frame_)));
}

int FrameBuilder::own_depth_target(int color_target) {
  if (!has_depth_) return kNoTarget;
  if (color_target == kPictureTarget) return kDepthTarget;
  Target depth = frame_.targets[color_target];
  depth.name += ".depth";
  if (const auto existing = find_target(frame_, depth.name)) return *existing;
  depth.format = depth_format_.value_or(Format::d32f);
  depth.read_back = false;
  const auto index = static_cast<int>(frame_.targets.size());
  if (!depth_format_) open_to_stencil_.push_back(index);
  frame_.targets.push_back(std::move(depth));
  return index;
}

void FrameBuilder::read_pass(Value value) {
  Object object(value);
  Pass pass;
  PassContext context{.setting = setting_, .pass_defaults = object["defaults"]};
  reader_.read(object["name"], pass.name);
  context.setting.read(object, reader_);
  const Value targets = object["target"], depth = object["depth_target"];
  const Value clear = object["clear"], draws = object["draws"];
  object.finish();

  pass.depth_target = kNoTarget;
  if (targets) {
    pass.color_targets.clear();
    for (const Value name : targets.one_or_many()) {
      const int index = target_named(name);
      if (!info(frame_.targets[index].format).depth) {
        pass.color_targets.push_back(index);
      } else if (depth || std::exchange(pass.depth_target, index) != kNoTarget) {
        name.fail("a pass has one depth target");
      }
    }
  }
  if (depth) {
    if (!depth.is_false()) pass.depth_target = target_named(depth);
  } else if (pass.depth_target == kNoTarget) {
    pass.depth_target =
        own_depth_target(pass.color_targets.empty() ? kPictureTarget : pass.color_targets.front());
  }
  if (pass.color_targets.empty() && pass.depth_target == kNoTarget) value.fail("a pass needs a target");
  add_pass(std::move(pass), clear, std::move(context), draws, value);
}

// Clears the pass's targets that no pass has drawn to yet, and keeps the others.
FrameBuilder::Clear FrameBuilder::first_use_clear(const Pass& pass) {
  drawn_.resize(frame_.targets.size());
  Clear clear = clear_;
  std::vector<int> fresh = pass.color_targets;
  std::erase_if(fresh, [&](int target) { return drawn_[target]; });
  if (fresh.size() < pass.color_targets.size()) {
    // A pass clears all of its colour targets or none.
    if (!fresh.empty()) frame_.passes.push_back({fresh, kNoTarget, clear.color});
    clear.color.reset();
  }
  for (const int target : fresh) drawn_[target] = true;
  if (pass.depth_target != kNoTarget) {
    if (drawn_[pass.depth_target]) clear = {clear.color, std::nullopt, std::nullopt};
    drawn_[pass.depth_target] = true;
  }
  return clear;
}

void FrameBuilder::add_pass(Pass pass, Value clear_keys, PassContext context, Value draws, Value blamed) {
  Clear clear = first_use_clear(pass);
  read_clear(clear_keys, clear);
  const bool into_picture = !pass.color_targets.empty() && pass.color_targets.front() == kPictureTarget;
  if (options_.background && into_picture && clear.color) clear.color = clear_.color;
  pass.clear_color = clear.color;
  pass.clear_depth = clear.depth;
  pass.clear_stencil = clear.stencil;

  const Target& target = first_target(frame_, pass);
  context.size = {target.width, target.height};
  context.scene_defaults = defaults_;
  context.transparent_background = clear.color.value_or(clear_.color.value_or(kTransparent)).a < 1;
  context.setting.fit(aspect_of(context.size));
  const bool may_add_stencil =
      std::count(open_to_stencil_.begin(), open_to_stencil_.end(), pass.depth_target) > 0;
  Pass& added = frame_.passes.emplace_back(std::move(pass));
  if (checking_) blamed.blame([&] { validate_targets_and_passes(frame_); });
  if (!draws) return;

  if (draws.items().size() > limits::kDraws) draws.expected(concat("at most ", limits::kDraws, " draws"));
  if (!checking_) added.draws.reserve(draws.items().size());
  for (const Value value : draws.items()) {
    const std::size_t first = added.draws.size();
    draw_reader_.add(value, context, added.draws);
    for (std::size_t i = first; i < added.draws.size(); ++i) {
      if (++draw_count_ > limits::kDraws) value.fail(concat("more draws than the limit of ", limits::kDraws));
      if (may_add_stencil && added.draws[i].stencil)
        frame_.targets[added.depth_target].format = Format::d32fs8;
      if (checking_) check_draw(value, i);
    }
    if (checking_) added.draws.clear();
  }
}

void FrameBuilder::check_draw(Value value, std::size_t index) const {
  // Each draw has its own copy of a shader's constants.
  for (const std::vector<std::uint32_t>& words : frame_.passes.back().draws[index].shader.buffers)
    resources_.budget().spend(value, 4 * words.size());
  try {
    validate_draw(frame_, frame_.passes.size() - 1, index);
  } catch (const Error& error) {
    // The JSON path takes the place of the pass and draw numbers that start the message.
    const std::string message = error.what();
    const std::string& name = frame_.passes.back().draws[index].name;
    const std::size_t colon = message.find(": ", message.find(name) + name.size());
    value.fail(colon == std::string::npos ? message : message.substr(colon + 2));
  }
}

void FrameBuilder::add_passes() {
  if (targets_) {
    for (const Member member : targets_.members()) read_target(member.key, member.value);
  }
  if (queries_) {
    for (const Value name : queries_.items()) draw_reader_.query_index(name);
  }
  if (passes_) {
    if (passes_.items().size() > limits::kPasses)
      passes_.expected(concat("at most ", limits::kPasses, " passes"));
    for (const Value pass : passes_.items()) read_pass(pass);
  }
  if (draws_)
    add_pass({.depth_target = own_depth_target(kPictureTarget)}, {}, {.setting = setting_}, draws_, root_);
}

}  // namespace topleft::format
