// Direct3D 9's pixel pipeline on intervals: texture stages, specular, fog and the alpha test.
#include "golden/bounds/sampler.h"
#include "golden/bounds/shading.h"
#include "golden/bounds/tolerances.h"

namespace topleft::golden {
namespace {

constexpr Range kOne = 1;

Range4 splat(Range value) { return {value, value, value, value}; }
Range4 saturated(Color color) {
  return per_channel([&, all = exactly(color)](int c) { return saturate(all[c]); });
}
inline Range rounded(Range value) { return saturate(widen(value, tolerance::kColorArithmetic)); }

// a * weight + b * (1 - weight), which is linear in the weight.
Range blend(Range a, Range b, Range weight) {
  return hull(a * weight.lo + b * (1 - weight.lo), a * weight.hi + b * (1 - weight.hi));
}

bool is_bump(const TextureStage& stage) {
  return stage.color.op == StageOp::bump_env_map || stage.color.op == StageOp::bump_env_map_luminance;
}

bool reads_specular(const Draw& draw) {
  const auto reads = [](const StageFunction& f) {
    return f.arg0.source == StageSource::specular || f.arg1.source == StageSource::specular ||
           f.arg2.source == StageSource::specular;
  };
  return draw.specular || std::any_of(draw.stages.begin(), draw.stages.end(), [&](const TextureStage& stage) {
           return reads(stage.color) || reads(stage.alpha);
         });
}

// What a stage's arguments can name, indexed by StageSource.
struct Registers {
  std::array<Range4, 7> values;

  Range4& operator[](StageSource source) { return values[static_cast<int>(source)]; }
  Range read(StageSource source, int channel) const { return values[static_cast<int>(source)][channel]; }
  Range read(const StageArg& arg, int channel) const {
    const Range value = read(arg.source, arg.alpha_replicate ? 3 : channel);
    return arg.complement ? kOne - value : value;
  }
};

Range combine(const StageFunction& f, const Registers& in, int c) {
  const Range a = in.read(f.arg1, c), b = in.read(f.arg2, c);
  switch (f.op) {
    case StageOp::select_arg1:
    case StageOp::premodulate: return a;
    case StageOp::select_arg2: return b;
    case StageOp::modulate: return a * b;
    case StageOp::modulate_2x: return a * b * 2;
    case StageOp::modulate_4x: return a * b * 4;
    case StageOp::add: return a + b;
    case StageOp::add_signed: return a + b - 0.5;
    case StageOp::add_signed_2x: return (a + b - 0.5) * 2;
    case StageOp::subtract: return a - b;
    case StageOp::add_smooth: return kOne - (kOne - a) * (kOne - b);
    case StageOp::blend_diffuse_alpha: return blend(a, b, in.read(StageSource::diffuse, 3));
    case StageOp::blend_texture_alpha: return blend(a, b, in.read(StageSource::texture, 3));
    case StageOp::blend_factor_alpha: return blend(a, b, in.read(StageSource::factor, 3));
    case StageOp::blend_current_alpha: return blend(a, b, in.read(StageSource::current, 3));
    case StageOp::blend_texture_alpha_pm: return a + b * (kOne - in.read(StageSource::texture, 3));
    case StageOp::dot_product3: {
      Range sum = 0;
      for (int i = 0; i < 3; ++i) sum = sum + (in.read(f.arg1, i) - 0.5) * (in.read(f.arg2, i) - 0.5);
      return sum * 4;
    }
    case StageOp::multiply_add: return in.read(f.arg0, c) + a * b;
    case StageOp::lerp: return blend(a, b, in.read(f.arg0, c));
    case StageOp::modulate_alpha_add_color: return a + in.read(f.arg1, 3) * b;
    case StageOp::modulate_color_add_alpha: return a * b + in.read(f.arg1, 3);
    case StageOp::modulate_inv_alpha_add_color: return a + (kOne - in.read(f.arg1, 3)) * b;
    case StageOp::modulate_inv_color_add_alpha: return (kOne - a) * b + in.read(f.arg1, 3);
    case StageOp::bump_env_map:
    case StageOp::bump_env_map_luminance: break;
  }
  return in.read(StageSource::current, c);
}

class FixedFunction {
 public:
  FixedFunction(const Fragment& fragment, Latitude& latitude)
      : fragment_(fragment),
        primitive_(*fragment.primitive),
        draw_(fragment.draw()),
        latitude_(latitude),
        own_(fragment.quad_pixel()) {}

