#include "rasterizer/shader/schedule.h"

#include <algorithm>
#include <iterator>

namespace topleft::shader {
namespace {

// A test costs about two instructions, and seldom saves any in a wide batch.
constexpr std::uint32_t kCheapestSkipped = 12;

std::uint32_t cost_of(Op op) {
  if (reads_texture(op) || op == Op::loop) return kCheapestSkipped;
  return (op >= Op::sqrt && op <= Op::cos) || op == Op::udiv || op == Op::urem ? 4 : 1;
}

// Which instructions the marked values depend on. Loops always stay, so that an endless one is noticed.
class Liveness {
 public:
  explicit Liveness(const Graph& graph)
      : nodes_(graph.nodes()),
        writers_(graph.register_count()),
        needed_(graph.register_count()),
        live_(nodes_.size()) {
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
      for (const std::uint32_t result : nodes_[i].instruction.results) {
        if (result != kNoRegister) writers_[result].push_back(i);
      }
    }
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
      if (!is_control(nodes_[i].instruction.op)) continue;
      live_[i] = true;
      for (const Value operand : nodes_[i].instruction.operands) need(operand);
    }
  }

  void need(Value value) {
    for (std::vector<Value> open{value}; !open.empty();) {
      const Value next = open.back();
      open.pop_back();
      if (!is_register(next) || needed_[next.value]) continue;
      needed_[next.value] = true;
      for (const std::uint32_t writer : writers_[next.value]) {
        live_[writer] = true;
        std::ranges::copy_if(nodes_[writer].instruction.operands, std::back_inserter(open), is_register);
      }
    }
  }

  bool is_live(std::size_t node) const { return live_[node]; }

  // Without the results that nothing reads.
  Instruction trimmed(std::size_t node) const {
    Instruction instruction = nodes_[node].instruction;
    for (std::uint32_t& result : instruction.results) {
      if (result != kNoRegister && !needed_[result]) result = kNoRegister;
    }
    return instruction;
  }

 private:
  const std::vector<Node>& nodes_;
  std::vector<std::vector<std::uint32_t>> writers_;
  std::vector<bool> needed_, live_;
};

// By region: the condition for running it, or a value of kind `none` if it always runs.
std::vector<Value> choose_guards(const Graph& graph, const Liveness& liveness) {
  const std::vector<Region>& regions = graph.regions();
  std::vector<Instruction> code;
  std::vector<std::uint32_t> cost(regions.size());
  std::vector<bool> has_derivative(regions.size());
  bool derivatives_in_branches = false;
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    const Node& node = graph.nodes()[i];
    code.push_back(node.instruction);
    if (!liveness.is_live(i)) continue;
    cost[node.region] += cost_of(node.instruction.op);
    if (!needs_quad(node.instruction.op)) continue;
    has_derivative[node.region] = true;
    derivatives_in_branches |= node.region != 0;
  }
  const std::vector<bool> uniform = find_uniform_registers(code, graph.register_count());

  std::vector<Value> guards(regions.size());
  for (std::size_t id = regions.size() - 1; id > 0; --id) {
    const Region& region = regions[id];
    cost[region.parent] += cost[id];
    if (has_derivative[id]) has_derivative[region.parent] = true;
    if (region.is_loop || cost[id] < kCheapestSkipped || is_literal(region.condition)) continue;
    // A derivative reads pixels that did not take its branch, so those must compute all that feeds it.
    const bool alike = is_register(region.condition) && uniform[region.condition.value];
    if (alike || !has_derivative[id]) {
      guards[id] = alike || derivatives_in_branches ? region.condition : region.members;
    }
  }
  return guards;
}

// Opens and closes guards as the code moves from region to region.
class GuardWriter {
 public:
  GuardWriter(const std::vector<Region>& regions, const std::vector<Value>& guards,
              std::vector<Instruction>& code)
      : guards_(guards),
        code_(code),
        guarded_(regions.size()),
        outer_(regions.size()),
        depth_(regions.size()) {
    for (RegionId id = 1; id < regions.size(); ++id) {
      outer_[id] = guarded_[regions[id].parent];
      depth_[id] = depth_[outer_[id]] + 1;
      guarded_[id] = guards[id] != Value{} && depth_[id] <= kDeepestBranch ? id : outer_[id];
    }
  }

  void enter(RegionId region, SourceLine source) {
    std::vector<RegionId> opening;
    for (RegionId wanted = guarded_[region]; wanted != open_;) {
      if (wanted > open_) {
        opening.push_back(std::exchange(wanted, outer_[wanted]));
      } else {
        code_.push_back({.op = Op::end_if, .source = source});
        open_ = outer_[open_];
      }
    }
    for (; !opening.empty(); opening.pop_back()) {
      code_.push_back({.op = Op::if_any, .operands = {guards_[opening.back()]}, .source = source});
    }
    open_ = guarded_[region];
  }

