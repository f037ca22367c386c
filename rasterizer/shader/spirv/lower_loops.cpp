// Loops. A short one whose count is known is unrolled. Any other becomes:
//
//   running = the invocations that enter;  carried = their values on entry
//   loop
//     the body, on the carried values
//     exported = running and leaving ? its value there : exported
//     carried = their values at the back edge;  running = running and not leaving
//     loop_while running
//   end_loop
//
// Carried values are not masked, so a counter that starts alike for all invocations stays uniform.
#include <algorithm>
#include <iterator>

#include "rasterizer/shader/spirv/lowering.h"

namespace topleft::shader::spirv {
namespace {

struct UnrollBudget {
  std::size_t iterations, instructions;
};
constexpr UnrollBudget kUnasked{64, 8192};
constexpr UnrollBudget kAsked{1024, 32768};

}  // namespace

Lowering::Paths Lowering::run_loop(const Function& function, std::uint32_t header, const Path& entry) {
  LoopNotes& notes = loops_[function.blocks[header].label];
  const std::size_t start = g_.nodes().size();
  // Each attempt that fails adds to the notes, and takes its instructions back.
  while (true) {
    g_.spend(entry.cells.size() / 4);
    std::optional<Paths> exits =
        notes.stays_a_loop ? try_looping(function, header, entry) : try_unrolling(function, header, entry);
    if (exits) return std::move(*exits);
    notes.stays_a_loop = true;
    g_.rewind(start);
  }
}

std::optional<Lowering::Paths> Lowering::try_unrolling(const Function& function, std::uint32_t header,
                                                       Path entry) {
  const Block& block = function.blocks[header];
  const UnrollBudget budget = block.unroll ? kAsked : kUnasked;
  const std::size_t start = g_.nodes().size();
  Paths exits;
  for (std::size_t i = 0; i <= budget.iterations && g_.nodes().size() - start <= budget.instructions; ++i) {
    const RegionId region = entry.region;
    Paths paths = run_blocks(function, header, block.loop_end, std::move(entry));
    auto back = paths.extract(header);
    for (auto& [target, leaving] : paths) std::ranges::move(leaving, std::back_inserter(exits[target]));
    if (back.empty()) return exits;
    if (!paths.empty()) break;  // only some invocations leave
    entry = {region, merge(std::move(back.mapped())).cells};
  }
  return std::nullopt;
}

std::optional<Lowering::Paths> Lowering::try_looping(const Function& function, std::uint32_t header,
                                                     const Path& entry) {
  const Block& block = function.blocks[header];
  LoopNotes& notes = loops_[block.label];
  const SourceLine source = block.body.back().source;
  g_.region = entry.region;
  g_.source = source;
  const Value running = g_.variable(g_.regions()[entry.region].members);
  Values inside = entry.cells, after = entry.cells;
  for (const Cell cell : notes.carried) inside[cell] = g_.variable(entry.cells[cell]);
  for (const Cell cell : notes.exported) after[cell] = g_.variable(kZero);
  g_.control(Op::loop);
  const RegionId body = g_.loop_region(running);

  Paths exits = run_blocks(function, header, block.loop_end, {body, inside});
  g_.source = source;
  auto back = exits.extract(header);
  const Path repeating = back.empty() ? Path{body, inside} : merge(std::move(back.mapped()));
  const bool endless = exits.empty();
  if (endless) exits[block.loop_end].push_back({body, entry.cells});
  const Path leaving = merge_exits(exits);

  bool complete = true;
  for (Cell cell = 0; cell < inside.size(); ++cell) {
    if (repeating.cells[cell] != inside[cell]) complete &= !notes.carried.insert(cell).second;
    if (leaving.cells[cell] != entry.cells[cell]) complete &= !notes.exported.insert(cell).second;
  }
  if (!complete) return std::nullopt;

  g_.region = body;
  const Value leaves = endless ? kFalse : g_(Op::bit_and, running, g_.is_in(leaving.region));
  const Value stays = back.empty() ? kFalse : g_(Op::bit_xor, running, leaves);
  std::vector<std::pair<Value, Value>> updates{{running, stays}};
  for (const Cell cell : notes.exported) {
    updates.emplace_back(after[cell], g_(Op::select, leaves, leaving.cells[cell], after[cell]));
  }
  for (const Cell cell : notes.carried) updates.emplace_back(inside[cell], repeating.cells[cell]);
  g_.assign(std::move(updates));
  g_.control(Op::loop_while, running, inside[kDiscardedCell]);
  g_.region = entry.region;
  g_.control(Op::end_loop);
  return route_exits(exits, {entry.region, std::move(after)});
}

// Joins all ways out of a loop. The targets stay in `exits`, without their paths.
Lowering::Path Lowering::merge_exits(Paths& exits) {
  std::vector<Path> all;
  for (auto& [target, paths] : exits) {
    for (Path& path : paths) {
      if (exits.size() > 1) path.cells[kExitCell] = literal_bits(target);
      all.push_back(std::move(path));
    }
  }
  return merge(std::move(all));
}

// Sends each invocation to the block for which it left the loop.
Lowering::Paths Lowering::route_exits(const Paths& exits, Path after) {
  const Value chosen = std::exchange(after.cells[kExitCell], kZero);
  Paths routed;
  for (const auto& [target, merged] : exits) {
    g_.spend(after.cells.size() / 4);
    Path& path = routed[target].emplace_back(after);
    if (routed.size() == exits.size()) break;
    g_.region = after.region;
    std::tie(path.region, after.region) = g_.split(g_(Op::ieq, chosen, literal_bits(target)));
  }
  return routed;
}

}  // namespace topleft::shader::spirv