  Shaded shade() {
    Registers registers;
    const Range4 tint = saturated(draw_.tint), vertex_color = color(kDiffuseVarying);
    registers[StageSource::diffuse] = per_channel([&](int c) { return rounded(vertex_color[c] * tint[c]); });
    registers[StageSource::current] = registers[StageSource::diffuse];
    registers[StageSource::specular] = reads_specular(draw_) ? color(kSpecularVarying) : splat(0);
    registers[StageSource::factor] = saturated(draw_.texture_factor);
    registers[StageSource::temp] = splat(0);
    for (std::size_t stage = 0; stage < draw_.stages.size(); ++stage) run_stage(stage, registers);

    Shaded result{.color = registers[StageSource::current]};
    const Range fog = draw_.fog ? fog_factor(*draw_.fog) : kOne;
    for (int c = 0; c < 3; ++c) {
      Range& channel = result.color[c];
      if (draw_.specular) channel = rounded(channel + registers[StageSource::specular][c]);
      if (draw_.fog) channel = rounded(blend(channel, exactly(draw_.fog->color)[c], fog));
    }
    result.alpha = result.color[3];
    if (const auto& test = draw_.alpha_test) {
      const Range alpha = result.alpha * 255, reference = test->reference;
      result.kept =
          latitude_.settle(passes(test->compare, nearby_integers(alpha, tolerance::kConversion), reference),
                           passes(test->compare, std::nearbyint(alpha.mid()), reference).yes, Cause::edge);
    }
    return result;
  }

 private:
  const Interpolator& at(int pixel) {
    std::optional<Interpolator>& slot = interpolators_[pixel];
    return slot ? *slot : slot.emplace(fragment_.interpolator(pixel, latitude_));
  }

  std::array<double, 3> corner_values(std::size_t varying, int component) const {
    const std::vector<Vec4>& values = primitive_.geometry->vertices.varyings[varying];
    const auto of = [&](int corner) { return components(values[primitive_.vertices[corner]])[component]; };
    return {of(0), of(1), of(2)};
  }

  Range4 color(FixedVarying varying) {
    const auto leading =
        components(primitive_.geometry->vertices.varyings[varying][primitive_.leading_vertex]);
    return per_channel([&](int c) {
      const Range value =
          draw_.shade == Shade::flat ? leading[c] : at(own_).perspective(corner_values(varying, c));
      return saturate(widen(value, draw_.lighting && c < 3 ? tolerance::kLighting : 0));
    });
  }

  Coordinates coordinates(std::size_t index, int pixel) {
    const TextureStage& stage = draw_.stages[index];
    if (primitive_.kind == Primitive::Kind::point && draw_.points.sprite) {
      return {at(pixel).perspective({0, 1, 0}), at(pixel).perspective({0, 0, 1}), 0};
    }
    double scale = stage.texcoord_source == TexcoordSource::mesh ? 0 : 1;
    if (stage.transform) {
      for (const float entry : stage.transform->matrix.m) scale = std::max<double>(scale, std::abs(entry));
    }
    const auto component = [&](int c) {
      const Range value = at(pixel).perspective(corner_values(kTexcoordVarying + index, c));
      return widen(value, scale == 0 ? 0 : tolerance::kTexcoordArithmetic * (scale + value.magnitude()));
    };
    Coordinates result{component(0), component(1), stage.source.texture->is_cube() ? component(2) : 0};
    if (stage.transform && stage.transform->projected) {
      const Range divisor = component(3);
      for (Range& value : result) value = value / divisor;
    }
    return result;
  }

  // Where a bump stage's texel moves the next stage's coordinates.
  static void displace(Coordinates& at, const TextureStage& bump, const Range4& texel) {
    const bool is_signed = bump.source.texture && info(bump.source.texture->format()).floating;
    const Range du = is_signed ? texel[0] : texel[0] * 2 - 1, dv = is_signed ? texel[1] : texel[1] * 2 - 1;
    for (int c = 0; c < 2; ++c) {
      const Range moved = at[c] + du * bump.bump.matrix[c] + dv * bump.bump.matrix[2 + c];
      at[c] = widen(moved, tolerance::kTexcoordArithmetic * (1 + moved.magnitude()));
    }
  }

