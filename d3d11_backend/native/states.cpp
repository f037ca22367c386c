#include "d3d11_backend/native/states.h"

#include <algorithm>

namespace topleft::d3d11 {
namespace {

// For enumerations that have Direct3D's order. Its own count from 1.
template <class Theirs, class Ours>
constexpr Theirs same_order(Ours value) {
  return static_cast<Theirs>(static_cast<int>(value) + 1);
}
static_assert(same_order<D3D11_COMPARISON_FUNC>(Compare::always) == D3D11_COMPARISON_ALWAYS);
static_assert(same_order<D3D11_STENCIL_OP>(StencilOp::decr) == D3D11_STENCIL_OP_DECR);
static_assert(same_order<D3D11_BLEND_OP>(BlendOp::max) == D3D11_BLEND_OP_MAX);
static_assert(same_order<D3D11_BLEND>(BlendFactor::src_alpha_sat) == D3D11_BLEND_SRC_ALPHA_SAT);
static_assert(same_order<D3D11_TEXTURE_ADDRESS_MODE>(Address::mirror_once) ==
              D3D11_TEXTURE_ADDRESS_MIRROR_ONCE);

D3D11_BLEND color_factor(BlendFactor factor) {
  if (factor == BlendFactor::constant) return D3D11_BLEND_BLEND_FACTOR;
  if (factor == BlendFactor::inv_constant) return D3D11_BLEND_INV_BLEND_FACTOR;
  return same_order<D3D11_BLEND>(factor);
}

// Direct3D refuses colour factors in the alpha equation.
D3D11_BLEND alpha_factor(BlendFactor factor) {
  switch (factor) {
    case BlendFactor::src_color: return D3D11_BLEND_SRC_ALPHA;
    case BlendFactor::inv_src_color: return D3D11_BLEND_INV_SRC_ALPHA;
    case BlendFactor::dst_color: return D3D11_BLEND_DEST_ALPHA;
    case BlendFactor::inv_dst_color: return D3D11_BLEND_INV_DEST_ALPHA;
    case BlendFactor::src_alpha_sat: return D3D11_BLEND_ONE;
    default: return color_factor(factor);
  }
}

D3D11_DEPTH_STENCILOP_DESC stencil_face(const StencilFace& face) {
  return {same_order<D3D11_STENCIL_OP>(face.fail), same_order<D3D11_STENCIL_OP>(face.depth_fail),
          same_order<D3D11_STENCIL_OP>(face.pass), same_order<D3D11_COMPARISON_FUNC>(face.compare)};
}

D3D11_FILTER filter_of(const SamplerDesc& state) {
  const Sampler& sampler = state.sampler;
  int filter = state.comparison ? D3D11_FILTER_COMPARISON_MIN_MAG_MIP_POINT : 0;
  if (sampler.max_anisotropy > 1) filter |= D3D11_FILTER_ANISOTROPIC;
  if (sampler.min == Filter::linear) filter |= D3D11_FILTER_MIN_LINEAR_MAG_MIP_POINT;
  if (sampler.mag == Filter::linear) filter |= D3D11_FILTER_MIN_POINT_MAG_LINEAR_MIP_POINT;
  if (sampler.mip == MipFilter::linear) filter |= D3D11_FILTER_MIN_MAG_POINT_MIP_LINEAR;
  return static_cast<D3D11_FILTER>(filter);
}

}  // namespace

void set_state(const Gpu& gpu, const RasterizerDesc& state) {
  const bool culls_front = (state.cull == Cull::ccw) == state.front_ccw;
  const D3D11_CULL_MODE cull = culls_front ? D3D11_CULL_FRONT : D3D11_CULL_BACK;
  const D3D11_RASTERIZER_DESC desc{
      .FillMode = state.fill == Fill::solid ? D3D11_FILL_SOLID : D3D11_FILL_WIREFRAME,
      .CullMode = state.cull == Cull::none ? D3D11_CULL_NONE : cull,
      .FrontCounterClockwise = state.front_ccw,
      .DepthBias = state.bias.constant,
      .DepthBiasClamp = state.bias.clamp,
      .SlopeScaledDepthBias = state.bias.slope,
      .DepthClipEnable = state.depth_clip,
      .ScissorEnable = TRUE};
  ComPtr<ID3D11RasterizerState> object;
  check(gpu.device->CreateRasterizerState(&desc, &object), "make a rasterizer state");
  gpu.context->RSSetState(object.Get());
}

void set_state(const Gpu& gpu, const DepthStencilDesc& state) {
  const StencilState stencil = state.stencil.value_or(StencilState{});
  const D3D11_DEPTH_STENCIL_DESC desc{
      .DepthEnable = state.depth.test,
      .DepthWriteMask = state.depth.write ? D3D11_DEPTH_WRITE_MASK_ALL : D3D11_DEPTH_WRITE_MASK_ZERO,
      .DepthFunc = same_order<D3D11_COMPARISON_FUNC>(state.depth.compare),
      .StencilEnable = state.stencil.has_value(),
      .StencilReadMask = stencil.read_mask,
      .StencilWriteMask = stencil.write_mask,
      .FrontFace = stencil_face(stencil.front),
      .BackFace = stencil_face(stencil.back)};
  ComPtr<ID3D11DepthStencilState> object;
  check(gpu.device->CreateDepthStencilState(&desc, &object), "make a depth and stencil state");
  gpu.context->OMSetDepthStencilState(object.Get(), stencil.reference);
}

void set_state(const Gpu& gpu, const BlendDesc& state) {
  const BlendState blend = state.blend.value_or(BlendState{});
  const BlendEquation alpha = blend.alpha.value_or(blend.color);
  D3D11_BLEND_DESC desc{.AlphaToCoverageEnable = state.alpha_to_coverage, .IndependentBlendEnable = TRUE};
  for (int i = 0; i < D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT; ++i) {
    // OpenGL would fill a target that the shader does not write with anything at all.
    const std::uint8_t write_mask = (state.written_targets >> i & 1) ? state.write_mask : 0;
    desc.RenderTarget[i] = {state.blend.has_value(),
                            color_factor(blend.color.src),
                            color_factor(blend.color.dst),
                            same_order<D3D11_BLEND_OP>(blend.color.op),
                            alpha_factor(alpha.src),
                            alpha_factor(alpha.dst),
                            same_order<D3D11_BLEND_OP>(alpha.op),
                            write_mask};
  }
  ComPtr<ID3D11BlendState> object;
  check(gpu.device->CreateBlendState(&desc, &object), "make a blend state");
  const float constant[] = {blend.constant.r, blend.constant.g, blend.constant.b, blend.constant.a};
  gpu.context->OMSetBlendState(object.Get(), constant, state.sample_mask);
}

void set_state(const Gpu& gpu, const Viewport& viewport) {
  const D3D11_VIEWPORT desc{viewport.x,      viewport.y,         viewport.width,
                            viewport.height, viewport.min_depth, viewport.max_depth};
  gpu.context->RSSetViewports(1, &desc);
}

void set_state(const Gpu& gpu, const Rect& scissor) {
  const D3D11_RECT rect{scissor.left, scissor.top, scissor.right, scissor.bottom};
  gpu.context->RSSetScissorRects(1, &rect);
}

ComPtr<ID3D11SamplerState> make_sampler(const Gpu& gpu, const SamplerDesc& state) {
  const Sampler& sampler = state.sampler;
  const Color& border = sampler.border;
  D3D11_SAMPLER_DESC desc{.Filter = filter_of(state),
                          .AddressU = same_order<D3D11_TEXTURE_ADDRESS_MODE>(sampler.address_u),
                          .AddressV = same_order<D3D11_TEXTURE_ADDRESS_MODE>(sampler.address_v),
                          .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
                          .MipLODBias = std::clamp(sampler.lod_bias, -16.0f, 15.99f),
                          .MaxAnisotropy = sampler.max_anisotropy,
                          .ComparisonFunc = same_order<D3D11_COMPARISON_FUNC>(sampler.compare),
                          .BorderColor = {border.r, border.g, border.b, border.a},
                          .MinLOD = sampler.min_lod,
                          .MaxLOD = std::max(sampler.min_lod, sampler.max_lod)};
  if (sampler.mip == MipFilter::none && sampler.max_anisotropy == 1) {
    // Direct3D 11 has no such filter. A limit of 0 would always choose the mag filter; one of a quarter keeps
    // the choice, and still rounds to the top level.
    constexpr float kLimit = 0.25f;
    desc.MinLOD = std::min(desc.MinLOD, kLimit);
    desc.MaxLOD = std::min(desc.MaxLOD, kLimit);
  }
  ComPtr<ID3D11SamplerState> object;
  check(gpu.device->CreateSamplerState(&desc, &object), "make a sampler");
  return object;
}

}  // namespace topleft::d3d11
