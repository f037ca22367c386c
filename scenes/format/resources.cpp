#include "scenes/format/resources.h"

#include <algorithm>
#include <unordered_set>

#include "rasterizer/parallel_for.h"
#include "scenes/json/spelling.h"

namespace topleft::format {
namespace {

template <class Map, class Make>
const typename Map::mapped_type& cached(Map& map, const typename Map::key_type& key, const Make& make) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : map.emplace(key, make()).first->second;
}

// These three pass over values of the wrong kind, which are refused when they are read.
Value value_at(Value object, const char* key) {
  return object.is(Kind::object) ? Object(object)[key] : Value();
}

void for_each_member(Value object, const auto& visit) {
  if (!object.is(Kind::object)) return;
  for (const Member each : object.members()) visit(each.value);
}

void for_each_item(Value list, const auto& visit) {
  if (!list) return;
  for (const Value item : list.one_or_many()) visit(item);
}

template <class Table>
std::vector<std::string_view> sorted_names(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& entry : table) names.push_back(entry.first);
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace

Path Loading::file(Value name) const {
  if (name.string().empty() || name.string().find('\0') != std::string_view::npos)
    name.expected("a file's name");
  return files.emplace_back(name.blame([&] { return resolve_path(scene, name.string()); }));
}

std::string Loading::contents(Value name) const {
  const Path path = file(name);
  return name.blame([&] { return read_file(path); });
}

void Budget::spend(Value blamed, std::uint64_t bytes) {
  if ((bytes_ += bytes) > limits::kSceneBytes)
    blamed.fail(concat("the scene needs more memory than the limit of ", limits::kSceneBytes >> 20, " MiB"));
}

void Budget::spend_on_model(Value blamed, std::uint64_t bytes) {
  if ((model_bytes_ += bytes) > limits::kModelBytes)
    blamed.fail(
        concat("the scene's models need more memory than the limit of ", limits::kModelBytes >> 20, " MiB"));
}

template <class Resource, class Read>
void Resources::load_table(Value table, Table& names, std::unordered_map<const json::Node*, Resource>& loaded,
                           const Read& read) {
  if (!table) return;
  struct Job {
    Value value;
    Resource* resource;
    std::vector<Path> files;
  };
  std::vector<Job> jobs;
  for (const Member member : table.members()) {
    if (!names.emplace(member.key, member.value.node()).second) member.value.fail("this name appears twice");
    jobs.push_back({member.value, &loaded[member.value.node()], {}});
  }
  parallel_for(static_cast<int>(jobs.size()), thread_count(threads_), [&](int item, int) {
    Job& job = jobs[item];
    *job.resource = read(job.value, Loading{scene_, budget_, job.files});
  });
  for (const Job& job : jobs) files_.insert(files_.end(), job.files.begin(), job.files.end());
}

void Resources::plan(Value scene) {
  for_each_member(value_at(scene, "textures"), [&](Value texture) { plan_texture(texture, budget_); });
  for_each_member(value_at(scene, "meshes"), [&](Value mesh) { plan_geometry(mesh, budget_); });
  const auto plan_user = [&](Value user) { plan_texture(value_at(user, "texture"), budget_); };
  const auto plan_draw = [&](Value value) {
    if (!value.is(Kind::object)) return;
    Object draw(value);
    for (const char* key : {"mesh", "instances"}) plan_geometry(draw[key], budget_);
    for_each_item(draw["stages"], plan_user);
    for_each_member(value_at(draw["shader"], "textures"), plan_user);
  };
  const auto plan_pass = [&](Value pass) {
    plan_draw(value_at(pass, "defaults"));
    for_each_item(value_at(pass, "draws"), plan_draw);
  };
  for_each_item(value_at(scene, "passes"), plan_pass);
  plan_pass(scene);
}

void Resources::load_named(Value textures, Value meshes, const ModelOptions& model_options) {
  model_options_ = model_options;
  model_options_.threads = threads_;
  load_table(textures, texture_names_, textures_, read_texture);
  load_table(meshes, mesh_names_, geometries_, [&](Value value, const Loading& context) {
    return read_geometry(value, model_options_, context);
  });
}

const Geometry& Resources::geometry(Value value) {
  if (!value.is(Kind::string)) {
    return cached(geometries_, value.node(), [&] { return read_geometry(value, model_options_, loading()); });
  }
  const auto named = mesh_names_.find(value.string());
  if (named == mesh_names_.end())
    value.fail(json::unknown_name("mesh", value.string(), sorted_names(mesh_names_)));
  return geometries_.at(named->second);
}

std::shared_ptr<const Texture> Resources::texture(Value value) {
  if (!value.is(Kind::string))
    return cached(textures_, value.node(), [&] { return read_texture(value, loading()); });
  const auto named = texture_names_.find(value.string());
  return named == texture_names_.end() ? nullptr : textures_.at(named->second);
}

std::vector<std::string_view> Resources::texture_names() const { return sorted_names(texture_names_); }

std::shared_ptr<const Shader> Resources::shader(
    const std::string& identity, const std::function<std::shared_ptr<const Shader>(const Loading&)>& make) {
  return cached(shaders_, identity, [&] { return make(loading()); });
}

const Text& Resources::text(Value text, Value font, float size) {
  const auto load_font = [&] {
    if (!font) return built_in_font();
    std::string bytes = loading().contents(font);
    budget_.spend(font, bytes.size());
    return font.blame([&] { return decode_font(std::move(bytes)); });
  };
  return *cached(texts_, text.node(), [&] {
    // No file has a line break for its name.
    const Font& glyphs = *cached(fonts_, font ? font.string() : "\n", load_font);
    auto made = text.blame([&] { return std::make_unique<Text>(text.string(), glyphs, size); });
    budget_.spend(text, made->bytes());
    return made;
  });
}

const std::vector<std::uint32_t>& Resources::words_of_file(Value name) {
  return cached(binaries_, name.string(), [&] {
    const std::string bytes = loading().contents(name);
    budget_.spend(name, bytes.size());
    return words_of(name, bytes);
  });
}

void Resources::finish() {
  std::unordered_set<Path::string_type> seen;
  std::erase_if(files_,
                [&](const Path& file) { return !seen.insert(file.lexically_normal().native()).second; });
}

}  // namespace topleft::format
