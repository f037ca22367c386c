// Every number that widens a bound, with its source. "§" is the Direct3D 11.3 Functional Specification.
// None may be changed to make a scene pass: a device that exceeds one gets a recorded deviation.
#pragma once

namespace topleft::golden::tolerance {

// Half a unit in the last place of a float, relative: the error of one addition or multiplication (§3.1.3.1).
inline constexpr double kFloat = 0x1p-24;
// A unit in the last place of a half, relative, and the least half above zero (§3.1.5).
inline constexpr double kHalf = 0x1p-10, kLeastHalf = 0x1p-24;

// Any conversion from float to fixed point or UNORM, in steps of the result (§3.2.3.6, §3.2.4.1).
inline constexpr double kConversion = 0.6;
// Steps to a pixel in snapped positions (§3.4.1), and the least steps to a texel or a mip level (§7.18).
inline constexpr double kSteps = 256;
inline constexpr double kSubpixel = kConversion / kSteps;

// In pixels: no guard band reaches further than 16.8 fixed point does.
inline constexpr double kGuardBand = 32768;

// Roundings, each relative to the viewport's size, on the way from clip space to pixels (§15.6).
inline constexpr double kViewportRoundings = 2.5;
// The same for the way back, which pre-transformed vertices take first.
inline constexpr double kPretransformedRoundings = 1.5;
// In a + t * (b - a), which makes a vertex on a clip plane (§15.4).
inline constexpr double kClipRoundings = 3;
// In setting up a plane equation and evaluating it (§15.16.2).
inline constexpr double kPlaneRoundings = 4;

// The LOD may come from the longer derivative or from the footprint's ellipse, and lengths may be
// approximated. The rules set no limit (§7.18.11). An NVIDIA H100 takes max + 11/32 min for a length, which
// is within 0.081 of a level, and holds the result in 1/256; llvmpipe is closer.
inline constexpr double kLod = 0.09;
// In a quad that lies across a seam of a cube, the same GPU measured -0.73 to +0.48.
inline constexpr double kCubeSeamLod = 0.75;

// The tangent of the angle by which anisotropic taps may miss the axis: it quantises directions to 2.8
// degrees.
inline constexpr double kTapDirection = 0.05;

// A filter's result is no worse than one step of an 8-bit format (§7.18.16.2).
inline constexpr double kFilter = 1.0 / 255;
// With finer texels the weights may still be whole 256ths (§7.18.8). Half a step in each of a trilinear
// read's eight moves the result by this share of the taps' contrast.
inline constexpr double kWeights = 2 / kSteps;
// Decoding sRGB, in steps of the encoded value (§3.2.3.7).
inline constexpr double kSrgbDecoding = 0.5;
// Decoding a block: this share of the distance between its endpoints, plus a step of the format (§19.5.2).
inline constexpr double kBlockDecoding = 0.03;

// A blender may round each of its two products to the target's precision (§17.5): half a step each.
inline constexpr double kBlendSteps = 1;
// The rounding of a resolve is not given (§19.2.4); averaging pairs in the target's precision costs this.
inline constexpr double kResolveSteps = 1;

// Shader instructions (§3.1.3.2, §22.10). Division is a one-ULP reciprocal and a product; rsq, exp and log
// are relative, but log is absolute near 1; sin and cos are absolute within 100 pi.
inline constexpr double kDivision = 3 * kFloat;
inline constexpr double kElementary = 0x1p-21;
inline constexpr double kSine = 0.0008;

// Direct3D 9 gives no tolerances. A colour may be held in 15 bits; lighting and vertex fog are a few dozen
// float operations, whose error a specular power multiplies; so is a generated coordinate, without the power.
inline constexpr double kColorArithmetic = 0x1p-15;
inline constexpr double kLighting = 0x1p-12;
inline constexpr double kTexcoordArithmetic = 0x1p-20;

}  // namespace topleft::golden::tolerance
