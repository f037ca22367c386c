#include "golden/bounds/history.h"

#include "golden/bounds/tolerances.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/shader/shader.h"

namespace topleft::golden {
namespace {

// Beyond this many, a sample's states are merged into their hull.
constexpr std::size_t kMostStates = 16;

Range stored_depth(Format format, Range z) { return Channel(format, 0).store(z, tolerance::kConversion); }

bool writes_output(const Draw& draw, int output) {
  if (output < 0 || draw.write_mask == 0) return false;
  return draw.shader.shader ? (draw.shader.shader->target_mask >> output & 1) != 0 : output == 0;
}

// Alpha to coverage need only rise with alpha, in any pattern. Each trial takes one: a count of samples
// within one of alpha's share, and an order in which samples are covered.
bool covered_by_alpha(Range alpha, int sample, int samples, std::uint64_t key, Latitude& latitude) {
  alpha = saturate(alpha);
  Range count = alpha * samples;
  if (alpha.hi > 0 && alpha.lo < 1 && latitude.grants(Cause::alpha_to_coverage)) {
    count = clamp(nearby_integers(count, 1), 0, samples);
    // Layers share the pattern in some trials, as on most hardware, and not in others.
    const std::uint64_t order = mix(latitude.trial(), latitude.trial() % 4 == 3 ? key : 0);
    int rank = 0;
    for (int other = 0; other < samples; ++other) rank += mix(order, other) < mix(order, sample) ? 1 : 0;
    return rank < latitude.pick(count, key);
  }
  return sample < std::nearbyint(count.mid());
}

}  // namespace

History history_of(const Frame& frame, std::size_t last_pass, int target) {
  History history{&frame.targets[target]};
  const bool of_depth = info(history.target->format).depth;
  // Backwards, while earlier contents still show.
  bool color_shows = !of_depth;
  std::array<int, kDepthSlots> slots;
  slots.fill(kNoTarget);
  if (of_depth) slots[0] = target;
  for (std::size_t index = std::min(last_pass + 1, frame.passes.size()); index-- > 0;) {
    const Pass& pass = frame.passes[index];
    History::Step step{index, &pass};
    const auto output = std::find(pass.color_targets.begin(), pass.color_targets.end(), target);
    if (color_shows && output != pass.color_targets.end()) {
      step.output = static_cast<int>(output - pass.color_targets.begin());
      color_shows = !pass.clear_color;
    }
    if (pass.depth_target != kNoTarget) {
      auto slot = std::find(slots.begin(), slots.end(), pass.depth_target);
      if (slot == slots.end() && step.output >= 0) {
        slot = std::find(slots.begin(), slots.end(), kNoTarget);
        if (slot == slots.end()) {
          fail("cannot compare target \"", history.target->name, "\": it depends on more than ", kDepthSlots,
               " depth buffers at once");
        }
      }
      if (slot != slots.end()) {
        step.slot = static_cast<int>(slot - slots.begin());
        step.depth_format = frame.targets[pass.depth_target].format;
        const auto uses_buffer = [&](const Pass& earlier) {
          return earlier.depth_target == pass.depth_target;
        };
        step.fresh_depth = (pass.clear_depth && (pass.clear_stencil || !info(step.depth_format).stencil)) ||
                           std::none_of(frame.passes.begin(), frame.passes.begin() + index, uses_buffer);
        *slot = step.fresh_depth ? kNoTarget : pass.depth_target;
      }
    }
    if (step.output >= 0 || step.slot >= 0) history.passes.push_back(step);
  }
  std::reverse(history.passes.begin(), history.passes.end());
  return history;
}

PixelBounds::PixelBounds(const History& history)
    : history_(history),
      of_color_(!info(history.target->format).depth && !history.query),
      merger_(history.target->format) {}

const std::vector<Range4>& PixelBounds::outcomes(std::span<const Fragment> fragments, Latitude& latitude) {
  fragments_ = fragments;
  latitude_ = &latitude;
  last_writer_ = nullptr;
  shaded_index_.assign(fragments.size(), -1);
  shaded_.clear();
  outcomes_.clear();

  const auto value_of = [&](State& state) -> Range4 {
    if (history_.query) return {state.counted, 0, 0, 0};
    if (of_color_) return color_of(state);
    const DepthStencil& buffer = state.buffers[0];
    return {buffer.depth.value, info(history_.target->format).stencil ? buffer.stencil : 0.0, 0, 0};
  };
  // Depth is read back from the first sample.
  const int samples = of_color_ || history_.query ? history_.target->samples : 1;
  if (samples == 1) {
    run_sample(0);
    for (State& state : states_) outcomes_.push_back(value_of(state));
    return outcomes_;
  }
  std::array<Range4, 8> values;
  Range counted = 0;
  for (int sample = 0; sample < samples; ++sample) {
    run_sample(sample);
    values[sample] = kNothing4;
    for (State& state : states_) values[sample] = hull(value_of(state), values[sample]);
    counted = counted + values[sample][0];
  }
  outcomes_.push_back(of_color_ ? merger_.resolve(std::span(values).first(samples))
                                : Range4{counted, 0, 0, 0});
  return outcomes_;
}

void PixelBounds::run_sample(int sample) {
  states_.assign(1, State{.color = exactly(kTransparent)});
  auto fragment = fragments_.begin();
  for (std::uint32_t pass = 0; pass < history_.passes.size(); ++pass) {
    clear(history_.passes[pass]);
    for (; fragment != fragments_.end() && fragment->pass == pass; ++fragment) {
      if ((fragment->coverage.possible >> sample & 1) != 0) draw(*fragment, sample);
    }
  }
}

void PixelBounds::clear(const History::Step& step) {
  const Pass& pass = *step.pass;
  for (State& state : states_) {
    if (of_color_ && step.output >= 0 && pass.clear_color) {
      state.color = merger_.store(exactly(*pass.clear_color));
      state.unshaded = nullptr;
    }
    if (step.slot < 0) continue;
    DepthStencil& buffer = state.buffers[step.slot];
    if (step.fresh_depth || pass.clear_depth) {
      const double z = saturate(pass.clear_depth.value_or(1)).lo;
      // A clear and a draw may round to UNORM each in their own way.
      const bool unrounded = info(step.depth_format).floating || z == 0 || z == 1;
      buffer.depth = {stored_depth(step.depth_format, z), unrounded ? constant_depth_key(z) : 0};
    }
    if (step.fresh_depth || pass.clear_stencil) buffer.stencil = pass.clear_stencil.value_or(0);
  }
}

const Shaded& PixelBounds::shaded(const Fragment& fragment) {
  int& index = shaded_index_[&fragment - fragments_.data()];
  if (index < 0) {
    index = static_cast<int>(shaded_.size());
    const History::Step& step = history_.passes[fragment.pass];
    shaded_.push_back(fragment.draw().shader.shader ? shade_with_shader(interpreter_, fragment, step.output,
                                                                        step.depth_format, *latitude_)
                                                    : shade_fixed_function(fragment, *latitude_));
  }
  return shaded_[index];
}

const Range4& PixelBounds::color_of(State& state) {
  if (state.unshaded != nullptr) state.color = merger_.store(shaded(*state.unshaded).color);
  state.unshaded = nullptr;
  return state.color;
}

PixelBounds::Depth PixelBounds::depth_of(const Fragment& fragment, int sample) {
  const Primitive& primitive = *fragment.primitive;
  const Format format = history_.passes[fragment.pass].depth_format;
  const auto& shader = fragment.draw().shader.shader;
  Depth depth;
  if (shader && shader->writes_depth) {
    depth.value = shaded(fragment).depth.value_or(0);
  } else {
    const Point position = sample_position(primitive, fragment.x, fragment.y, sample);
    depth = {Interpolator(primitive, position, 0, fragment.coverage.steepness, *latitude_).depth(format),
             primitive.depth_key};
    // An aliased line may give all samples the depth at the centre.
    if (primitive.kind == Primitive::Kind::line && history_.target->samples > 1) {
      depth.value = hull(depth.value, fragment.interpolator(fragment.quad_pixel(), *latitude_).depth(format));
    }
  }
  const Viewport& viewport = primitive.geometry->viewport;
  depth.value = stored_depth(format, clamp(depth.value, viewport.min_depth, viewport.max_depth));
  return depth;
}

Answer PixelBounds::depth_test(Compare compare, const Depth& incoming, const Depth& stored) {
  if (incoming.key != 0 && incoming.key == stored.key) return passes(compare, 0, 0);
  return latitude_->settle(passes(compare, incoming.value, stored.value),
                           passes(compare, incoming.value.mid(), stored.value.mid()).yes, Cause::depth_tie);
}

// Whether a sample is covered, and outlives the alpha test, `discard` and alpha to coverage.
Answer PixelBounds::survives(const Fragment& fragment, int sample) {
  const Draw& draw = fragment.draw();
  const Coverage& coverage = fragment.coverage;
  Answer answer = latitude_->settle({true, (coverage.certain >> sample & 1) == 0},
                                    (coverage.nominal >> sample & 1) != 0, fragment.primitive->edge_cause);
  if (answer.yes && (draw.shader.shader ? draw.shader.shader->discards : draw.alpha_test.has_value())) {
    answer = both(answer, shaded(fragment).kept);
  }
  const int samples = history_.target->samples;
  if (answer.yes && draw.alpha_to_coverage && samples > 1) {
    const auto key = static_cast<std::uint64_t>(&fragment - fragments_.data());
    answer =
        both(answer, certainly(covered_by_alpha(shaded(fragment).alpha, sample, samples, key, *latitude_)));
  }
  return answer;
}

void PixelBounds::pass(State& state, const Fragment& fragment, const Depth& depth, const StencilFace* face) {
  const Draw& draw = fragment.draw();
  const History::Step& step = history_.passes[fragment.pass];
  if (step.slot >= 0) {
    DepthStencil& buffer = state.buffers[step.slot];
    if (draw.depth.test && draw.depth.write) buffer.depth = depth;
    if (face != nullptr) buffer.stencil = stencil_result(*draw.stencil, face->pass, buffer.stencil);
  }
  if (history_.query == draw.query && &step == &history_.passes.back()) state.counted = state.counted + 1;
  if (of_color_ && !writes_output(draw, step.output)) return;
  last_writer_ = std::max(last_writer_, &fragment);
  if (!of_color_) return;
  if (!draw.blend && draw.write_mask == kAllChannels) {
    state.unshaded = &fragment;
  } else {
    const Range4 before = color_of(state);
    state.color = merger_.merge(draw, shaded(fragment).color, before);
  }
}

void PixelBounds::draw(const Fragment& fragment, int sample) {
  const Draw& draw = fragment.draw();
  const History::Step& step = history_.passes[fragment.pass];
  const bool tests_depth = step.slot >= 0 && draw.depth.test;
  const bool tests_stencil = step.slot >= 0 && draw.stencil && info(step.depth_format).stencil;
  const StencilFace* face = !tests_stencil              ? nullptr
                            : fragment.primitive->front ? &draw.stencil->front
                                                        : &draw.stencil->back;
  const Depth depth = tests_depth ? depth_of(fragment, sample) : Depth{};
  std::optional<Answer> alive;  // found only if it matters, since that may mean shading

  forks_.clear();
  for (State& state : states_) {
    DepthStencil& buffer = state.buffers[std::max(step.slot, 0)];
    Answer passed = tests_depth ? depth_test(draw.depth.compare, depth, buffer.depth) : certainly(true);
    std::uint8_t stencil_on_failure = buffer.stencil;
    if (face != nullptr) {
      const int mask = draw.stencil->read_mask;
      const bool stencil_passed =
          passes(face->compare, draw.stencil->reference & mask, buffer.stencil & mask).yes;
      stencil_on_failure =
          stencil_result(*draw.stencil, stencil_passed ? face->depth_fail : face->fail, buffer.stencil);
      if (!stencil_passed) passed = certainly(false);
    }
    const bool failure_shows = passed.no && stencil_on_failure != buffer.stencil;
    if (!passed.yes && !failure_shows) continue;
    if (!alive) alive = survives(fragment, sample);
    if (!alive->yes) return;

    if (alive->no || (passed.no && !failure_shows)) forks_.push_back(state);
    if (failure_shows) {
      State& failed = passed.yes ? forks_.emplace_back(state) : state;
      failed.buffers[step.slot].stencil = stencil_on_failure;
    }
    if (passed.yes) pass(state, fragment, depth, face);
  }
  states_.insert(states_.end(), forks_.begin(), forks_.end());
  if (states_.size() > 1) merge_states();
}

// Drops states that have become the same. If too many are left, only their stencil values keep them apart.
void PixelBounds::merge_states() {
  const bool crowded = states_.size() > kMostStates;
  const auto joins = [&](const State& a, const State& b) {
    for (int slot = 0; slot < kDepthSlots; ++slot) {
      const DepthStencil &p = a.buffers[slot], &q = b.buffers[slot];
      if (p.stencil != q.stencil || (!crowded && p.depth.key != q.depth.key)) return false;
    }
    return crowded || (a.unshaded != nullptr && a.unshaded == b.unshaded);
  };
  auto end = states_.begin();
  for (State& state : states_) {
    if (crowded) color_of(state);
    const auto kept =
        std::find_if(states_.begin(), end, [&](const State& other) { return joins(other, state); });
    if (kept == end) {
      *end++ = state;
      continue;
    }
    kept->color = hull(kept->color, state.color);
    kept->counted = hull(kept->counted, state.counted);
    for (int slot = 0; slot < kDepthSlots; ++slot) {
      Depth &into = kept->buffers[slot].depth, &from = state.buffers[slot].depth;
      into = {hull(into.value, from.value), into.key == from.key ? into.key : 0};
    }
  }
  states_.erase(end, states_.end());
}

}  // namespace topleft::golden
