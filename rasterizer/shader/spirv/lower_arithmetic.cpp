// SPIR-V's own arithmetic, and the functions of GLSL.std.450, with Direct3D's meaning.
#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>
#include <spirv/unified1/spirv.hpp>

#include "rasterizer/frame/error.h"
#include "rasterizer/shader/spirv/lowering.h"

namespace topleft::shader::spirv {
namespace {

namespace fn = intrinsic;

constexpr Value kOne = literal(1);

// An instruction that is one of ours, perhaps with its operands exchanged or its result inverted.
struct Equivalent {
  std::uint32_t code;
  Op op;
  bool swapped = false, inverted = false;
};

// clang-format off
constexpr Equivalent kCoreEquivalents[] = {
    {spv::OpSelect, Op::select},
    {spv::OpFAdd, Op::add}, {spv::OpFSub, Op::sub}, {spv::OpFMul, Op::mul}, {spv::OpFDiv, Op::div},
    {spv::OpFNegate, Op::neg}, {spv::OpVectorTimesScalar, Op::mul}, {spv::OpMatrixTimesScalar, Op::mul},
    {spv::OpIAdd, Op::iadd}, {spv::OpISub, Op::isub}, {spv::OpIMul, Op::imul},
    {spv::OpUDiv, Op::udiv}, {spv::OpUMod, Op::urem},
    {spv::OpBitwiseAnd, Op::bit_and}, {spv::OpBitwiseOr, Op::bit_or}, {spv::OpBitwiseXor, Op::bit_xor},
    {spv::OpNot, Op::bit_not}, {spv::OpShiftLeftLogical, Op::shl},
    {spv::OpShiftRightArithmetic, Op::ishr}, {spv::OpShiftRightLogical, Op::ushr},
    {spv::OpLogicalAnd, Op::bit_and}, {spv::OpLogicalOr, Op::bit_or}, {spv::OpLogicalNot, Op::bit_not},
    {spv::OpLogicalEqual, Op::ieq}, {spv::OpLogicalNotEqual, Op::ine},
    {spv::OpConvertFToS, Op::ftoi}, {spv::OpConvertFToU, Op::ftou},
    {spv::OpConvertSToF, Op::itof}, {spv::OpConvertUToF, Op::utof},
    {spv::OpIEqual, Op::ieq}, {spv::OpINotEqual, Op::ine},
    {spv::OpSLessThan, Op::ilt}, {spv::OpSGreaterThan, Op::ilt, true},
    {spv::OpSGreaterThanEqual, Op::ige}, {spv::OpSLessThanEqual, Op::ige, true},
    {spv::OpULessThan, Op::ult}, {spv::OpUGreaterThan, Op::ult, true},
    {spv::OpUGreaterThanEqual, Op::uge}, {spv::OpULessThanEqual, Op::uge, true},
    // HLSL has one != and one ==, whichever of SPIR-V's two a compiler writes for them.
    {spv::OpFOrdEqual, Op::eq}, {spv::OpFUnordEqual, Op::eq},
    {spv::OpFOrdNotEqual, Op::ne}, {spv::OpFUnordNotEqual, Op::ne},
    {spv::OpFOrdLessThan, Op::lt}, {spv::OpFOrdGreaterThan, Op::lt, true},
    {spv::OpFOrdGreaterThanEqual, Op::ge}, {spv::OpFOrdLessThanEqual, Op::ge, true},
    {spv::OpFUnordLessThan, Op::ge, false, true}, {spv::OpFUnordGreaterThan, Op::ge, true, true},
    {spv::OpFUnordGreaterThanEqual, Op::lt, false, true}, {spv::OpFUnordLessThanEqual, Op::lt, true, true},
    {spv::OpDPdx, Op::ddx_coarse}, {spv::OpDPdxCoarse, Op::ddx_coarse}, {spv::OpDPdxFine, Op::ddx_fine},
    {spv::OpDPdy, Op::ddy_coarse}, {spv::OpDPdyCoarse, Op::ddy_coarse}, {spv::OpDPdyFine, Op::ddy_fine},
};

constexpr Equivalent kExtendedEquivalents[] = {
    {GLSLstd450Round, Op::round}, {GLSLstd450RoundEven, Op::round}, {GLSLstd450Trunc, Op::trunc},
    {GLSLstd450Floor, Op::floor}, {GLSLstd450Ceil, Op::ceil}, {GLSLstd450Fract, Op::frac},
    {GLSLstd450FAbs, Op::abs}, {GLSLstd450Sin, Op::sin}, {GLSLstd450Cos, Op::cos},
    {GLSLstd450Exp2, Op::exp2}, {GLSLstd450Log2, Op::log2},
    {GLSLstd450Sqrt, Op::sqrt}, {GLSLstd450InverseSqrt, Op::rsqrt},
    {GLSLstd450FMin, Op::min}, {GLSLstd450NMin, Op::min}, {GLSLstd450SMin, Op::imin}, {GLSLstd450UMin, Op::umin},
    {GLSLstd450FMax, Op::max}, {GLSLstd450NMax, Op::max}, {GLSLstd450SMax, Op::imax}, {GLSLstd450UMax, Op::umax},
};
// clang-format on

// Evaluates to a function of a, b and c.
#define TOPLEFT_SCALAR(...) \
  [&g](Value a, [[maybe_unused]] Value b, [[maybe_unused]] Value c) { return __VA_ARGS__; }

const Equivalent* find(std::span<const Equivalent> table, std::uint32_t code) {
  for (const Equivalent& entry : table) {
    if (entry.code == code) return &entry;
  }
  return nullptr;
}

ScalarFunction function_of(Graph& g, Equivalent equivalent) {
  return [&g, equivalent](Value a, Value b, Value c) {
    const int count = operand_count(equivalent.op);
    if (equivalent.swapped) std::swap(a, b);
    const Value result = g(equivalent.op, a, count > 1 ? b : Value{}, count > 2 ? c : Value{});
    return equivalent.inverted ? g(Op::bit_not, result) : result;
  };
}

Value width(Graph& g, Value a, Op across, Op down) {
  const Value horizontal = g(Op::abs, g(across, a));
  return g(Op::add, horizontal, g(Op::abs, g(down, a)));
}

Value tangent(Graph& g, Value a) {
  const Value sine = g(Op::sin, a);
  return g(Op::div, sine, g(Op::cos, a));
}

ScalarFunction core_function(Graph& g, std::uint32_t code) {
  if (const Equivalent* equivalent = find(kCoreEquivalents, code)) return function_of(g, *equivalent);
  switch (code) {
    case spv::OpSNegate: return TOPLEFT_SCALAR(g(Op::isub, kZero, a));
    case spv::OpSDiv: return TOPLEFT_SCALAR(fn::signed_quotient(g, a, b));
    case spv::OpSRem: return TOPLEFT_SCALAR(fn::signed_remainder(g, a, b));
    case spv::OpSMod: return TOPLEFT_SCALAR(fn::signed_modulo(g, a, b));
    case spv::OpFRem: return TOPLEFT_SCALAR(fn::remainder(g, a, b, Op::trunc));
    case spv::OpFMod: return TOPLEFT_SCALAR(fn::remainder(g, a, b, Op::floor));
    case spv::OpIsNan: return TOPLEFT_SCALAR(g(Op::ult, literal_bits(0x7F800000), g(Op::abs, a)));
    case spv::OpIsInf: return TOPLEFT_SCALAR(g(Op::ieq, literal_bits(0x7F800000), g(Op::abs, a)));
    case spv::OpBitCount: return TOPLEFT_SCALAR(fn::count_bits(g, a));
    case spv::OpBitReverse: return TOPLEFT_SCALAR(fn::reverse_bits(g, a));
    case spv::OpFwidth:
    case spv::OpFwidthCoarse: return TOPLEFT_SCALAR(width(g, a, Op::ddx_coarse, Op::ddy_coarse));
    case spv::OpFwidthFine: return TOPLEFT_SCALAR(width(g, a, Op::ddx_fine, Op::ddy_fine));
    default: return nullptr;
  }
}

ScalarFunction extended_function(Graph& g, std::uint32_t code) {
  if (const Equivalent* equivalent = find(kExtendedEquivalents, code)) return function_of(g, *equivalent);
  constexpr auto kRadiansPerDegree = static_cast<float>(std::numbers::pi / 180);
  constexpr auto kDegreesPerRadian = static_cast<float>(180 / std::numbers::pi);
  switch (code) {
    case GLSLstd450SAbs: return TOPLEFT_SCALAR(fn::integer_abs(g, a));
    case GLSLstd450FSign: return TOPLEFT_SCALAR(fn::sign(g, a));
    case GLSLstd450SSign: return TOPLEFT_SCALAR(g(Op::imin, g(Op::imax, a, kTrue), literal_bits(1)));
    case GLSLstd450Radians: return TOPLEFT_SCALAR(g(Op::mul, a, literal(kRadiansPerDegree)));
    case GLSLstd450Degrees: return TOPLEFT_SCALAR(g(Op::mul, a, literal(kDegreesPerRadian)));
    case GLSLstd450Tan: return TOPLEFT_SCALAR(tangent(g, a));
    case GLSLstd450Asin: return TOPLEFT_SCALAR(fn::asin(g, a));
    case GLSLstd450Acos: return TOPLEFT_SCALAR(fn::acos(g, a));
    case GLSLstd450Atan: return TOPLEFT_SCALAR(fn::atan2(g, a, kOne));
    case GLSLstd450Atan2: return TOPLEFT_SCALAR(fn::atan2(g, a, b));
    case GLSLstd450Sinh: return TOPLEFT_SCALAR(fn::sinh(g, a));
    case GLSLstd450Cosh: return TOPLEFT_SCALAR(fn::cosh(g, a));
    case GLSLstd450Tanh: return TOPLEFT_SCALAR(fn::tanh(g, a));
    case GLSLstd450Pow: return TOPLEFT_SCALAR(fn::pow(g, a, b));
    case GLSLstd450Exp: return TOPLEFT_SCALAR(fn::exp(g, a));
    case GLSLstd450Log: return TOPLEFT_SCALAR(fn::log(g, a));
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return TOPLEFT_SCALAR(g(Op::min, g(Op::max, a, b), c));
    case GLSLstd450SClamp: return TOPLEFT_SCALAR(g(Op::imin, g(Op::imax, a, b), c));
    case GLSLstd450UClamp: return TOPLEFT_SCALAR(g(Op::umin, g(Op::umax, a, b), c));
    case GLSLstd450FMix: return TOPLEFT_SCALAR(fn::lerp(g, a, b, c));
    case GLSLstd450Step: return TOPLEFT_SCALAR(g(Op::select, g(Op::ge, b, a), kOne, kZero));
    case GLSLstd450SmoothStep: return TOPLEFT_SCALAR(fn::smoothstep(g, a, b, c));
    case GLSLstd450Fma: return TOPLEFT_SCALAR(g(Op::add, g(Op::mul, a, b), c));
    case GLSLstd450FindILsb: return TOPLEFT_SCALAR(fn::lowest_bit(g, a));
    case GLSLstd450FindUMsb: return TOPLEFT_SCALAR(fn::highest_bit(g, a));
    case GLSLstd450FindSMsb: return TOPLEFT_SCALAR(fn::highest_bit(g, g(Op::imax, a, g(Op::bit_not, a))));
    default: return nullptr;
  }
}

// Every `stride`th scalar from `first` on.
Values strided(const Values& matrix, std::size_t first, std::size_t stride) {
  Values picked;
  for (std::size_t i = first; i < matrix.size(); i += stride) picked.push_back(matrix[i]);
  return picked;
}

// HLSL's mul(left, right), both listed row by row.
Values product(Graph& g, const Values& left, const Values& right, std::size_t inner) {
  if (inner == 0 || left.size() % inner != 0 || right.size() % inner != 0 || left.size() > 16 ||
      right.size() > 16) {
    malformed("the sizes in a matrix product do not agree");
  }
  const std::size_t columns = right.size() / inner;
  Values result;
  for (std::size_t row = 0; row < left.size(); row += inner) {
    for (std::size_t column = 0; column < columns; ++column) {
      result.push_back(fn::dot(g, std::span(left).subspan(row, inner), strided(right, column, columns)));
    }
  }
  return result;
}

bool holds_floats(const Module& module, Id type) {
  return numeric_shape(module, type).type == ScalarType::float32;
}

}  // namespace

Values Lowering::componentwise(const Inst& inst, std::size_t first_operand, const ScalarFunction& function) {
  Values result(scalars_of(inst.type));
  const auto operand = [&](std::size_t i) {
    return first_operand + i < inst.size() ? values(inst[first_operand + i], result.size())
                                           : Values(result.size(), kZero);
  };
  const Values a = operand(0), b = operand(1), c = operand(2);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = function(a[i], b[i], c[i]);
  return result;
}

std::optional<Values> Lowering::compute_arithmetic(const Inst& inst) {
  std::uint32_t code = inst.op;
  if (code == spv::OpAny || code == spv::OpAll) {
    Value all = code == spv::OpAny ? kFalse : kTrue;
    for (const Value value : values(inst[0]))
      all = g_(code == spv::OpAny ? Op::bit_or : Op::bit_and, all, value);
    return Values{all};
  }
  if (vertex_stage_ && code >= spv::OpDPdx && code <= spv::OpFwidthCoarse)
    refuse("a derivative in a vertex shader");
  // glslang gives % and fmod the sign of the divisor; in HLSL they have that of the dividend.
  if (!module_.from_glsl && code == spv::OpFMod) code = spv::OpFRem;
  if (!module_.from_glsl && code == spv::OpSMod) code = spv::OpSRem;
  if (code == spv::OpMatrixTimesMatrix && module_.is_componentwise(inst)) code = spv::OpFMul;
  const ScalarFunction function = core_function(g_, code);
  return function ? std::optional(componentwise(inst, 0, function)) : std::nullopt;
}

// SPIR-V's matrices are HLSL's transposed, so its products have their factors exchanged.
std::optional<Values> Lowering::compute_matrix(const Inst& inst) {
  const auto shape = [&](std::size_t operand) {
    return numeric_shape(module_, module_.definition(inst[operand]).type);
  };
  switch (inst.op) {
    case spv::OpDot:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix:
    case spv::OpOuterProduct:
      if (!holds_floats(module_, inst.type)) refuse("a product of integer matrices");
      return product(g_, values(inst[1]), values(inst[0]),
                     inst.op == spv::OpOuterProduct ? 1 : shape(1).columns);
    case spv::OpTranspose: {
      const Values matrix = values(inst[0]);
      Values transposed;
      for (std::size_t column = 0; column < shape(0).columns; ++column) {
        for (const Value value : strided(matrix, column, shape(0).columns)) transposed.push_back(value);
      }
      return transposed;
    }
    default: return std::nullopt;
  }
}

Values Lowering::compute_extended(const Inst& inst) {
  const std::string set = module_.definition(inst[0]).string_at(0);
  if (set.starts_with("NonSemantic.")) return {};
  if (set != "GLSL.std.450") refuse("the instruction set " + set);
  Graph& g = g_;
  const std::uint32_t code = inst[1];
  if (code == GLSLstd450Fma && !holds_floats(module_, inst.type)) {
    return componentwise(inst, 2, TOPLEFT_SCALAR(g(Op::iadd, g(Op::imul, a, b), c)));
  }
  if (code == GLSLstd450Ldexp) {
    if (holds_floats(module_, module_.definition(inst[3]).type)) {
      return componentwise(inst, 2, TOPLEFT_SCALAR(g(Op::mul, a, g(Op::exp2, b))));
    }
    return componentwise(inst, 2, TOPLEFT_SCALAR(g(Op::mul, a, g(Op::exp2, g(Op::itof, b)))));
  }
  if (const ScalarFunction function = extended_function(g_, code)) return componentwise(inst, 2, function);
  if (std::optional<Values> result = compute_geometric(inst)) return std::move(*result);
  if (std::optional<Values> result = compute_in_two_parts(inst)) return std::move(*result);
  if (code >= GLSLstd450InterpolateAtCentroid && code <= GLSLstd450InterpolateAtOffset)
    refuse("EvaluateAttribute");
  refuse(concat("GLSL.std.450 instruction ", code));
}

std::optional<Values> Lowering::compute_geometric(const Inst& inst) {
  const Values a = values(inst[2]);
  if (a.empty()) malformed("a vector is empty");
  const auto operand = [&](std::size_t i) { return values(inst[2 + i], a.size()); };
  const auto length = [&](const Values& v) { return Values{g_(Op::sqrt, fn::dot(g_, v, v))}; };
  switch (inst[1]) {
    case GLSLstd450Length: return length(a);
    case GLSLstd450Distance: return length(fn::subtract(g_, a, operand(1)));
    case GLSLstd450Normalize: return fn::scale(g_, a, g_(Op::rsqrt, fn::dot(g_, a, a)));
    case GLSLstd450Cross: return fn::cross(g_, values(inst[2], 3), values(inst[3], 3));
    case GLSLstd450Reflect: return fn::reflect(g_, a, operand(1));
    case GLSLstd450Refract: return fn::refract(g_, a, operand(1), scalar(inst[4]));
    case GLSLstd450FaceForward: {
      const Value facing = g_(Op::lt, fn::dot(g_, operand(1), operand(2)), kZero);
      return fn::scale(g_, a, g_(Op::select, facing, kOne, literal(-1)));
    }
    case GLSLstd450Determinant: {
      const std::size_t side = numeric_shape(module_, module_.definition(inst[2]).type).rows;
      return Values{fn::determinant(g_, values(inst[2], side * side), side)};
    }
    default: return std::nullopt;
  }
}

std::optional<Values> Lowering::compute_in_two_parts(const Inst& inst) {
  const std::uint32_t code = inst[1];
  Values first = values(inst[2]), second = first;
  if (code == GLSLstd450UnpackHalf2x16) {
    const Value low = fn::half_to_float(g_, first[0]);
    return Values{low, fn::half_to_float(g_, g_(Op::ushr, first[0], literal_bits(16)))};
  }
  if (code == GLSLstd450PackHalf2x16) {
    const Value low = fn::float_to_half(g_, first.front());
    return Values{g_(Op::bit_or, low, g_(Op::shl, fn::float_to_half(g_, first.back()), literal_bits(16)))};
  }
  const bool modf = code == GLSLstd450Modf || code == GLSLstd450ModfStruct;
  if (!modf && code != GLSLstd450Frexp && code != GLSLstd450FrexpStruct) return std::nullopt;
  for (std::size_t i = 0; i < first.size(); ++i) {
    second[i] = modf ? g_(Op::trunc, first[i]) : fn::frexp_exponent(g_, first[i]);
    first[i] = modf ? g_(Op::sub, first[i], second[i]) : fn::frexp_mantissa(g_, first[i]);
  }
  if (code == GLSLstd450Modf || code == GLSLstd450Frexp) {
    store(pointer(inst[3]), second);
  } else {
    first.insert(first.end(), second.begin(), second.end());
  }
  return first;
}

// glslang expands lit(l, h, m) to (1, max(l, 0), min(l, h) < 0 ? 0 : h * m, 1), where HLSL has pow(h, m).
void Lowering::mend_lit(const Inst& construct, Values& result) {
  if (!module_.from_glslang_hlsl || construct.size() != 4 || result.size() != 4) return;
  const auto calls = [&](Id id, std::uint32_t code) {
    return module_.definition(id).op == spv::OpExtInst && module_.definition(id)[1] == code;
  };
  const Inst& choice = module_.definition(construct[2]);
  if (result[0] != kOne || result[3] != kOne || !calls(construct[1], GLSLstd450FMax) ||
      choice.op != spv::OpSelect) {
    return;
  }
  const Inst &test = module_.definition(choice[0]), &specular = module_.definition(choice[2]);
  if (test.op != spv::OpFOrdLessThan || !calls(test[0], GLSLstd450FMin) || specular.op != spv::OpFMul) return;
  result[2] = g_(Op::select, scalar(choice[0]), kZero, fn::pow(g_, scalar(specular[0]), scalar(specular[1])));
}

}  // namespace topleft::shader::spirv
