#include "d3d11_backend/resource_cache.h"

#include <algorithm>
#include <utility>

#include "d3d11_backend/index_list.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/frame/resample.h"

namespace topleft::d3d11 {
namespace {

TextureRegion region_of(ImageView level, Format format, int face, int index, Rect rect) {
  const ImageView part{rect.right - rect.left, rect.bottom - rect.top, level.format,
                       level.row(row_count(level.format, rect.top)) + row_bytes(level.format, rect.left),
                       level.pitch};
  TextureRegion region{face, index, rect, static_cast<std::uint32_t>(row_bytes(format, part.width))};
  if (format != part.format) {
    region.bytes = convert(part, format).bytes;
    return region;
  }
  region.bytes.reserve(std::size_t{region.pitch} * row_count(format, part.height));
  for (int y = 0; y < row_count(format, part.height); ++y) {
    region.bytes.insert(region.bytes.end(), part.row(y), part.row(y) + region.pitch);
  }
  return region;
}

// `changed` is a part of the top level.
TextureUpload upload_of(Id id, const Texture& texture, const Rect& changed) {
  const Format format = device_format(texture.format());
  TextureUpload upload{id, format, texture.width(), texture.height(), texture.levels(), texture.faces()};
  // Compressed textures have mips of their own, which an update leaves alone.
  const bool top_only = info(format).compressed && changed != Rect{0, 0, texture.width(), texture.height()};
  for (int face = 0; face < texture.faces(); ++face) {
    Rect rect = changed;
    for (int level = 0; level < (top_only ? 1 : texture.levels()); ++level) {
      if (level > 0) rect = shrunk_rect(texture.level(face, level - 1), texture.level(face, level), rect);
      upload.regions.push_back(region_of(texture.level(face, level), format, face, level, rect));
    }
  }
  return upload;
}

}  // namespace

Format device_format(Format format) {
  if (format == Format::l8) return Format::rgba8;
  // Nothing samples a texture's stencil, and Wine lays it out in its own way.
  return info(format).stencil ? Format::d32f : format;
}

void ResourceCache::release(Id id) {
  if (id != 0) job_->released.push_back(id);
}

void ResourceCache::begin(Job& job) {
  job_ = &job;
  std::erase_if(textures_, [&](const auto& entry) {
    const bool dead = entry.second.owner.expired();
    if (dead) release(entry.second.copy.id);
    return dead;
  });
  for (auto entry = meshes_.begin(); entry != meshes_.end();) {
    HeldMesh& mesh = entry->second;
    const bool dead = mesh.owner.expired();
    for (auto derived = mesh.derived.begin(); derived != mesh.derived.end();) {
      const bool kept = std::exchange(derived->second.used, false) && !dead;
      if (!kept) release(derived->second.id);
      derived = kept ? std::next(derived) : mesh.derived.erase(derived);
    }
    if (dead) {
      release(mesh.indices);
      for (const Copy& attribute : mesh.attributes) release(attribute.id);
    }
    entry = dead ? meshes_.erase(entry) : std::next(entry);
  }
}

template <class Word>
Id ResourceCache::upload(Id id, bool indices, std::span<const Word> words, std::size_t first_word) {
  if (words.empty()) return id;
  constexpr std::size_t kMostBytes = std::size_t{1} << 31;
  if (words.size_bytes() > kMostBytes)
    fail("a buffer of ", words.size_bytes(), " bytes is too large for Direct3D 11");
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  job_->buffers.push_back({id ? id : new_id(),
                           indices,
                           static_cast<std::uint32_t>(first_word * 4),
                           {bytes, bytes + words.size_bytes()}});
  return job_->buffers.back().id;
}

ResourceCache::HeldMesh& ResourceCache::held(const std::shared_ptr<const Mesh>& mesh) {
  const auto [entry, added] = meshes_.try_emplace(mesh.get());
  if (added) entry->second = {mesh, std::vector<Copy>(mesh->attributes().size())};
  return entry->second;
}

Id ResourceCache::vertices(const std::shared_ptr<const Mesh>& mesh, const Attribute& attribute) {
  Copy& copy = held(mesh).attributes[&attribute - mesh->attributes().data()];
  const std::span<const float> values = attribute.values;
  if (copy.id == 0) {
    copy.id = upload(0, false, values);
  } else if (copy.revision != mesh->revision()) {
    for (const Mesh::VertexRange& changed : mesh->changed_since(copy.revision)) {
      const std::size_t components = attribute.components, first = changed.first * components;
      upload(copy.id, false, values.subspan(first, changed.count * components), first);
    }
  }
  copy.revision = mesh->revision();
  return copy.id;
}

Id ResourceCache::indices(const std::shared_ptr<const Mesh>& mesh) {
  Id& id = held(mesh).indices;
  if (id == 0) id = upload(0, true, mesh->indices());
  return id;
}

const ResourceCache::Derived& ResourceCache::index_list(const Draw& draw, bool keep_ids) {
  const auto [entry, added] = held(draw.mesh).derived.try_emplace(
      {draw.topology, draw.first, draw.count, draw.base_vertex, keep_ids, 0, 0});
  if (added) {
    const IndexList list = make_index_list(draw, keep_ids);
    entry->second = {upload<std::uint32_t>(0, true, list.indices),
                     static_cast<std::uint32_t>(list.indices.size()), list.cuts, list.base_vertex};
  }
  entry->second.used = true;
  return entry->second;
}

const ResourceCache::Derived& ResourceCache::gathered(const Draw& draw, const Attribute& attribute) {
  const std::size_t number = 1 + (&attribute - draw.mesh->attributes().data());
  const auto [entry, added] = held(draw.mesh).derived.try_emplace(
      {draw.topology, draw.first, draw.count, draw.base_vertex, false, number, draw.mesh->revision()});
  if (added) {
    const IndexList list = make_index_list(draw, false);
    std::vector<float> values;
    for (const std::size_t index : list.indices) {
      const float* vertex = &attribute.values[index * attribute.components];
      values.insert(values.end(), vertex, vertex + attribute.components);
    }
    entry->second = {upload<float>(0, false, values), static_cast<std::uint32_t>(list.indices.size())};
  }
  entry->second.used = true;
  return entry->second;
}

Id ResourceCache::texture(const std::shared_ptr<const Texture>& texture) {
  HeldTexture& held = textures_[texture.get()];
  if (held.copy.id != 0 && held.copy.revision == texture->revision()) return held.copy.id;
  const Rect whole{0, 0, texture->width(), texture->height()};
  const std::vector<Rect> changed = texture->changed_since(held.copy.revision);
  // Direct3D cannot update a part of a depth texture.
  if (held.copy.id == 0 || changed == std::vector{whole} || info(texture->format()).depth) {
    release(std::exchange(held.copy.id, new_id()));
    job_->textures.push_back(upload_of(held.copy.id, *texture, whole));
  } else {
    for (const Rect& part : changed) job_->textures.push_back(upload_of(held.copy.id, *texture, part));
  }
  held.owner = texture;
  held.copy.revision = texture->revision();
  return held.copy.id;
}

}  // namespace topleft::d3d11
