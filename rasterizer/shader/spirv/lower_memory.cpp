// Variables, constant buffers and the parts of composite values. An index that is out of range reads the last
// element of a variable, and writes nothing.
#include <algorithm>
#include <iterator>
#include <spirv/unified1/spirv.hpp>

#include "rasterizer/frame/limits.h"
#include "rasterizer/shader/spirv/lowering.h"

namespace topleft::shader::spirv {
namespace {

// A constant array that is no longer than this is cheaper to read by selects than from the table.
constexpr std::uint32_t kLongestChoice = 4;

Value converted(Graph& g, Value value, ScalarType from, ScalarType to) {
  using enum ScalarType;
  if (from == to) return value;
  if (from == boolean) return g(Op::bit_and, value, to == float32 ? literal(1) : literal_bits(1));
  if (to == boolean) return g(from == float32 ? Op::ne : Op::ine, value, kZero);
  if (from == float32) return g(to == int32 ? Op::ftoi : Op::ftou, value);
  return to == float32 ? g(from == int32 ? Op::itof : Op::utof, value) : value;
}

}  // namespace

const Lowering::Pointer& Lowering::pointer(Id id) {
  if (late_pointers_.contains(id)) pointers_[id] = access_chain(module_.definition(id));
  const auto found = pointers_.find(id);
  if (found == pointers_.end()) malformed("a pointer is used before it is computed");
  scalars_of(found->second.type);
  g_.spend(1 + found->second.indices.size());
  return found->second;
}

// The type of a member or element, and its first scalar.
std::pair<Id, std::uint32_t> Lowering::part_of(Id type, std::uint32_t index) const {
  const Type& whole = module_.type(type);
  if (index >= whole.count) malformed("an index is out of range");
  if (whole.kind == Type::Kind::structure) return {whole.members[index], whole.member_starts[index]};
  return {whole.element, index * scalars_of(whole.element)};
}

Lowering::Pointer Lowering::access_chain(const Inst& inst) {
  Pointer part = pointer(inst[0]);
  for (std::size_t i = 1; i < inst.size(); ++i) {
    const Type& whole = module_.type(part.type);
    const Value index = scalar(inst[i]);
    const bool known = is_literal(index) && index.value < whole.count;
    if (!known && whole.kind == Type::Kind::structure) malformed("a member's index is not known");
    const auto [type, start] = part_of(part.type, known ? index.value : 0);
    if (!known && whole.count > 1) part.indices.push_back({index, scalars_of(type), whole.count});
    part.type = type;
    part.scalar += start;
  }
  return part;
}

// Selects among all the scalars that the indices can reach.
Value Lowering::choose(Indices indices, std::uint32_t scalar,
                       const std::function<Value(std::uint32_t)>& read) {
  g_.spend(1);
  if (indices.empty()) return read(scalar);
  const auto [index, stride, count] = indices[0];
  Value chosen = choose(indices.subspan(1), scalar + (count - 1) * stride, read);
  for (std::uint32_t i = 0; i + 1 < count; ++i) {
    const Value element = choose(indices.subspan(1), scalar + i * stride, read);
    chosen = g_(Op::select, g_(Op::ieq, index, literal_bits(i)), element, chosen);
  }
  return chosen;
}

Values Lowering::load(const Pointer& from) {
  std::function<Value(std::uint32_t)> read;
  const std::uint32_t storage = module_.definition(from.variable)[0];
  if (const auto cell = first_cell_.find(from.variable); cell != first_cell_.end()) {
    if (std::optional<Values> looked_up = load_from_table(from, cell->second)) return std::move(*looked_up);
    read = [this, first = cell->second](std::uint32_t scalar) { return cells_[first + scalar]; };
  } else if (const auto resource = resources_.find(from.variable); resource != resources_.end()) {
    if (storage == spv::StorageClassUniform) return load_constants(from);
    // A texture or a sampler is represented by its index.
    read = [first = resource->second](std::uint32_t scalar) { return literal_bits(first + scalar); };
  } else {
    refuse(storage == spv::StorageClassUniformConstant
               ? "a texture or sampler inside a struct or a constant buffer, or combined with each other,"
               : "the storage of \"" + module_.name(from.variable) + '"');
  }
  Values loaded(scalars_of(from.type));
  for (std::uint32_t i = 0; i < loaded.size(); ++i) loaded[i] = choose(from.indices, from.scalar + i, read);
  return loaded;
}

Values Lowering::load_constants(const Pointer& from) {
  const auto buffer = static_cast<std::uint16_t>(resources_[from.variable]);
  std::vector<std::uint32_t>& words = buffer_words_[from.variable];
  if (words.empty()) {
    for (const ScalarPlace place : places_of({.members = shader_.buffers[buffer].constants})) {
      words.push_back(place.word);
    }
    g_.spend(words.size());
  }
  Values loaded(scalars_of(from.type));
  if (loaded.empty()) return loaded;

  // Indices that step by whole registers add up to one. The others pick a component of a register.
  Value registers = kZero;
  std::vector<Pointer::Index> components;
  for (const Pointer::Index& index : from.indices) {
    const std::uint32_t step = words.at(from.scalar + index.stride) - words.at(from.scalar);
    if (step % 4 == 0) {
      registers = g_(Op::iadd, registers, g_(Op::imul, index.value, literal_bits(step / 4)));
    } else {
      components.push_back(index);
    }
  }
  const auto read = [&](std::uint32_t scalar) {
    Instruction load{.op = Op::load_constant, .operands = {registers}};
    load.access = {.offset = words.at(scalar), .resource = buffer};
    return g_.read(load)[0];
  };
  for (std::uint32_t i = 0; i < loaded.size(); ++i) loaded[i] = choose(components, from.scalar + i, read);
  return loaded;
}

// Where a computed index reads a variable that holds only literals.
std::optional<Values> Lowering::load_from_table(const Pointer& from, Cell first) {
  Values loaded(scalars_of(from.type));
  const auto is_long = [](const Pointer::Index& index) { return index.count > kLongestChoice; };
  if (std::ranges::none_of(from.indices, is_long)) return std::nullopt;
  // Taking in the whole variable lets all reads of it share one table.
  const std::span variable(cells_.data() + first,
                           scalars_of(module_.pointee(module_.definition(from.variable))));
  g_.spend(variable.size() / 4);
  if (!std::ranges::all_of(variable, is_literal)) return std::nullopt;
  std::vector<std::uint32_t> words;
  for (const Value value : variable) words.push_back(value.value);
  if (!table_offsets_.contains(words)) {
    if (stage_.table.size() + words.size() > limits::kConstantBufferWords / 4) return std::nullopt;
    table_offsets_[words] = static_cast<std::uint32_t>(stage_.table.size());
    stage_.table.insert(stage_.table.end(), words.begin(), words.end());
  }

  Instruction load{.op = Op::load_table, .operands = {kZero}};
  for (const Pointer::Index& index : from.indices) {
    const Value inside = g_(Op::umin, index.value, literal_bits(index.count - 1));
    load.operands[0] = g_(Op::iadd, load.operands[0], g_(Op::imul, inside, literal_bits(index.stride)));
  }
  load.access.offset = table_offsets_[words] + from.scalar;
  for (Value& value : loaded) {
    value = g_.read(load)[0];
    ++load.access.offset;
  }
  return loaded;
}

void Lowering::store(const Pointer& to, const Values& stored) {
  const auto cell = first_cell_.find(to.variable);
  if (cell == first_cell_.end()) refuse("writing to a constant, a resource or shared memory");
  if (stored.size() != scalars_of(to.type)) malformed("a stored value has the wrong size");
  store_if(kTrue, to.indices, cell->second + to.scalar, stored);
}

void Lowering::store_if(Value condition, Indices indices, Cell first, const Values& stored) {
  if (indices.empty()) {
    for (const Value value : stored) {
      cells_[first] = g_(Op::select, condition, value, cells_[first]);
      ++first;
    }
    return;
  }
  const auto [index, stride, count] = indices[0];
  for (std::uint32_t i = 0; i < count; ++i) {
    const Value here = g_(Op::bit_and, condition, g_(Op::ieq, index, literal_bits(i)));
    store_if(here, indices.subspan(1), first + i * stride, stored);
  }
}

Values Lowering::construct(const Inst& inst) {
  Values result;
  for (const Id part : inst.operands) {
    // glslang does not convert a scalar that it casts to a matrix.
    const bool vector = module_.type(inst.type).kind == Type::Kind::vector;
    const ScalarType to = vector ? numeric_shape(module_, inst.type).type : ScalarType{};
    const ScalarType from = vector ? numeric_shape(module_, module_.definition(part).type).type : to;
    for (const Value value : values(part)) result.push_back(converted(g_, value, from, to));
  }
  // It also widens a vector of one component without repeating it.
  if (result.size() == 1) return Values(scalars_of(inst.type), result[0]);
  mend_lit(inst, result);
  return result;
}

std::optional<Values> Lowering::compute_composite(const Inst& inst) {
  const auto joined = [&](std::size_t operands) {
    Values all;
    for (std::size_t i = 0; i < operands; ++i) std::ranges::copy(values(inst[i]), std::back_inserter(all));
    return all;
  };
  // The range of scalars that the literal indices after a composite operand name.
  const auto part_named = [&](std::size_t operand) {
    Id type = module_.definition(inst[operand]).type;
    std::uint32_t first = 0;
    for (std::size_t i = operand + 1; i < inst.size(); ++i) {
      const auto part = part_of(type, inst[i]);
      type = part.first;
      first += part.second;
    }
    return std::pair(first, scalars_of(type));
  };
  Values result;
  switch (inst.op) {
    case spv::OpCopyObject:
    case spv::OpCopyLogical:
    case spv::OpBitcast: return values(inst[0]);
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
    case spv::OpSampledImage: return joined(inst.size());
    case spv::OpCompositeConstruct: return construct(inst);
    case spv::OpImage: return Values{values(inst[0], 2)[0]};
    case spv::OpCompositeExtract: {
      result = values(inst[0]);
      const auto [first, count] = part_named(0);
      return Values(result.begin() + first, result.begin() + first + count);
    }
    case spv::OpCompositeInsert: {
      result = values(inst[1]);
      const auto [first, count] = part_named(1);
      std::ranges::copy(values(inst[0], count), result.begin() + first);
      return result;
    }
    case spv::OpVectorShuffle: {
      const Values both = joined(2);
      for (const std::uint32_t i : inst.operands.subspan(2))
        result.push_back(i < both.size() ? both[i] : kZero);
      return result;
    }
    case spv::OpVectorExtractDynamic: {
      result = values(inst[0]);
      if (result.empty()) malformed("a vector is empty");
      const Pointer::Index index{scalar(inst[1]), 1, static_cast<std::uint32_t>(result.size())};
      return Values{choose({&index, 1}, 0, [&](std::uint32_t i) { return result[i]; })};
    }
    case spv::OpVectorInsertDynamic:
      result = values(inst[0]);
      for (std::uint32_t i = 0; i < result.size(); ++i) {
        result[i] = g_(Op::select, g_(Op::ieq, scalar(inst[2]), literal_bits(i)), scalar(inst[1]), result[i]);
      }
      return result;
    default: return std::nullopt;
  }
}

}  // namespace topleft::shader::spirv
