// The fixed-function vertex stage.
#include <hwy/cache_control.h>

#include <optional>

#include "rasterizer/geometry/lighting.h"
#include "rasterizer/geometry/stages.h"
#include "rasterizer/simd/fog.h"
#include "rasterizer/transformed.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {
namespace {

HWY_INLINE Float4 operator*(const Float4& v, const Matrix& m) {
  const auto column = [&](int c) HWY_ATTR {
    return v.x * splat(m(0, c)) + v.y * splat(m(1, c)) + v.z * splat(m(2, c)) + v.w * splat(m(3, c));
  };
  return {column(0), column(1), column(2), column(3)};
}

HWY_INLINE Float3 xyz(const Float4& v) { return {v.x, v.y, v.z}; }
HWY_INLINE Float4 extended(const Float3& v, float w) { return {v.x, v.y, v.z, splat(w)}; }

HWY_INLINE Rgba fetch_color(const Attribute* colors, const std::int32_t* vertices, const Color& if_absent) {
  if (!colors) return splat(if_absent);
  const Float4 v = fetch(*colors, vertices);
  return saturate(Rgba{v.x, v.y, v.z, v.w});
}

HWY_INLINE void store_rgba(const Rgba& c, float* to) { store_float4({c.r, c.g, c.b, c.a}, to); }

// Vertices as the camera sees them. Pre-transformed ones have no such space, and read as zero.
class CameraSpace {
 public:
  explicit CameraSpace(const Draw& draw) : draw_(draw), from_object_(draw.world * draw.view) {}

  HWY_INLINE Float3 position(const std::int32_t* vertices) const {
    if (draw_.pretransformed) return splat(Vec3{});
    return xyz(fetch(*draw_.mesh->positions(), vertices) * from_object_);
  }

  HWY_INLINE Float3 normal(const std::int32_t* vertices) {
    if (draw_.pretransformed || !draw_.mesh->normals()) return splat(Vec3{});
    if (!normals_from_object_) normals_from_object_ = normal_matrix(from_object_);
    Float3 n = xyz(extended(xyz(fetch(*draw_.mesh->normals(), vertices)), 0) * *normals_from_object_);
    if (!draw_.lighting || draw_.lighting->normalize_normals) n = normalized(n);
    return draw_.material.flip_normals ? n * splat(-1.f) : n;
  }

