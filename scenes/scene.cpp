#include "scenes/scene.h"

#include <cmath>
#include <numbers>

#include "rasterizer/frame/float_mode.h"
#include "scenes/format/frame_builder.h"

namespace topleft {

class Scene::Source {
 public:
  virtual ~Source() = default;
  virtual Frame frame(const FrameRequest& request) const = 0;
  virtual Camera camera(double time) const = 0;

  Extent size{640, 480};
  bool moves = false;
  std::vector<Path> files;
};

namespace {

// Keeps the parsed JSON, and reads its draws again for each frame: that costs little more than copying them.
class JsonSource final : public Scene::Source {
 public:
  JsonSource(std::string_view text, const Path& path, SceneOptions options)
      : document_(text, to_utf8(path), "a JSON scene, OBJ, glTF or GLB"),
        options_(std::move(options)),
        resources_(path, options_.threads) {
    if (options_.direction || options_.model_camera) {
      document_.root().fail(
          "a view direction or a model's camera applies only to a model file given directly");
    }
    const StandardFloatMode mode;
    format::FrameBuilder builder(document_.root(), options_, {}, resources_);
    builder.check();
    size = builder.scene_size();
    moves = builder.moved();
    files = resources_.files();
  }

  Frame frame(const FrameRequest& request) const override {
    return format::FrameBuilder(document_.root(), options_, request, resources_).build();
  }

  Camera camera(double time) const override {
    return format::FrameBuilder(document_.root(), options_, {.time = time}, resources_).camera();
  }

 private:
  json::Document document_;
  SceneOptions options_;
  mutable format::Resources resources_;  // check() has filled it, and nothing changes it after that
};

class ModelSource final : public Scene::Source {
 public:
  ModelSource(const Path& path, const SceneOptions& options)
      : model_(load_model(path, {.srgb = true, .threads = options.threads})) {
    view_.samples = options.samples.value_or(view_.samples);
    view_.background = options.background.value_or(view_.background);
    view_.direction = options.direction;
    view_.camera = options.model_camera;
    files = model_.files;
    try {
      fit_model(model_, view_);
    } catch (const Error& error) {
      const std::string name = to_utf8(path), message = error.what();
      fail(message.starts_with(name) ? "" : name + ": ", message);
    }
  }

  Frame frame(const FrameRequest& request) const override {
    const Extent extent = request.size.value_or(size);
    ModelView view = view_;
    view.width = extent.width;
    view.height = extent.height;
    Frame frame = model_frame(model_, view);
    if (request.camera) {
      ModelPlacement placement = fit_model(model_, view);
      placement.view = request.camera->view();
      placement.projection = request.camera->projection(format::aspect_of(extent));
      frame.passes.back().draws.clear();
      append_model(model_, placement, frame.passes.back().draws);
    }
    return frame;
  }

  Camera camera(double /*time*/) const override {
    const ModelPlacement placement = fit_model(model_, view_);
    Camera camera = camera_of_view(placement.view, (model_.bounds.min + model_.bounds.max) * 0.5f);
    const float half_height = 1 / placement.projection(1, 1);
    if (placement.projection(3, 3) != 0) camera.ortho_height = 2 * half_height;
    // Rounded, so that the C library's last bit does not show.
    camera.fov_y = static_cast<float>(std::round(std::atan(half_height) * 36000 / std::numbers::pi) / 100);
    // Leaves room to move in and out.
    const float reach = length(model_.bounds.max - model_.bounds.min) + length(camera.at - camera.eye);
    camera.z_near = reach / 1000;
    camera.z_far = reach * 100;
    return camera;
  }

 private:
  Model model_;
  ModelView view_;
};

std::shared_ptr<const Scene::Source> open_source(const Path& path, const SceneOptions& options) {
  if (is_model_file(path)) return std::make_shared<ModelSource>(path, options);
  return std::make_shared<JsonSource>(read_file(path), path, options);
}

}  // namespace

Scene::Scene(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

Scene::Scene(const Path& path, const SceneOptions& options) : source_(open_source(path, options)) {}

Scene Scene::from_text(std::string_view json, const Path& path, const SceneOptions& options) {
  return Scene(std::make_shared<const JsonSource>(json, path, options));
}

Frame Scene::frame(const FrameRequest& request) const {
  const StandardFloatMode mode;
  return source_->frame(request);
}

Extent Scene::size() const { return source_->size; }

bool Scene::moves() const { return source_->moves; }

Camera Scene::camera(double time) const {
  const StandardFloatMode mode;
  return source_->camera(time);
}

const std::vector<Path>& Scene::files() const { return source_->files; }

Frame load_frame(const Path& path, const FrameRequest& request) { return Scene(path).frame(request); }

}  // namespace topleft
