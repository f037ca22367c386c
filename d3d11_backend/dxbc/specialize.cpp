#include "d3d11_backend/dxbc/specialize.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "d3d11_backend/dxbc/linkage.h"

namespace topleft::d3d11::dxbc {
namespace {

using shader::Instruction;
using shader::kNoRegister;
using shader::Op;
using shader::Operand;
using shader::Program;

constexpr std::uint32_t kTrue = 0xFFFFFFFF;

Operand literal(std::uint32_t bits) { return {Operand::Kind::literal, bits}; }
Operand boolean(bool value) { return literal(value ? kTrue : 0); }
bool is_literal(const Operand& operand) { return operand.kind == Operand::Kind::literal; }

// The operand that an instruction amounts to, if any. Only what switches are tested with is folded.
std::optional<Operand> fold(const Instruction& instruction) {
  const Operand &a = instruction.operands[0], &b = instruction.operands[1], &c = instruction.operands[2];
  const Op op = instruction.op;
  if (op == Op::mov) return a;
  if (op == Op::select && (is_literal(a) || b == c)) return a == literal(0) ? c : b;
  if (op == Op::bit_not && is_literal(a)) return literal(~a.value);
  if (op == Op::bit_and || op == Op::bit_or) {
    const Operand neutral = boolean(op == Op::bit_and), deciding = boolean(op == Op::bit_or);
    if (a == deciding || b == neutral) return a;
    if (b == deciding || a == neutral) return b;
  }
  if (!is_literal(a) || !is_literal(b)) return std::nullopt;
  switch (op) {
    case Op::ieq: return boolean(a.value == b.value);
    case Op::ine: return boolean(a.value != b.value);
    case Op::ult: return boolean(a.value < b.value);
    case Op::uge: return boolean(a.value >= b.value);
    case Op::bit_and: return literal(a.value & b.value);
    case Op::bit_or: return literal(a.value | b.value);
    default: return std::nullopt;
  }
}

// Gives every value a register of its own, except inside loops, so that a folded instruction can simply be
// replaced by its operand from there on. Branches that remain possible always run, which the form allows.
class Folder {
 public:
  Folder(const Program& source, std::uint32_t buffer, std::span<const std::uint32_t> words)
      : source_(source),
        buffer_(buffer),
        words_(words),
        values_(source.register_count, literal(0)),
        pinned_(source.register_count) {}

  Program run() {
    Program result{.inputs = source_.inputs, .outputs = source_.outputs, .table = source_.table};
    for (std::size_t i = 0; i < source_.code.size(); ++i) {
      Instruction instruction = source_.code[i];
      for (Operand& operand : instruction.operands) operand = value_of(operand);
      if (instruction.op == Op::if_any && instruction.operands[0] == literal(0))
        i = end_of_block(source_.code, i);
      if (instruction.op == Op::loop && loop_depth_++ == 0) pin_results(i, end_of_block(source_.code, i));
      if (instruction.op == Op::end_loop && --loop_depth_ == 0) pinned_.assign(pinned_.size(), false);
      if (instruction.op != Op::if_any && instruction.op != Op::end_if) add(instruction);
    }
    for (shader::Output& output : result.outputs) output.value = value_of(output.value);
    result.code = std::move(code_);
    result.register_count = registers_;
    return result;
  }

 private:
  Operand value_of(const Operand& operand) const {
    return operand.kind == Operand::Kind::reg ? values_[operand.value] : operand;
  }

  // A register that a loop writes becomes one variable for all of that loop.
  void pin_results(std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      for (const std::uint32_t result : source_.code[i].results) {
        if (result == kNoRegister || pinned_[result]) continue;
        add({.op = Op::mov,
             .results = {result, kNoRegister, kNoRegister, kNoRegister},
             .operands = {values_[result]}});
        pinned_[result] = true;
      }
    }
  }

