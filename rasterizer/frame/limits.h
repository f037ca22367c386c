// Every limit on input. Past one, topleft refuses before it allocates.
#pragma once

#include <cstdint>

namespace topleft::limits {

// Direct3D 11's own limits.
inline constexpr int kImageSide = 16384;  // targets and textures
inline constexpr int kMipLevels = 15;
inline constexpr int kColorTargets = 8;  // in one pass
inline constexpr int kSamples = 8;
inline constexpr int kAnisotropy = 16;
inline constexpr int kAttributes = 32;  // vertex inputs or varyings, of four components each
inline constexpr float kViewportBound = 32767;

// Direct3D 9's.
inline constexpr int kTextureStages = 8;
inline constexpr int kLights = 8;
inline constexpr float kPointSize = 8192;

// Meshes and frames.
inline constexpr std::uint64_t kVertices = 1u << 27;  // in one mesh
inline constexpr std::uint64_t kIndices = 1u << 29;
inline constexpr std::uint64_t kDraws = 1u << 22;         // in one frame
inline constexpr std::uint64_t kPrimitives = 1ull << 31;  // in one frame, instances counted
inline constexpr int kTargets = 64;
inline constexpr int kPasses = 4096;
inline constexpr std::uint64_t kTargetBytes = 4ull << 30;   // all targets of a frame, samples counted
inline constexpr std::uint64_t kTextureBytes = 2ull << 30;  // one texture, as the sampler stores it

// Shaders.
inline constexpr std::uint32_t kLoopIterations = 1u << 16;      // over all loops of one invocation
inline constexpr std::uint32_t kSpirvWords = 1u << 22;          // in one module, and its ids
inline constexpr std::uint32_t kShaderInstructions = 1u << 18;  // scalar ones, with every call inlined
inline constexpr std::uint32_t kShaderScalars = 1u << 16;       // in all variables of a stage
inline constexpr std::uint32_t kShaderNesting = 64;             // of types, and of loops and calls
inline constexpr std::uint64_t kLoweringSteps = 1u << 25;       // bounds the time that a shader takes to load
inline constexpr std::uint32_t kConstantBufferWords = 4096 * 4;
inline constexpr int kConstantBuffers = 14;
inline constexpr int kShaderTextures = 128;
inline constexpr int kShaderSamplers = 16;
inline constexpr std::uint64_t kShaderSourceBytes = 1u << 22;  // in all files of one shader
inline constexpr std::uint32_t kShaderFiles = 256;             // that one shader includes

// Scenes.
inline constexpr int kJsonDepth = 64;
inline constexpr std::uint64_t kJsonValues = 1u << 28;
inline constexpr std::uint64_t kSceneBytes = 4ull << 30;  // all that one scene loads or makes, but its models
inline constexpr std::uint64_t kShapeCells = 1u << 24;    // in one generated mesh
inline constexpr int kTextSize = 1024;                    // the height of a line, in pixels
inline constexpr std::uint64_t kTextBytes = 1u << 20;     // in one draw

// Files.
inline constexpr std::uint64_t kFileBytes = 2ull << 30;
inline constexpr std::uint64_t kModelBytes = 8ull << 30;  // decoded, in one model or in all of one scene
inline constexpr int kGltfDepth = 128;                    // of nested JSON
// Elements of a glTF accessor without data, beyond one for each byte of the buffers.
inline constexpr std::uint64_t kGltfZeros = 1u << 20;
inline constexpr std::uint64_t kPolygonCorners = 1u << 13;  // of one face in an OBJ file

}  // namespace topleft::limits
