#include "d3d11_backend/native/target.h"

#include <cstring>
#include <utility>

#include "d3d11_backend/native/formats.h"
#include "d3d11_backend/native/resources.h"
#include "d3d11_backend/native/states.h"

namespace topleft::d3d11 {

DeviceTarget::DeviceTarget(Gpu gpu, const JobTarget& desc, DeviceProgram* depth_reader)
    : gpu_(std::move(gpu)),
      desc_(desc),
      depth_reader_(depth_reader),
      main_(make_surface(desc.format, desc.samples)) {}

D3D11_TEXTURE2D_DESC DeviceTarget::shape(Format format) const {
  return {.Width = UINT(desc_.width),
          .Height = UINT(desc_.height),
          .MipLevels = 1,
          .ArraySize = 1,
          .Format = view_formats(format).storage,
          .SampleDesc = {1, 0}};
}

DeviceTarget::Surface DeviceTarget::make_surface(Format format, int samples) const {
  const bool depth = view_formats(format).depth();
  const bool multisampled = samples > 1;
  D3D11_TEXTURE2D_DESC desc = shape(format);
  desc.SampleDesc = {UINT(samples), multisampled ? UINT(D3D11_STANDARD_MULTISAMPLE_PATTERN) : 0};
  desc.BindFlags = D3D11_BIND_SHADER_RESOURCE | (depth ? D3D11_BIND_DEPTH_STENCIL : D3D11_BIND_RENDER_TARGET);
  Surface surface;
  check(gpu_.device->CreateTexture2D(&desc, nullptr, &surface.texture),
        concat("make a target of ", desc_.width, "x", desc_.height, " pixels and ", samples,
               " sample(s) each"));
  if (depth) {
    const D3D11_DEPTH_STENCIL_VIEW_DESC view{
        .Format = dxgi_format(format),
        .ViewDimension = multisampled ? D3D11_DSV_DIMENSION_TEXTURE2DMS : D3D11_DSV_DIMENSION_TEXTURE2D};
    check(gpu_.device->CreateDepthStencilView(surface.texture.Get(), &view, &surface.depth),
          "make a depth view");
  } else {
    check(gpu_.device->CreateRenderTargetView(surface.texture.Get(), nullptr, &surface.color),
          "make a target view");
  }
  return surface;
}

void DeviceTarget::clear(std::optional<Color> color, std::optional<float> depth,
                         std::optional<std::uint8_t> stencil) {
  touch();
  if (main_.color && color) {
    const float channels[] = {color->r, color->g, color->b, color->a};
    gpu_.context->ClearRenderTargetView(main_.color.Get(), channels);
  }
  const bool clears_stencil = stencil && view_formats(desc_.format).stencil != DXGI_FORMAT_UNKNOWN;
  const UINT parts = (depth ? D3D11_CLEAR_DEPTH : 0) | (clears_stencil ? D3D11_CLEAR_STENCIL : 0);
  if (main_.depth && parts != 0) {
    gpu_.context->ClearDepthStencilView(main_.depth.Get(), parts, depth.value_or(1), stencil.value_or(0));
  }
}

ID3D11Texture2D& DeviceTarget::snapshot() {
  if (!snapshot_.texture) snapshot_ = make_surface(desc_.format, 1);
  if (!std::exchange(snapshot_current_, true)) {
    if (desc_.samples == 1) {
      gpu_.context->CopyResource(snapshot_.texture.Get(), main_.texture.Get());
    } else if (main_.color) {
      // Wine averages sRGB as light only if the last thing that it drew to was sRGB too.
      constexpr float kAnyColor[4] = {1, 1, 1, 1};
      gpu_.context->ClearRenderTargetView(snapshot_.color.Get(), kAnyColor);
      gpu_.context->ResolveSubresource(snapshot_.texture.Get(), 0, main_.texture.Get(), 0,
                                       dxgi_format(desc_.format));
    } else {
      draw_depth_into(snapshot_);
    }
  }
  return *snapshot_.texture.Get();
}

ID3D11ShaderResourceView* DeviceTarget::snapshot_view() {
  ID3D11Texture2D& texture = snapshot();
  if (!snapshot_view_) snapshot_view_ = make_shader_view(gpu_, texture, view_formats(desc_.format).sampled);
  return snapshot_view_.Get();
}

// Direct3D cannot resolve depth, and Wine lays out packed depth in its own way; a shader has neither trouble.
void DeviceTarget::draw_depth_into(const Surface& surface) {
  const ViewFormats formats = view_formats(desc_.format);
  ComPtr<ID3D11ShaderResourceView> depth = make_shader_view(gpu_, *main_.texture.Get(), formats.sampled),
                                   stencil;
  if (formats.stencil != DXGI_FORMAT_UNKNOWN)
    stencil = make_shader_view(gpu_, *main_.texture.Get(), formats.stencil);

  ID3D11DeviceContext& context = *gpu_.context.Get();
  context.ClearState();
  context.OMSetRenderTargets(surface.color ? 1 : 0, surface.color.GetAddressOf(), surface.depth.Get());
  context.PSSetShaderResources(0, 1, depth.GetAddressOf());
  context.PSSetShaderResources(1, 1, stencil.GetAddressOf());
  context.IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  set_state(gpu_, Viewport{0, 0, float(desc_.width), float(desc_.height)});
  set_state(gpu_, DepthStencilDesc{{.compare = Compare::always}});
  depth_reader_->bind({});
  context.Draw(3, 0);
  context.ClearState();
}

Bytes DeviceTarget::read_back() {
  ID3D11Texture2D* source = main_.texture.Get();
  if (main_.depth) {
    if (!depth_as_color_.texture) depth_as_color_ = make_surface(desc_.read_format, 1);
    draw_depth_into(depth_as_color_);
    source = depth_as_color_.texture.Get();
  } else if (desc_.samples > 1) {
    source = &snapshot();
  }

  if (!staging_) {
    D3D11_TEXTURE2D_DESC desc = shape(desc_.read_format);
    desc.Usage = D3D11_USAGE_STAGING;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    check(gpu_.device->CreateTexture2D(&desc, nullptr, &staging_), "make a staging texture");
  }
  gpu_.context->CopyResource(staging_.Get(), source);

  const std::size_t pitch = desc_.read_pitch;
  Bytes bytes(pitch * desc_.height);
  D3D11_MAPPED_SUBRESOURCE mapped{};
  check(gpu_.context->Map(staging_.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read a target back");
  for (std::size_t y = 0; y < std::size_t(desc_.height); ++y) {
    std::memcpy(&bytes[y * pitch], static_cast<const std::uint8_t*>(mapped.pData) + y * mapped.RowPitch,
                pitch);
  }
  gpu_.context->Unmap(staging_.Get(), 0);
  return bytes;
}

}  // namespace topleft::d3d11
