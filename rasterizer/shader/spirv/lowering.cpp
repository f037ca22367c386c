#include "rasterizer/shader/spirv/lowering.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/limits.h"

namespace topleft::shader::spirv {
namespace {

// How HLSL spells the instructions that topleft lacks.
std::string feature_of(std::uint32_t op) {
  if (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) return "an Interlocked function";
  if (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap)
    return "a Wave or Quad function";
  switch (op) {
    case spv::OpImageQueryLod: return "CalculateLevelOfDetail";
    case spv::OpImageQuerySamples: return "a multisampled texture";
    case spv::OpImageRead:
    case spv::OpImageWrite:
    case spv::OpImageTexelPointer: return "an unordered access view";
    case spv::OpControlBarrier:
    case spv::OpMemoryBarrier: return "a barrier";
    case spv::OpArrayLength: return "a structured buffer";
    default: return concat("SPIR-V instruction ", op);
  }
}

}  // namespace

void refuse(const std::string& what) { fail(what, " is not supported"); }

LoweredStage lower(const Module& module, std::uint32_t model, const std::string& entry, Shader& shader) {
  LoweredStage stage{.files = module.files};
  const auto place = [&] {
    const SourceLine at = stage.graph.source;
    return at.line == 0 ? shader.desc.name + ": " : concat(module.files[at.file], ':', at.line, ": ");
  };
  try {
    Lowering(module, shader, stage).run(module.entry_point(model, entry));
  } catch (const Malformed& error) {
    // The user wrote HLSL, and can do nothing about the SPIR-V.
    if (!shader.desc.hlsl) fail(place(), error.what());
    fail(place(), "glslang compiles this line wrongly; write it with explicit casts and temporaries (",
         error.what(), ')');
  } catch (const Error& error) {
    fail(place(), error.what());
  }
  return stage;
}

Lowering::Lowering(const Module& module, Shader& shader, LoweredStage& stage)
    : module_(module), shader_(shader), stage_(stage), g_(stage.graph), cells_(kExitCell + 1, kZero) {}

void Lowering::run(const Inst& entry) {
  vertex_stage_ = entry[0] == spv::ExecutionModelVertex;
  resources_ = declare_resources(module_, shader_);
  declare_globals();
  for (const auto& [id, function] : module_.functions) declare_locals(id, function);

  // Complaints about the interface point at the entry function.
  g_.source = module_.function(entry[1]).blocks[0].body.back().source;
  for (const Inst* mode : module_.execution_modes) {
    if ((*mode)[0] == entry[1] && (*mode)[1] == spv::ExecutionModeEarlyFragmentTests)
      refuse("earlydepthstencil");
  }
  stage_.inputs = read_signature(module_, entry, spv::StorageClassInput);
  stage_.outputs = read_signature(module_, entry, spv::StorageClassOutput);
  const auto cell_of = [&](const Signal& signal, std::size_t component) -> Value& {
    const auto first = first_cell_.find(signal.variable);
    if (first == first_cell_.end()) malformed("an input or output is no global variable");
    return cells_[first->second + signal.scalars[component]];
  };
  for (const Signal& signal : stage_.outputs) check_signal(signal, false);
  for (std::uint32_t i = 0; i < stage_.inputs.size(); ++i) {
    const Signal& signal = stage_.inputs[i];
    check_signal(signal, true);
    for (std::uint32_t c = 0; c < signal.scalars.size(); ++c)
      cell_of(signal, c) = {Operand::Kind::input, 4 * i + c};
  }

  call(entry[1], {});

  for (const Signal& signal : stage_.outputs) {
    Values& written = stage_.output_values.emplace_back();
    for (std::size_t c = 0; c < signal.scalars.size(); ++c) written.push_back(cell_of(signal, c));
  }
  stage_.discard = cells_[kDiscardedCell];
}

void Lowering::check_signal(const Signal& signal, bool input) {
  const std::string& semantic = signal.semantic;
  const bool pixel_output = !vertex_stage_ && !input;
  const bool target = semantic.starts_with("SV_TARGET") && semantic.size() == 10 && semantic.back() < '8';
  if (pixel_output && (target || semantic == "SV_DEPTH0")) {
    if (signal.type != ScalarType::float32) refuse("an integer " + semantic);
    return;
  }
  if (!pixel_output && (!semantic.starts_with("SV_") || semantic == "SV_POSITION0")) return;
  if (vertex_stage_ && input && (semantic == "SV_VERTEXID0" || semantic == "SV_INSTANCEID0")) return;
  if (!vertex_stage_ && input && semantic == "SV_ISFRONTFACE0") return;
  if (pixel_output && semantic.starts_with("COLOR")) refuse("Direct3D 9's COLOR output (use SV_Target)");
  const std::string written = module_.semantic(signal.variable);
  refuse(concat(written.empty() ? semantic : written, " as ", input ? "an input" : "an output", " of a ",
                vertex_stage_ ? "vertex" : "pixel", " shader"));
}

void Lowering::give_cells(Id id, Id type) {
  const std::size_t count = module_.type(type).scalars;
  if (cells_.size() + count > limits::kShaderScalars) {
    fail("the shader's variables hold more than ", limits::kShaderScalars, " scalars");
  }
  if (first_cell_.emplace(id, cells_.size()).second) cells_.resize(cells_.size() + count, kZero);
}

void Lowering::declare_globals() {
  for (const Inst* inst : module_.globals) {
    if (inst->op == spv::OpVariable) {
      const std::uint32_t storage = (*inst)[0];
      if (storage == spv::StorageClassPrivate || storage == spv::StorageClassInput ||
          storage == spv::StorageClassOutput) {
        give_cells(inst->result, module_.pointee(*inst));
      }
    }
    // The others are refused where they are used, which has a line.
    if (inst->op != spv::OpExtInst && module_.type(inst->type).unsupported.empty()) execute(*inst);
  }
}

void Lowering::keep_after_loop(const Inst& inst, const std::unordered_map<Id, std::uint32_t>& loop_end_of) {
  give_cells(inst.result, inst.type);
  if (inst.op != spv::OpAccessChain || module_.definition(inst[0]).op != spv::OpVariable) return;
  if (!late_pointers_.insert(inst.result).second) return;
  for (const Id index : inst.operands.subspan(1)) {
    if (loop_end_of.contains(index)) give_cells(index, module_.definition(index).type);
  }
}

void Lowering::declare_locals(Id id, const Function& function) {
  const auto first = static_cast<Cell>(cells_.size());
  give_cells(id, function.result_type);
  std::unordered_map<Id, std::uint32_t> loop_end_of;
  for (std::uint32_t index = 0; index < function.blocks.size(); ++index) {
    const Block& block = function.blocks[index];
    for (const Inst& inst : block.body) {
      if (inst.op == spv::OpVariable) give_cells(inst.result, module_.pointee(inst));
      if (inst.op == spv::OpPhi) give_cells(inst.result, inst.type);
      if (inst.type != 0 && block.innermost_end != 0) loop_end_of[inst.result] = block.innermost_end;
      // A literal that looks like an id costs a few needless cells.
      for (const Id operand : inst.operands) {
        const auto loop = loop_end_of.find(operand);
        if (loop != loop_end_of.end() && loop->second <= index)
          keep_after_loop(module_.definition(operand), loop_end_of);
      }
    }
  }
  function_cells_[id] = {first, static_cast<Cell>(cells_.size())};
}

std::uint32_t Lowering::scalars_of(Id type) const {
  const Type& found = module_.type(type);
  if (!found.unsupported.empty()) refuse(found.unsupported);
  return found.scalars;
}

Values Lowering::values(Id id) {
  const Inst& inst = module_.definition(id);
  const std::uint32_t count = scalars_of(inst.type);
  g_.spend(1 + count);
  const auto known = values_.find(id);
  if (known == values_.end() || count == 0 || known->second.size() != count) {
    if (count == 0 && module_.type(inst.type).kind == Type::Kind::structure) return {};
    malformed("a value is used before it is computed");
  }
  const auto cell = first_cell_.find(id);
  if (cell == first_cell_.end()) return known->second;
  return {cells_.begin() + cell->second, cells_.begin() + cell->second + count};
}

// A scalar stands for copies of itself. So does a vector of copies, which glslang gives beside a matrix.
Values Lowering::values(Id id, std::size_t count) {
  Values found = values(id);
  g_.spend(count);
  if (found.size() == count) return found;
  if (found.empty() || std::ranges::count(found, found[0]) != std::ssize(found))
    malformed("an operand has the wrong size");
  return Values(count, found[0]);
}

void Lowering::define(const Inst& inst, Values result) {
  g_.spend(1 + result.size());
  if (result.size() != scalars_of(inst.type)) malformed("a result has the wrong size");
  const auto cell = first_cell_.find(inst.result);
  if (cell != first_cell_.end()) std::ranges::copy(result, cells_.begin() + cell->second);
  values_[inst.result] = std::move(result);
}

void Lowering::execute(const Inst& inst) {
  g_.spend(1 + inst.size());
  switch (inst.op) {
    case spv::OpLoopMerge:
    case spv::OpSelectionMerge: break;
    case spv::OpVariable:
      pointers_[inst.result] = {inst.result, module_.pointee(inst)};
      if (inst.size() > 1) store(pointers_[inst.result], values(inst[1]));
      break;
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: pointers_[inst.result] = access_chain(inst); break;
    case spv::OpStore: store(pointer(inst[0]), values(inst[1])); break;
    case spv::OpCopyMemory: store(pointer(inst[0]), load(pointer(inst[1]))); break;
    case spv::OpDemoteToHelperInvocation: cells_[kDiscardedCell] = kTrue; break;
    default: define(inst, compute(inst));
  }
}

Values Lowering::compute(const Inst& inst) {
  const std::uint32_t count = inst.type == 0 ? 0 : scalars_of(inst.type);
  switch (inst.op) {
    case spv::OpConstant:
    case spv::OpSpecConstant: return {literal_bits(inst[0])};
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: return {kTrue};
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse:
    case spv::OpConstantNull:
    case spv::OpUndef: return Values(count, kZero);
    case spv::OpPhi: {
      const auto cell = first_cell_.find(inst.result);
      if (cell == first_cell_.end()) malformed("a phi stands outside a function");
      return {cells_.begin() + cell->second, cells_.begin() + cell->second + count};
    }
    case spv::OpLoad: return load(pointer(inst[0]));
    case spv::OpFunctionCall: {
      const Id callee = inst[0];
      Values result = call(callee, inst.operands.subspan(1));
      g_.source = inst.source;
      return result;
    }
    case spv::OpExtInst: return compute_extended(inst);
    default: break;
  }
  for (const auto family : {&Lowering::compute_composite, &Lowering::compute_arithmetic,
                            &Lowering::compute_matrix, &Lowering::compute_texture}) {
    if (std::optional<Values> result = (this->*family)(inst)) return std::move(*result);
  }
  refuse(feature_of(inst.op));
}

}  // namespace topleft::shader::spirv