 private:
  const Draw& draw_;
  Matrix from_object_;
  std::optional<Matrix> normals_from_object_;
};

// A vector's worth from `vertex` on, since most meshes are read in order.
HWY_INLINE void prefetch(const Attribute& attribute, std::size_t vertex) {
  const float* const first = attribute.values.data() + vertex * attribute.components;
  for (int line = 0; line < 3 * kLanes; line += 16) hwy::Prefetch(first + line);
}

void transform_positions(Workbench& bench) {
  constexpr int kPrefetchAhead = 256;  // vertices
  const Draw& draw = *bench.draw->draw;
  const Attribute& positions = *draw.mesh->positions();
  const Matrix clip_from_object = bench.draw->clip_from_object;
  const bool pretransformed = draw.pretransformed;
  for (int i = 0, count = bench.vertex_count; i < count; i += kLanes) {
    prefetch(positions, bench.mesh_vertex[std::min(i + kPrefetchAhead, count - 1)]);
    Float4 position = fetch(positions, bench.mesh_vertex + i);
    if (!pretransformed) position = position * clip_from_object;
    store(position.x, bench.clip[0] + i);
    store(position.y, bench.clip[1] + i);
    store(position.z, bench.clip[2] + i);
    store(position.w, bench.clip[3] + i);
  }
}

// Lets the pixel stage read a varying straight from the mesh.
void point_at_mesh(Workbench& bench, int varying, const Attribute& attribute) {
  const auto stride = static_cast<std::uint32_t>(attribute.components);
  bench.varyings[varying] = {attribute.values.data() + std::size_t{stride} * bench.mesh_vertex[0], stride};
}

void pass_color(Workbench& bench, int varying, const Attribute* colors, const Color& if_absent) {
  if (colors && colors->unit_range && bench.in_mesh_order) return point_at_mesh(bench, varying, *colors);
  float* const out = allocate_varying(bench, varying);
  for (int i = 0; i < bench.vertex_count; i += kLanes)
    store_rgba(fetch_color(colors, bench.mesh_vertex + i, if_absent), out + 4 * i);
}

void light(Workbench& bench, bool with_specular) {
  const Draw& draw = *bench.draw->draw;
  const Material& material = draw.material;
  const Lights lights(*draw.lighting, draw.view, material.power);
  CameraSpace camera(draw);
  float* const diffuse_out = allocate_varying(bench, kDiffuseVarying);
  float* const specular_out = with_specular ? allocate_varying(bench, kSpecularVarying) : nullptr;

  for (int i = 0; i < bench.vertex_count; i += kLanes) {
    const std::int32_t* const vertices = bench.mesh_vertex + i;
    const Rgba color0 = fetch_color(draw.mesh->colors(0), vertices, kWhite);
    const Rgba color1 = fetch_color(draw.mesh->colors(1), vertices, kBlack);
    const auto pick = [&](ColorSource source, const Color& own) HWY_ATTR {
      if (source == ColorSource::color0 && draw.mesh->colors(0)) return color0;
      return source == ColorSource::color1 && draw.mesh->colors(1) ? color1 : splat(own);
    };
    const Illumination in =
        lights.illuminate(camera.position(vertices), camera.normal(vertices), with_specular);
    const Rgba diffuse = pick(material.diffuse_source, material.diffuse);
    const Rgba lit = pick(material.emissive_source, material.emissive) +
                     pick(material.ambient_source, material.ambient) * in.ambient + diffuse * in.diffuse;
    store_rgba(saturate(with_alpha(lit, diffuse)), diffuse_out + 4 * i);
    if (!with_specular) continue;
    store_rgba(saturate(with_alpha(pick(material.specular_source, material.specular) * in.specular, color1)),
               specular_out + 4 * i);
  }
}

HWY_INLINE F point_size(const Workbench& bench, const std::int32_t* vertices, F distance) {
  const Draw& draw = *bench.draw->draw;
  const PointState& points = draw.points;
  F size = draw.mesh->point_sizes() ? fetch(*draw.mesh->point_sizes(), vertices).x : splat(points.size);
  if (points.scale && !draw.pretransformed) {
    const Float3 s = splat(*points.scale);
    size =
        splat(-2 * bench.draw->viewport.scale_y) * size / hn::Sqrt(s.x + distance * (s.y + distance * s.z));
  }
  return clamp(size, splat(points.min_size), splat(points.max_size));
}

void fog_and_point_size(Workbench& bench) {
  const Draw& draw = *bench.draw->draw;
  const CameraSpace camera(draw);
  float* const out = allocate_varying(bench, kFogVarying);
  for (int i = 0; i < bench.vertex_count; i += kLanes) {
    const std::int32_t* const vertices = bench.mesh_vertex + i;
    const Float3 position = camera.position(vertices);
    const F distance = hn::Sqrt(dot(position, position));
    F fog = splat(1.f);
    if (bench.draw->has_vertex_fog) {
      const bool brought = draw.pretransformed || draw.fog->mode == FogMode::specular_alpha;
      fog = brought ? fetch_color(draw.mesh->colors(1), vertices, kBlack).a
                    : fog_factor(*draw.fog, draw.fog->range ? distance : hn::Abs(position.z));
    }
    store_float4({fog, point_size(bench, vertices, distance), splat(0.f), splat(0.f)}, out + 4 * i);
  }
}

// As the texture matrix takes them.
HWY_INLINE Float4 source_texcoords(const Draw& draw, const TextureStage& stage, CameraSpace* camera,
                                   const std::int32_t* vertices) {
  switch (stage.texcoord_source) {
    case TexcoordSource::position: return extended(camera->position(vertices), 1);
    case TexcoordSource::normal: return extended(camera->normal(vertices), 1);
    case TexcoordSource::reflection: {
      const Float3 to_eye = !draw.lighting || draw.lighting->local_viewer
                                ? normalized(camera->position(vertices)) * splat(-1.f)
                                : splat(Vec3{0, 0, -1});
      const Float3 normal = camera->normal(vertices);
      return extended(normal * (splat(2.f) * dot(to_eye, normal)) - to_eye, 1);
    }
    case TexcoordSource::mesh: break;
  }
  const Attribute* const set = draw.mesh->texcoords(stage.texcoord_set);
  const Float4 v = set ? fetch(*set, vertices) : extended(splat(Vec3{}), 1);
  const bool two = !set || set->components == 2;
  return two && stage.transform ? Float4{v.x, v.y, splat(1.f), splat(0.f)} : v;
}

HWY_INLINE Float4 transformed(const Float4& coords, const TextureTransform& transform) {
  const Float4 v = coords * transform.matrix;
  F parts[4] = {v.x, v.y, v.z, v.w};
  const F divisor = transform.projected ? parts[transform.count - 1] : splat(1.f);
  for (int k = transform.count - (transform.projected ? 1 : 0); k < 4; ++k) parts[k] = splat(0.f);
  return {parts[0], parts[1], parts[2], divisor};
}

void texcoords(Workbench& bench, int stage_index, bool all_components) {
  const Draw& draw = *bench.draw->draw;
  const TextureStage& stage = draw.stages[stage_index];
  const bool generated = stage.texcoord_source != TexcoordSource::mesh;
  const Attribute* const set = draw.mesh->texcoords(stage.texcoord_set);
  if (!generated && !stage.transform && set && bench.in_mesh_order && !all_components) {
    if (set->components >= texcoord_components(stage))
      return point_at_mesh(bench, kTexcoordVarying + stage_index, *set);
  }
  std::optional<CameraSpace> camera;
  if (generated) camera.emplace(draw);
  float* const out = allocate_varying(bench, kTexcoordVarying + stage_index);
  for (int i = 0; i < bench.vertex_count; i += kLanes) {
    const Float4 coords = source_texcoords(draw, stage, camera ? &*camera : nullptr, bench.mesh_vertex + i);
    store_float4(stage.transform ? transformed(coords, *stage.transform) : extended(xyz(coords), 1),
                 out + 4 * i);
  }
}

}  // namespace

void transform_fixed(Workbench& bench, bool for_pixels) {
  const bool all_varyings = !for_pixels;
  const PreparedDraw& prepared = *bench.draw;
  const Draw& draw = *prepared.draw;
  transform_positions(bench);
  const bool shades = prepared.shades || all_varyings;
  if (prepared.corners == 1 || (shades && prepared.has_vertex_fog) || all_varyings) fog_and_point_size(bench);
  if (!shades) return;

  const bool with_specular = prepared.has_specular || all_varyings;
  if (draw.lighting && !draw.pretransformed) {
    light(bench, with_specular);
  } else {
    if (prepared.has_diffuse || all_varyings)
      pass_color(bench, kDiffuseVarying, draw.mesh->colors(0), kWhite);
    if (with_specular) pass_color(bench, kSpecularVarying, draw.mesh->colors(1), kBlack);
  }
  for (int stage = 0; stage < std::ssize(draw.stages); ++stage) {
    if (draw.stages[stage].source.bound() || all_varyings) texcoords(bench, stage, all_varyings);
  }
}

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
