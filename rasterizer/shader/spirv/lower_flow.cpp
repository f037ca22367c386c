// Calls and branches. Blocks run in order, each once, for all the paths that reach it.
#include <algorithm>
#include <iterator>
#include <spirv/unified1/spirv.hpp>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/limits.h"
#include "rasterizer/shader/spirv/lowering.h"

namespace topleft::shader::spirv {

Values Lowering::call(Id id, std::span<const Id> arguments) {
  const Function& function = module_.function(id);
  if (!function_cells_.contains(id) || arguments.size() != function.parameters.size())
    malformed("a call is wrong");
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Inst& parameter = module_.definition(function.parameters[i]);
    if (module_.type(parameter.type).kind == Type::Kind::pointer) {
      pointers_[parameter.result] = pointer(arguments[i]);
    } else {
      define(parameter, values(arguments[i]));
    }
  }

  const Id caller = std::exchange(function_, id);
  const RegionId region = g_.region;
  const auto end = static_cast<std::uint32_t>(function.blocks.size());
  Paths returns = run_blocks(function, 0, end, {region, std::move(cells_)});
  if (returns.size() != 1 || !returns.contains(end)) malformed("a branch leads to a function's first block");
  cells_ = merge(std::move(returns[end])).cells;
  g_.region = region;
  function_ = caller;

  // Clearing the function's cells keeps them out of the caller's merges.
  const auto [first, last] = function_cells_[id];
  Values result(cells_.begin() + first, cells_.begin() + first + scalars_of(function.result_type));
  std::fill(cells_.begin() + first, cells_.begin() + last, kZero);
  return result;
}

// Gives the paths that leave the blocks from `first` to `end`, or go back to `first`.
Lowering::Paths Lowering::run_blocks(const Function& function, std::uint32_t first, std::uint32_t end,
                                     Path entry) {
  if (++nesting_ > limits::kShaderNesting) {
    fail("loops and calls nest more than ", limits::kShaderNesting, " deep, or a function calls itself");
  }
  Paths paths;
  run_block(function, first, std::move(entry), paths);
  for (std::uint32_t done = first;;) {
    const auto next = paths.upper_bound(first);
    if (paths.begin()->first < first || (next != paths.end() && next->first <= done)) {
      malformed("the control flow is not structured");
    }
    if (next == paths.end() || next->first >= end) break;
    done = next->first;
    Path path = merge(std::move(paths.extract(next).mapped()));
    if (function.blocks[done].loop_end == 0) {
      run_block(function, done, std::move(path), paths);
      continue;
    }
    for (auto& [target, exits] : run_loop(function, done, path)) {
      std::ranges::move(exits, std::back_inserter(paths[target]));
    }
  }
  --nesting_;
  return paths;
}

// Adds at least one path.
void Lowering::run_block(const Function& function, std::uint32_t index, Path entry, Paths& paths) {
  g_.region = entry.region;
  cells_ = std::move(entry.cells);
  const Block& block = function.blocks[index];
  for (const Inst& inst : block.body) {
    g_.source = inst.source;
    if (&inst != &block.body.back()) execute(inst);
  }

  const Inst& last = block.body.back();
  auto target = static_cast<std::uint32_t>(function.blocks.size());
  switch (last.op) {
    case spv::OpBranch:
    case spv::OpBranchConditional:
    case spv::OpSwitch: return branch(function, block, paths);
    case spv::OpKill:
    case spv::OpTerminateInvocation:
      // In Direct3D a discarded pixel runs on, to feed its neighbours' derivatives.
      if (vertex_stage_) refuse("discard in a vertex shader");
      cells_[kDiscardedCell] = kTrue;
      target = block.rejoin;
      break;
    case spv::OpReturnValue:
      std::ranges::copy(values(last[0], scalars_of(function.result_type)),
                        cells_.begin() + first_cell_[function_]);
      break;
    case spv::OpReturn:
    case spv::OpUnreachable: break;
    default: malformed("a block does not end in a branch");
  }
  paths[target].push_back({g_.region, std::move(cells_)});
}

void Lowering::branch(const Function& function, const Block& from, Paths& paths) {
  const Inst& last = from.body.back();
  Id otherwise = last[0];
  if (last.op == spv::OpBranchConditional) {
    otherwise = last[2];
    if (!jump_if(function, from, scalar(last[0]), last[1], paths)) return;
  } else if (last.op == spv::OpSwitch) {
    otherwise = last[1];
    std::map<Id, Value> cases;
    for (std::size_t i = 2; i + 1 < last.size(); i += 2) {
      Value& chosen = cases.emplace(last[i + 1], kFalse).first->second;
      chosen = g_(Op::bit_or, chosen, g_(Op::ieq, scalar(last[0]), literal_bits(last[i])));
    }
    for (const auto& [label, chosen] : cases) {
      if (label != otherwise && !jump_if(function, from, chosen, label, paths)) return;
    }
  }
  jump(function, from, otherwise, g_.region, paths);
}

// Narrows the current region to the invocations that do not jump. False if there are none.
bool Lowering::jump_if(const Function& function, const Block& from, Value condition, Id label, Paths& paths) {
  if (is_literal(condition)) {
    if (condition != kFalse) jump(function, from, label, g_.region, paths);
    return condition == kFalse;
  }
  const auto [taken, rest] = g_.split(condition);
  jump(function, from, label, taken, paths);
  g_.region = rest;
  return true;
}

void Lowering::jump(const Function& function, const Block& from, Id label, RegionId region, Paths& paths) {
  g_.spend(1 + cells_.size() / 4);
  const std::uint32_t target = function.block_index.at(label);
  Path path{region, cells_};
  for (const Inst& phi : function.blocks[target].body) {
    if (phi.op != spv::OpPhi) break;
    g_.spend(phi.size());
    for (std::size_t i = 0; i + 1 < phi.size(); i += 2) {
      if (phi[i + 1] != from.label) continue;
      std::ranges::copy(values(phi[i], scalars_of(phi.type)), path.cells.begin() + first_cell_[phi.result]);
    }
  }
  paths[target].push_back(std::move(path));
}

// Paths that parted last are joined first, so that the two sides of a branch make its whole region again.
Lowering::Path Lowering::merge(std::vector<Path> paths) {
  const auto depth = [&](RegionId region) { return g_.regions()[region].depth; };
  while (paths.size() > 1) {
    g_.spend(paths.size());
    const auto deepest =
        std::ranges::max_element(paths, {}, [&](const Path& path) { return depth(path.region); });
    Path inner = std::move(*deepest);
    paths.erase(deepest);
    auto partner = std::ranges::find(paths, g_.regions()[inner.region].sibling, &Path::region);
    if (partner == paths.end()) {
      partner = std::ranges::max_element(
          paths, {}, [&](const Path& path) { return depth(g_.common_ancestor(path.region, inner.region)); });
    }
    *partner = merge_pair(std::move(inner), *partner);
  }
  return std::move(paths[0]);
}

Lowering::Path Lowering::merge_pair(Path a, const Path& b) {
  g_.region = g_.common_ancestor(a.region, b.region);
  const Value in_a = g_.is_in(a.region);
  for (std::size_t i = 0; i < a.cells.size(); ++i) {
    if (a.cells[i] != b.cells[i]) a.cells[i] = g_(Op::select, in_a, a.cells[i], b.cells[i]);
  }
  const bool whole = g_.regions()[a.region].sibling == b.region;
  a.region = whole ? g_.region : g_.subregion(g_(Op::bit_or, in_a, g_.is_in(b.region)));
  return a;
}

}  // namespace topleft::shader::spirv