 private:
  const std::vector<Value>& guards_;
  std::vector<Instruction>& code_;
  std::vector<RegionId> guarded_, outer_;  // the nearest guarded region: itself included, and not
  std::vector<std::uint32_t> depth_;
  RegionId open_ = 0;
};

// Lets the instruction that computes a variable's next value write the variable itself, where the old value
// is no longer needed by then.
void remove_moves(Program& program) {
  struct Use {
    std::uint32_t writes = 0;
    std::size_t written_at = 0, last_read = 0;
  };
  std::vector<Use> uses(program.register_count);
  for (const Instruction& instruction : program.code) {
    if (instruction.results[0] != kNoRegister) ++uses[instruction.results[0]].writes;
  }
  std::vector<std::uint32_t> renamed(program.register_count, kNoRegister);
  std::vector<std::size_t> loop_starts;
  for (std::size_t i = 0; i < program.code.size(); ++i) {
    Instruction& instruction = program.code[i];
    const std::uint32_t result = instruction.results[0];
    const Value source = instruction.operands[0];
    if (instruction.op == Op::loop) loop_starts.push_back(i);
    if (instruction.op == Op::end_loop) loop_starts.pop_back();
    if (instruction.op == Op::mov && is_register(source) && !loop_starts.empty()) {
      const Use &from = uses[source.value], &to = uses[result];
      Instruction& writer = program.code[from.written_at];
      const bool updates = to.writes > 1 && to.written_at < loop_starts.back() && to.last_read != 0;
      if (updates && from.writes == 1 && from.written_at > loop_starts.back() &&
          to.last_read <= from.written_at && renamed[source.value] == kNoRegister && writer.op != Op::mov &&
          !reads_texture(writer.op)) {
        writer.results[0] = renamed[source.value] = result;
      }
    }
    for (const Value operand : instruction.operands) {
      if (is_register(operand)) uses[operand.value].last_read = i;
    }
    if (result != kNoRegister) uses[result].written_at = i;
  }
  for_each_operand(program, [&](Operand& operand) {
    if (is_register(operand) && renamed[operand.value] != kNoRegister) operand.value = renamed[operand.value];
  });
  std::erase_if(program.code, [](const Instruction& instruction) {
    return instruction.op == Op::mov &&
           instruction.operands[0] == Value{Operand::Kind::reg, instruction.results[0]};
  });
}

// Only malformed SPIR-V uses a value whose instruction was taken back.
void zero_unwritten_operands(Program& program) {
  std::vector<bool> written(program.register_count);
  const auto check = [&](Operand& operand) {
    if (is_register(operand) && !written[operand.value]) operand = kZero;
  };
  for (Instruction& instruction : program.code) {
    std::ranges::for_each(instruction.operands, check);
    for (const std::uint32_t result : instruction.results) {
      if (result != kNoRegister) written[result] = true;
    }
  }
  for (Output& output : program.outputs) check(output.value);
}

}  // namespace

Program schedule(const Graph& graph, std::vector<Output> outputs) {
  Liveness liveness(graph);
  for (const Output& output : outputs) liveness.need(output.value);
  const std::vector<Value> guards = choose_guards(graph, liveness);
  for (const Value guard : guards) liveness.need(guard);

  Program program{.outputs = std::move(outputs), .register_count = graph.register_count()};
  GuardWriter writer(graph.regions(), guards, program.code);
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    if (!liveness.is_live(i)) continue;
    writer.enter(graph.nodes()[i].region, graph.nodes()[i].instruction.source);
    program.code.push_back(liveness.trimmed(i));
  }
  writer.enter(0, {});
  zero_unwritten_operands(program);
  remove_moves(program);
  return program;
}

std::vector<bool> find_uniform_registers(std::span<const Instruction> code, std::uint32_t register_count) {
  std::vector<std::vector<const Instruction*>> readers(register_count);
  std::vector<const Instruction*> varying;
  for (const Instruction& instruction : code) {
    // Textures are read a row at a time, whatever the coordinates.
    if (reads_texture(instruction.op)) varying.push_back(&instruction);
    for (const Value operand : instruction.operands) {
      if (is_register(operand)) readers[operand.value].push_back(&instruction);
      if (operand.kind == Operand::Kind::input) varying.push_back(&instruction);
    }
  }
  std::vector<bool> uniform(register_count, true);
  while (!varying.empty()) {
    const Instruction& instruction = *varying.back();
    varying.pop_back();
    for (const std::uint32_t result : instruction.results) {
      if (result == kNoRegister || !uniform[result]) continue;
      uniform[result] = false;
      varying.insert(varying.end(), readers[result].begin(), readers[result].end());
    }
  }
  return uniform;
}

}  // namespace topleft::shader
