// A scene's meshes: inline attributes, vertex buffers, shapes and model files.
#include <algorithm>
#include <bit>
#include <list>
#include <unordered_set>

#include "scenes/format/resources.h"
#include "scenes/generate/shapes.h"

namespace topleft::format {
namespace {

enum Source : std::size_t { kFile, kCube, kSphere, kTorus, kGrid, kQuad, kInline };
constexpr const char* kSources[] = {"file", "cube", "sphere", "torus", "grid", "quad"};

struct StandardAttribute {
  const char* key;
  const char* semantic;
};
constexpr StandardAttribute kStandardAttributes[] = {{"positions", "POSITION"}, {"normals", "NORMAL"},
                                                     {"uvs", "TEXCOORD"},       {"colors", "COLOR"},
                                                     {"specular", "COLOR1"},    {"point_sizes", "PSIZE"}};

// Read, but not yet made.
struct Shape {
  Extent cells;
  std::function<std::shared_ptr<Mesh>()> make;
};

Shape read_shape(Alternative shape) {
  Reader reader;
  Object object(shape.value);
  const Vec2 uv_scale = reader.get(object["uv_scale"], Vec2{1, 1});
  const auto count = [](Value value, int fallback) {
    return read_count(value, fallback, limits::kImageSide);
  };

  if (shape.index == kSphere || shape.index == kTorus) {
    const bool torus = shape.index == kTorus;
    const float radius = reader.get(object["radius"], 1.0f),
                tube = torus ? reader.get(object["tube"], 0.3f) : 0;
    const int segments = count(object["segments"], torus ? 48 : 32),
              rings = count(object["rings"], torus ? 24 : 16);
    object.finish();
    return {{segments, rings}, [=] {
              return torus ? make_torus(radius, tube, segments, rings, uv_scale)
                           : make_sphere(radius, segments, rings, uv_scale);
            }};
  }

  const Value size = object["size"];
  const float side = size.is(Kind::array) ? 0 : reader.get(size, 2.0f);
  if (shape.index == kCube) {
    const Vec3 sides = size.is(Kind::array) ? reader.get<Vec3>(size) : Vec3{side, side, side};
    object.finish();
    return {{6, 1}, [=] { return make_cube(sides, uv_scale); }};
  }
  const Vec2 sides = size.is(Kind::array) ? reader.get<Vec2>(size) : Vec2{side, side};
  const Value cell_counts = object["cells"];
  const Extent cells = cell_counts.is(Kind::array) ? reader.get<Extent>(cell_counts)
                                                   : Extent{count(cell_counts, 1), count(cell_counts, 1)};
  object.finish();
  return {cells, [=] {
            return (shape.index == kGrid ? make_grid : make_quad)(sides, cells.width, cells.height, uv_scale);
          }};
}

// Its parts share meshes and textures.
std::uint64_t bytes_of(const Model& model) {
  std::uint64_t bytes = model.parts.size() * sizeof(ModelPart);
  std::unordered_set<const void*> counted;
  for (const ModelPart& part : model.parts) {
    if (const Mesh& mesh = *part.draw.mesh; counted.insert(&mesh).second) {
      bytes += mesh.indices().size_bytes();
      for (const Attribute& attribute : mesh.attributes()) bytes += 4 * attribute.values.size();
    }
    for (const TextureStage& stage : part.draw.stages) {
      const Texture* const texture = stage.source.texture.get();
      if (texture && counted.insert(texture).second)
        bytes += std::uint64_t{4} * texture->width() * texture->height();
    }
  }
  return bytes;
}

std::shared_ptr<const Model> read_model(Value name, const ModelOptions& options, const Loading& loading) {
  const Path path = loading.file(name);
  auto model = name.blame([&] { return std::make_shared<Model>(load_model(path, options)); });
  loading.budget.spend_on_model(name, bytes_of(*model));
  loading.files.insert(loading.files.end(), model->files.begin(), model->files.end());
  return model;
}

class InlineMeshReader {
 public:
  InlineMeshReader(Object& object, const Loading& loading)
      : object_(object),
        loading_(loading),
        attributes_(object["attributes"]),
        buffers_(object["vertices"]),
        vertex_count_(object["vertex_count"]),
        indices_(object["indices"]),
        index_bits_(object["index_bits"]),
        check_indices_(object["check_indices"]) {
    for (std::size_t i = 0; i < standard_.size(); ++i) standard_[i] = object[kStandardAttributes[i].key];
  }

  // Any one of the keys that only an inline mesh has.
  Value any_key() const {
    for (const Value value :
         {standard_[0], standard_[1], standard_[2], standard_[3], standard_[4], standard_[5], attributes_,
          buffers_, vertex_count_, indices_, index_bits_, check_indices_}) {
      if (value) return value;
    }
    return {};
  }

