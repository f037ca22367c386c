#include "rasterizer/shader/fuse.h"

#include "rasterizer/shader/formulas.h"
#include "rasterizer/shader/schedule.h"

namespace topleft::shader {
namespace {

struct Match {
  std::array<Operand, kMaxOperands> operands{};
  std::array<std::uint32_t, 8> absorbed{};
  std::size_t absorbed_count = 0;
};

// Larger formulas come first, and then those that know more about their operands.
std::array<std::vector<std::uint16_t>, kOpCount> formulas_by_root() {
  const auto merit = [](std::uint16_t index) {
    const Formula& formula = kFormulas.formulas[index];
    return 16 * std::ssize(formula.terms) * formula.size() -
           std::ranges::count(formula.terms, Term::Kind::any, &Term::kind) -
           std::ranges::max(formula.terms, {}, &Term::operand).operand;
  };
  std::array<std::vector<std::uint16_t>, kOpCount> lists;
  for (std::size_t i = 0; i < kFormulas.count; ++i) {
    lists[static_cast<int>(kFormulas.formulas[i].terms[0].op)].push_back(static_cast<std::uint16_t>(i));
  }
  for (auto& list : lists) std::ranges::stable_sort(list, std::greater(), merit);
  return lists;
}

class Matcher {
 public:
  Matcher(Program& program, const std::vector<bool>& uniform, const std::vector<bool>& hoisted)
      : code_(program.code),
        uniform_(uniform),
        hoisted_(hoisted),
        reads_(program.register_count),
        writes_(program.register_count) {
    for_each_operand(program, [&](Operand operand) {
      if (is_register(operand)) ++reads_[operand.value];
    });
    std::uint32_t stretch = 0;
    for (std::uint32_t i = 0; i < code_.size(); ++i) {
      if (is_control(code_[i].op)) ++stretch;
      stretches_.push_back(stretch);
      if (code_[i].results[0] != kNoRegister) writes_[code_[i].results[0]].push_back(i);
    }
  }

  bool matches(const Formula& formula, std::uint32_t root, Match& match) {
    formula_ = &formula;
    root_ = root;
    return match_operation(0, root, match);
  }

 private:
  bool match_operation(std::size_t term, std::uint32_t at, Match& match) const {
    const Op op = code_[at].op;
    if (op != formula_->terms[term].op) return false;
    const bool commutes = op == Op::add || op == Op::mul || op == Op::bit_and || op == Op::bit_or;
    for (int swap = 0; swap <= (commutes ? 1 : 0); ++swap) {
      Match attempt = match;
      bool good = true;
      for (int i = 0; good && i < operand_count(op); ++i) {
        good = match_argument(formula_->argument(term, i), code_[at].operands[i ^ swap], at, attempt);
      }
      if (!good) continue;
      match = attempt;
      return true;
    }
    return false;
  }

  bool match_argument(std::size_t term, Operand value, std::uint32_t reader, Match& match) const {
    const Term& wanted = formula_->terms[term];
    if (wanted.kind == Term::Kind::operation) {
      if (!can_absorb(value)) return false;
      match.absorbed[match.absorbed_count++] = writes_[value.value][0];
      return match_operation(term, writes_[value.value][0], match);
    }
    const bool is_uniform = is_literal(value) || (is_register(value) && uniform_[value.value]);
    if (wanted.kind == (is_uniform ? Term::Kind::row : Term::Kind::uniform)) return false;
    if (is_register(value) && changes_before_root(value.value, reader)) return false;
    Operand& bound = match.operands[wanted.operand];
    if (bound == Operand{}) bound = value;
    return bound == value;
  }

  // Its only reader could compute it instead, and no more often.
  bool can_absorb(Operand value) const {
    if (!is_register(value) || reads_[value.value] != 1 || writes_[value.value].size() != 1) return false;
    const std::uint32_t result = code_[root_].results[0];
    return stretches_[writes_[value.value][0]] == stretches_[root_] &&
           uniform_[value.value] == uniform_[result] && hoisted_[value.value] == hoisted_[result];
  }

  bool changes_before_root(std::uint32_t reg, std::uint32_t reader) const {
    return std::ranges::any_of(writes_[reg], [&](std::uint32_t at) { return at > reader && at < root_; });
  }

  const std::vector<Instruction>& code_;
  const std::vector<bool>& uniform_;
  const std::vector<bool>& hoisted_;
  std::vector<std::uint32_t> reads_;
  std::vector<std::vector<std::uint32_t>> writes_;
  std::vector<std::uint32_t> stretches_;  // by instruction: which run of straight code it is in
  const Formula* formula_ = nullptr;
  std::uint32_t root_ = 0;
};

}  // namespace

std::vector<std::uint16_t> fuse(Program& program, const std::vector<bool>& uniform,
                                const std::vector<bool>& hoisted) {
  static const auto kCandidates = formulas_by_root();
  Matcher matcher(program, uniform, hoisted);
  std::vector<bool> absorbed(program.code.size());
  std::vector<Instruction> code;
  std::vector<std::uint16_t> formulas;
  // From the end, so that each expression is met at its root.
  for (auto i = static_cast<std::uint32_t>(program.code.size()); i-- > 0;) {
    if (absorbed[i]) continue;
    code.push_back(program.code[i]);
    formulas.push_back(0);
    for (const std::uint16_t candidate : kCandidates[static_cast<int>(code.back().op)]) {
      Match match;
      if (!matcher.matches(kFormulas.formulas[candidate], i, match)) continue;
      code.back().operands = match.operands;
      formulas.back() = candidate;
      for (std::size_t k = 0; k < match.absorbed_count; ++k) absorbed[match.absorbed[k]] = true;
      break;
    }
  }
  program.code.assign(code.rbegin(), code.rend());
  return {formulas.rbegin(), formulas.rend()};
}

}  // namespace topleft::shader