  // Reads a stage's texture: in the whole quad for a bump stage, whose texels feed the next derivatives.
  void read_texels(std::size_t index) {
    const TextureStage& stage = draw_.stages[index];
    if (!stage.source.texture) return texels_.fill(splat(1));
    const TextureStage* bump =
        index > 0 && is_bump(draw_.stages[index - 1]) ? &draw_.stages[index - 1] : nullptr;
    const bool whole_quad = is_bump(stage) || needs_derivatives(*stage.source.texture, stage.sampler);
    Lookup lookup;
    for (int pixel = 0; pixel < 4; ++pixel) {
      if (pixel != own_ && !whole_quad) continue;
      lookup.quad[pixel] = coordinates(index, pixel);
      if (bump != nullptr) displace(lookup.quad[pixel], *bump, texels_[pixel]);
    }
    for (int pixel = 0; pixel < 4; ++pixel) {
      if (pixel != own_ && !is_bump(stage)) continue;
      lookup.at = lookup.quad[pixel];
      Range4 texel = sample(*stage.source.texture, stage.sampler, lookup, latitude_);
      if (bump != nullptr && bump->color.op == StageOp::bump_env_map_luminance) {
        const Range luminance =
            saturate(texels_[pixel][2] * bump->bump.luminance_scale + bump->bump.luminance_offset);
        for (int c = 0; c < 3; ++c) texel[c] = texel[c] * luminance;
      }
      texels_[pixel] = texel;
    }
  }

  void run_stage(std::size_t index, Registers& registers) {
    const TextureStage& stage = draw_.stages[index];
    read_texels(index);
    if (is_bump(stage)) return;
    registers[StageSource::texture] = texels_[own_];
    registers[StageSource::constant] = saturated(stage.constant);
    const Range4 current = registers[StageSource::current];
    for (int c = 0; c < 4 && index > 0; ++c) {
      const TextureStage& before = draw_.stages[index - 1];
      if ((c < 3 ? before.color : before.alpha).op != StageOp::premodulate) continue;
      registers[StageSource::current][c] = current[c] * texels_[own_][c];
    }
    const Range4 result = per_channel([&](int c) {
      const bool as_color = c < 3 || stage.color.op == StageOp::dot_product3;
      return rounded(combine(as_color ? stage.color : stage.alpha, registers, c));
    });
    registers[StageSource::current] = current;
    registers[stage.to_temp ? StageSource::temp : StageSource::current] = result;
  }

  Range fog_factor(const Fog& fog) {
    if (!fog.per_pixel || fog.mode == FogMode::specular_alpha) {
      return saturate(widen(at(own_).perspective(corner_values(kFogVarying, 0)), tolerance::kLighting));
    }
    const Matrix& m = draw_.projection;
    const bool affine = m(0, 3) == 0 && m(1, 3) == 0 && m(2, 3) == 0 && m(3, 3) == 1;
    const Range distance = affine && !draw_.pretransformed ? at(own_).depth(Format::d32f) : at(own_).w();
    Range factor = (Range{fog.end} - distance) / (Range{fog.end} - fog.start);
    if (fog.mode != FogMode::linear) {
      Range exponent = distance * fog.density;
      if (fog.mode == FogMode::exp2) exponent = abs(exponent) * abs(exponent);
      factor = {std::exp(-exponent.hi), std::exp(-exponent.lo)};
    }
    return saturate(widen(factor, tolerance::kColorArithmetic));
  }

  const Fragment& fragment_;
  const Primitive& primitive_;
  const Draw& draw_;
  Latitude& latitude_;
  int own_;
  std::array<std::optional<Interpolator>, 4> interpolators_;
  std::array<Range4, 4> texels_;  // of the latest stage, for each pixel of the quad
};

}  // namespace

Shaded shade_fixed_function(const Fragment& fragment, Latitude& latitude) {
  return FixedFunction(fragment, latitude).shade();
}

}  // namespace topleft::golden