  std::shared_ptr<const Mesh> read(bool pretransformed) {
    flat_position_components_ = pretransformed ? 4 : 3;
    if (vertex_count_) desc_.vertex_count = read_integer(vertex_count_, 0, limits::kVertices);
    for (std::size_t i = 0; i < standard_.size(); ++i) {
      if (standard_[i]) add_attribute(kStandardAttributes[i].semantic, standard_[i]);
    }
    if (attributes_) {
      for (const Member member : attributes_.members()) add_attribute(std::string(member.key), member.value);
    }
    if (buffers_) {
      for (const Value buffer : buffers_.one_or_many()) add_buffer(buffer);
    }
    if (desc_.elements.empty() && !vertex_count_) object_.require({}, "positions");

    const std::size_t vertices = vertex_count_ ? desc_.vertex_count : count_.value_or(0);
    std::vector<std::uint32_t> indices;
    if (indices_) indices = read_indices(vertices);
    desc_.indices = indices;
    return object_.value().blame([&] { return make_mesh(desc_); });
  }

 private:
  enum Type : std::size_t { kFloat, kInt, kUint };

  std::uint32_t word(Value value, Type type) {
    if (type == kFloat) return std::bit_cast<std::uint32_t>(reader_.real(value));
    return type == kInt ? reader_.get<std::int32_t>(value) : reader_.get<std::uint32_t>(value);
  }

  void note_count(Value list, std::size_t count) {
    if (count_ && *count_ != count && !vertex_count_) {
      list.fail(concat("has ", count, " vertices, but the attribute before it has ", *count_));
    }
    count_ = count;
  }

  // Of a list that is not grouped by vertex.
  std::size_t flat_components(Value list, std::string_view semantic) const {
    const std::size_t size = list.items().size(), known = count_.value_or(desc_.vertex_count);
    std::size_t components = semantic == "POSITION0" ? flat_position_components_ : 1;
    if (known > 0 && semantic != "POSITION0") components = size / known;
    if (components < 1 || components > 4 || size % components != 0) {
      list.fail(concat(size, " numbers do not divide among the vertices; group them, as [[x, y, z], ...]"));
    }
    return components;
  }

  void add_attribute(const std::string& semantic, Value list) {
    Type type = kFloat;
    if (list.is(Kind::object)) {
      Object typed(list);
      if (const Value name = typed["type"])
        type = static_cast<Type>(read_choice(name, {"float", "int", "uint"}));
      list = typed["values"];
      typed.finish();
      typed.require(list, "values");
    }
    const std::string canonical = list.blame([&] { return canonical_semantic(semantic); });
    const auto items = list.items();
    const Value first = items.empty() ? Value() : items.front();
    const bool grouped = first.is(Kind::array);
    const bool color =
        type == kFloat && canonical.starts_with("COLOR") &&
        (grouped ? first.items().size() >= 3 : first.is(Kind::string) && first.string().starts_with('#'));
    const std::size_t components = color     ? 4
                                   : grouped ? first.items().size()
                                             : flat_components(list, canonical);
    if (components < 1 || components > 4) first.expected("one to four numbers");

    std::vector<std::uint32_t>& words = word_storage_.emplace_back();
    words.reserve(items.size() * (color || grouped ? components : 1));
    for (const Value item : items) {
      if (color) {
        const Color value = reader_.get<Color>(item);
        for (const float channel : {value.r, value.g, value.b, value.a})
          words.push_back(std::bit_cast<std::uint32_t>(channel));
      } else if (grouped) {
        if (item.items().size() != components)
          item.expected(concat(components, " numbers, as in the first vertex"));
        for (const Value component : item.items()) words.push_back(word(component, type));
      } else {
        words.push_back(word(item, type));
      }
    }
    note_count(list, words.size() / components);
    constexpr VertexFormat kOneComponent[] = {VertexFormat::float1, VertexFormat::int1, VertexFormat::uint1};
    const auto format =
        static_cast<VertexFormat>(static_cast<std::size_t>(kOneComponent[type]) + components - 1);
    desc_.elements.push_back({semantic, format, std::as_bytes(std::span(words))});
  }