  void add(Instruction instruction) {
    std::optional<Operand> folded = fold(instruction);
    if (instruction.op == Op::load_constant && instruction.access.resource == buffer_) {
      if (!is_literal(instruction.operands[0]))
        fail("a buffer that is indexed by a variable cannot be built in");
      folded = literal(words_[instruction.access.offset + 4 * instruction.operands[0].value]);
    }
    if (folded && loop_depth_ == 0) {
      values_[instruction.results[0]] = *folded;
      return;
    }
    if (folded) instruction = {.op = Op::mov, .results = instruction.results, .operands = {*folded}};
    for (std::uint32_t& result : instruction.results) {
      if (result == kNoRegister) continue;
      if (!pinned_[result]) values_[result] = {Operand::Kind::reg, registers_++};
      result = values_[result].value;
    }
    code_.push_back(instruction);
  }

  const Program& source_;
  std::uint32_t buffer_;
  std::span<const std::uint32_t> words_;
  std::vector<Operand> values_;  // what each register of the source holds now
  std::vector<bool> pinned_;
  std::vector<Instruction> code_;
  std::uint32_t registers_ = 0;
  int loop_depth_ = 0;
};

void remove_dead_code(Program& program) {
  std::vector<bool> needed(program.register_count);
  bool grew = false;
  const auto need = [&](const Operand& operand) {
    if (operand.kind == Operand::Kind::reg && !needed[operand.value]) needed[operand.value] = grew = true;
  };
  const auto is_dead = [&](const Instruction& instruction) {
    return !shader::is_control(instruction.op) &&
           std::ranges::none_of(instruction.results,
                                [&](std::uint32_t r) { return r != kNoRegister && needed[r]; });
  };
  for (const shader::Output& output : program.outputs) need(output.value);
  // A loop feeds values backwards, so one sweep may not find them all.
  do {
    grew = false;
    std::for_each(program.code.rbegin(), program.code.rend(), [&](const Instruction& instruction) {
      if (!is_dead(instruction)) std::ranges::for_each(instruction.operands, need);
    });
  } while (grew);
  std::erase_if(program.code, is_dead);
}

// Numbers the registers that are left from 0.
void close_gaps(Program& program) {
  std::vector<std::uint32_t> numbers(program.register_count, kNoRegister);
  program.register_count = 0;
  const auto renumber = [&](std::uint32_t& reg) {
    if (reg == kNoRegister) return;
    if (numbers[reg] == kNoRegister) numbers[reg] = program.register_count++;
    reg = numbers[reg];
  };
  for (Instruction& instruction : program.code) std::ranges::for_each(instruction.results, renumber);
  for_each_operand(program, [&](Operand& operand) {
    if (operand.kind == Operand::Kind::reg) renumber(operand.value);
  });
}

}  // namespace

Program clamp_depth(Program pixel, float low, float high) {
  constexpr shader::Port kDepth{shader::Port::Kind::depth}, kPositionZ{shader::Port::Kind::position, 0, 2};
  auto output = std::ranges::find(pixel.outputs, kDepth, &shader::Output::port);
  if (output == pixel.outputs.end()) {
    const Operand interpolated{Operand::Kind::input, static_cast<std::uint32_t>(pixel.inputs.size())};
    pixel.inputs.push_back(kPositionZ);
    output = pixel.outputs.insert(output, {kDepth, interpolated});
  }
  const Operand clamped{Operand::Kind::reg, pixel.register_count++};
  const std::array results{clamped.value, kNoRegister, kNoRegister, kNoRegister};
  pixel.code.push_back({Op::max, results, {output->value, literal(std::bit_cast<std::uint32_t>(low))}});
  pixel.code.push_back({Op::min, results, {clamped, literal(std::bit_cast<std::uint32_t>(high))}});
  output->value = clamped;
  return pixel;
}

ProgramPair specialize(const Shader& shader, std::uint32_t buffer, std::span<const std::uint32_t> words) {
  ProgramPair pair{Folder(shader.vertex, buffer, words).run(), Folder(shader.pixel, buffer, words).run()};
  remove_dead_code(pair.pixel);
  const Linkage linkage({}, pair.pixel);
  std::erase_if(pair.vertex.outputs, [&](const shader::Output& output) {
    return output.port.kind == shader::Port::Kind::varying &&
           !std::ranges::binary_search(linkage.varyings, output.port.index);
  });
  remove_dead_code(pair.vertex);
  close_gaps(pair.vertex);
  close_gaps(pair.pixel);
  return pair;
}

}  // namespace topleft::d3d11::dxbc
