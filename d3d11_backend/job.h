// What the two halves of the back end say to each other. The portable half turns a Frame into a Job, in which
// everything has a direct counterpart in Direct3D 11; the native half makes the calls.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "d3d11_backend/device.h"

namespace topleft::d3d11 {

// Names a buffer, texture or program that stays on the device from job to job. 0 is none.
using Id = std::uint32_t;
using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint32_t>;

// An upload to a new Id makes the object.
struct BufferUpload {
  Id id = 0;
  bool indices = false;
  std::uint32_t offset = 0;
  Bytes bytes;
};

struct TextureRegion {
  int face = 0, level = 0;
  Rect rect;
  std::uint32_t pitch = 0;
  Bytes bytes;
};

struct TextureUpload {
  Id id = 0;
  Format format = Format::rgba8;
  int width = 0, height = 0, levels = 0, faces = 0;
  std::vector<TextureRegion> regions;  // at first, all levels of each face in turn
};

struct Semantic {
  std::string name;
  std::uint32_t index = 0;
};

struct NamedText {
  std::string name, text;
};

// A vertex and a pixel shader: either as bytecode, in which each resource's register is its place in the
// DrawCall's list, or as HLSL, where the compiler picks registers and these names find them.
struct ProgramUpload {
  Id id = 0;
  std::vector<Semantic> inputs;
  Bytes vertex_code, pixel_code;
  std::string source, source_name, vertex_entry, pixel_entry;
  std::vector<NamedText> includes, defines;
  std::vector<std::string> buffer_names, texture_names, sampler_names;
};

// Feeds one input of a program from a packed array of 32-bit components.
struct VertexStream {
  Id buffer = 0;
  std::uint8_t components = 0;
  bool integer = false;
  bool per_instance = false;
  bool operator==(const VertexStream&) const = default;
};

struct TextureView {
  Id texture = 0;
  int target = kNoTarget;
};

struct SamplerDesc {
  Sampler sampler;
  bool comparison = false;
  bool operator==(const SamplerDesc&) const = default;
};

struct RasterizerDesc {
  Cull cull = Cull::none;
  Fill fill = Fill::solid;
  bool front_ccw = false, depth_clip = true;
  DepthBias bias;
  bool operator==(const RasterizerDesc&) const = default;
};

struct DepthStencilDesc {
  DepthState depth;
  std::optional<StencilState> stencil;
  bool operator==(const DepthStencilDesc&) const = default;
};

struct BlendDesc {
  std::optional<BlendState> blend;
  std::uint8_t write_mask = kAllChannels;
  std::uint8_t written_targets = 1;  // a bit for each output of the pixel shader
  bool alpha_to_coverage = false;
  std::uint32_t sample_mask = 0xFFFFFFFF;
  bool operator==(const BlendDesc&) const = default;
};

struct DrawCall {
  Id program = 0;
  std::vector<VertexStream> streams;
  Id indices = 0;
  Topology topology = Topology::triangle_list;  // never a fan
  std::uint32_t first = 0, count = 0, first_instance = 0, instance_count = 1;
  std::int32_t base_vertex = 0;

  Words constants;  // indices into Job::constants
  std::vector<TextureView> textures;
  std::vector<SamplerDesc> samplers;

  Viewport viewport;
  Rect scissor;
  RasterizerDesc rasterizer;
  DepthStencilDesc depth_stencil;
  BlendDesc blend;
  int query = -1;
};

struct JobPass {
  std::vector<int> color_targets;
  int depth_target = kNoTarget;
  std::optional<Color> clear_color;
  std::optional<float> clear_depth;
  std::optional<std::uint8_t> clear_stencil;
  std::vector<DrawCall> draws;
};

struct JobTarget {
  Format format = Format::rgba8;
  int width = 0, height = 0, samples = 1;
  bool read_back = false;
  // What a row of the read-back holds. Depth comes as r32f, or with its stencil as rg32f.
  Format read_format = Format::rgba8;
  std::uint32_t read_pitch = 0;
  Id depth_reader = 0;  // the program that copies sample 0 of a depth target; see depth_reader.h
  bool operator==(const JobTarget&) const = default;
};

struct Job {
  bool from_scratch = false;  // the device first forgets every Id
  std::vector<Id> released;
  std::vector<BufferUpload> buffers;
  std::vector<TextureUpload> textures;
  std::vector<ProgramUpload> programs;
  std::vector<Words> constants;  // each a multiple of 16 bytes
  std::vector<JobTarget> targets;
  std::vector<JobPass> passes;
  std::uint32_t queries = 0;
  int presented_target = kNoTarget;  // of 8-bit RGBA
  WindowSettings window;
};

struct Request {
  enum class Kind : std::uint8_t { list, open, draw };
  Kind kind = Kind::list;
  std::string adapter;  // these two open a device
  bool debug = false;
  Job job;
};

struct Reply {
  enum class Status : std::uint8_t { done, failed, unavailable, device_lost };
  Status status = Status::done;
  std::string error;
  std::vector<std::string> messages;
  std::vector<DeviceInfo> devices;
  std::vector<Bytes> targets;
  std::vector<QueryResult> queries;
  WindowInput window;
};

// The native half: in this process on Windows, and behind a pipe elsewhere.
class Connection {
 public:
  virtual ~Connection() = default;
  // Throws Error if the other side is gone.
  virtual Reply exchange(const Request& request) = 0;
};

// Throws Unavailable.
std::unique_ptr<Connection> connect(const DeviceOptions& options);

}  // namespace topleft::d3d11