  void add_buffer(Value value) {
    constexpr std::int64_t kFarthest = limits::kFileBytes;
    Object object(value);
    const Alternative data = one_of(object, kRawDataKeys);
    const Value elements = object["elements"], given_stride = object["stride"];
    object.finish();
    object.require(data.value, "words");
    object.require(elements, "elements");
    const std::string& bytes = byte_storage_.emplace_back(read_raw_data(data, loading_));

    const std::size_t first = desc_.elements.size();
    std::size_t next = 0, end = 0;
    for (const Value item : elements.items()) {
      Object keys(item);
      const Value semantic = keys["semantic"], format = keys["format"], offset = keys["offset"];
      keys.finish();
      keys.require(semantic, "semantic");
      keys.require(format, "format");
      const VertexElement& element = desc_.elements.emplace_back(VertexElement{
          std::string(semantic.string()), reader_.get<VertexFormat>(format), std::as_bytes(std::span(bytes)),
          offset ? static_cast<std::size_t>(read_integer(offset, 0, kFarthest)) : next});
      next = element.offset + vertex_format_bytes(element.format);
      end = std::max(end, next);
    }
    if (end == 0) elements.expected("at least one element");
    const std::size_t stride = given_stride ? read_integer(given_stride, 1, kFarthest) : end;
    for (std::size_t i = first; i < desc_.elements.size(); ++i) desc_.elements[i].stride = stride;

    // The last vertex may lack its padding, but no more.
    const std::size_t count = bytes.size() < end ? 0 : (bytes.size() - end) / stride + 1;
    const std::size_t whole = count == 0 ? 0 : (count - 1) * stride + std::max(stride, end);
    if (!vertex_count_ && bytes.size() > whole) {
      data.value.fail(
          concat(bytes.size(), " bytes are not a whole number of vertices of ", stride, " bytes"));
    }
    note_count(data.value, count);
    // Elements may overlap, so a small file can decode to a large mesh.
    const std::size_t decoded = vertex_count_ ? desc_.vertex_count : count;
    loading_.budget.spend(data.value,
                          std::max(bytes.size(), sizeof(Vec4) * decoded * (desc_.elements.size() - first)));
  }

  std::vector<std::uint32_t> read_indices(std::size_t vertices) {
    // The default must not mistake a vertex for a cut.
    const std::int64_t bits = index_bits_ ? read_integer(index_bits_, 16, 32) : vertices <= 0xFFFF ? 16 : 32;
    if (bits != 16 && bits != 32) index_bits_.expected("16 or 32");
    const std::int64_t cut = (std::int64_t{1} << bits) - 1, largest = index_bits_ ? cut : kStripCut;
    const bool check = reader_.get(check_indices_, true);

    std::vector<std::uint32_t> indices;
    indices.reserve(indices_.items().size());
    for (const Value group : indices_.items()) {
      for (const Value item : group.one_or_many()) {
        const std::int64_t index = read_integer(item, -1, largest);
        const bool cuts = index == -1 || index == cut || index == kStripCut;
        if (check && !cuts && index >= static_cast<std::int64_t>(vertices)) {
          item.fail(concat("index ", index, " is out of range: the mesh has ", vertices, " vertices"));
        }
        indices.push_back(cuts ? kStripCut : static_cast<std::uint32_t>(index));
      }
    }
    // An empty list draws nothing, where no list would draw every vertex.
    if (indices.empty()) indices.push_back(kStripCut);
    return indices;
  }

  Object& object_;
  const Loading& loading_;
  Reader reader_;
  std::array<Value, std::size(kStandardAttributes)> standard_;
  Value attributes_, buffers_, vertex_count_, indices_, index_bits_, check_indices_;
  std::size_t flat_position_components_ = 3;
  std::optional<std::size_t> count_;  // of the attributes so far
  MeshDesc desc_;
  std::list<std::vector<std::uint32_t>> word_storage_;  // what desc_ points at
  std::list<std::string> byte_storage_;
};

}  // namespace

void plan_geometry(Value value, Budget& budget) {
  constexpr std::uint64_t kCellBytes = 68;  // a vertex and six indices
  if (!value.is(Kind::object)) return;
  Object object(value);
  const Alternative source = one_of(object, kSources);
  if (source.index == kFile || source.index == kInline) return;
  const Extent cells = read_shape(source).cells;
  budget.spend(source.value, kCellBytes * cells.width * cells.height);
}

Geometry read_geometry(Value value, ModelOptions model_options, const Loading& loading) {
  if (value.is(Kind::string)) return {.model = read_model(value, model_options, loading)};

  Object object(value);
  Reader reader;
  Geometry geometry;
  const Alternative source = one_of(object, kSources);
  InlineMeshReader inline_mesh(object, loading);
  const Value topology = object["topology"], pretransformed = object["pretransformed"];
  reader.read(topology, geometry.topology);
  reader.read(pretransformed, geometry.pretransformed);
  reader.read(object["materials"], model_options.materials);
  reader.read(object["srgb"], model_options.srgb);
  object.finish();

  if (const Value extra = inline_mesh.any_key(); extra && source.value) {
    extra.fail(concat("cannot stand in one object with \"", kSources[source.index], '"'));
  }
  if (source.index == kFile) {
    if (topology || pretransformed)
      (topology ? topology : pretransformed).fail("for a model, set this on the draw");
    geometry.model = read_model(source.value, model_options, loading);
  } else if (source.index == kInline) {
    geometry.mesh = inline_mesh.read(geometry.pretransformed);
  } else {
    geometry.mesh = source.value.blame([&] { return read_shape(source).make(); });
  }
  return geometry;
}

}  // namespace topleft::format
