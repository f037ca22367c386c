#include "rasterizer/shader/spirv/module.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/limits.h"

namespace topleft::shader::spirv {
namespace {

constexpr std::size_t kHeaderWords = 5;
constexpr std::uint32_t kGlslangGenerator = 8;

Type simple_type(Type::Kind kind, std::uint32_t scalars = 1) { return {.kind = kind, .scalars = scalars}; }
Type unsupported_type(std::string what) { return {.unsupported = std::move(what)}; }

Type number_type(const Inst& inst) {
  const bool is_float = inst.op == spv::OpTypeFloat;
  if (inst[0] == 64 && is_float) return unsupported_type("double");
  if (inst[0] != 32) return unsupported_type(concat("a ", inst[0], "-bit number"));
  if (is_float) return simple_type(Type::Kind::float32);
  return simple_type(inst[1] != 0 ? Type::Kind::int32 : Type::Kind::uint32);
}

std::string too_large() { return concat("a variable of more than ", limits::kShaderScalars, " scalars"); }

}  // namespace

void malformed(const char* what) { throw Malformed(concat("malformed SPIR-V: ", what)); }

std::uint32_t Inst::operator[](std::size_t index) const {
  if (index >= operands.size()) malformed("an instruction lacks an operand");
  return operands[index];
}

std::string Inst::string_at(std::size_t index) const {
  std::string text;
  for (std::size_t byte = 0;; ++byte) {
    const auto letter = static_cast<char>((*this)[index + byte / 4] >> (byte % 4 * 8));
    if (letter == 0) return text;
    text += letter;
  }
}

Module::Module(std::span<const std::uint32_t> words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber) fail("not a SPIR-V module");
  if (words.size() > limits::kSpirvWords || words[3] > limits::kSpirvWords) {
    fail("a SPIR-V module may have at most ", limits::kSpirvWords, " words and ids");
  }
  definitions_.resize(words[3]);
  split(words.subspan(kHeaderWords));
  for (std::size_t i = 0; i < insts_.size(); ++i) {
    if (insts_[i].op == spv::OpFunction) {
      i = add_function(i);
    } else {
      index_global(insts_[i]);
    }
  }
  from_glslang_hlsl = words[2] >> 16 == kGlslangGenerator && !from_glsl;
}

void Module::split(std::span<const std::uint32_t> words) {
  std::map<Id, std::uint32_t> file_index;
  SourceLine source;
  while (!words.empty()) {
    const std::size_t length = words[0] >> 16;
    if (length == 0 || length > words.size()) malformed("it ends inside an instruction");
    Inst inst{.op = words[0] & 0xFFFF, .operands = words.subspan(1, length - 1), .source = source};
    words = words.subspan(length);

    if (inst.op == spv::OpLine) {
      const auto [file, added] = file_index.emplace(inst[0], files.size());
      if (added) files.push_back(definition(inst[0]).string_at(0));
      source = {file->second, inst[1]};
    }
    if (inst.op == spv::OpLine || inst.op == spv::OpNoLine || inst.op == spv::OpNop) continue;

    bool has_result = false, has_type = false;
    spv::HasResultAndType(static_cast<spv::Op>(inst.op), &has_result, &has_type);
    if (has_type) inst.type = inst[0];
    if (has_result) {
      inst.result = inst[has_type ? 1 : 0];
      if (inst.result == 0 || inst.result >= definitions_.size() || definitions_[inst.result] != 0) {
        malformed("an id is out of range or defined twice");
      }
      definitions_[inst.result] = static_cast<std::uint32_t>(insts_.size() + 1);
    }
    inst.operands = inst.operands.subspan(std::size_t{has_type} + std::size_t{has_result});
    insts_.push_back(inst);
  }
}

void Module::index_global(const Inst& inst) {
  switch (inst.op) {
    case spv::OpEntryPoint: entry_points_.push_back(&inst); break;
    case spv::OpExecutionMode: execution_modes.push_back(&inst); break;
    case spv::OpSource:
      from_glsl = inst[0] == spv::SourceLanguageGLSL || inst[0] == spv::SourceLanguageESSL;
      if (inst.size() > 3) sources.push_back(inst.string_at(3));
      break;
    case spv::OpSourceContinued:
      if (!sources.empty()) sources.back() += inst.string_at(0);
      break;
    case spv::OpName:
      names_[{inst[0], kWhole}] = inst.string_at(1);
      if (name(inst[0]) == "topleft_mul") mul_marker_ = inst[0];
      break;
    case spv::OpMemberName: names_[{inst[0], inst[1]}] = inst.string_at(2); break;
    case spv::OpDecorate: decorations_[{inst[0], inst[1], kWhole}] = inst.size() > 2 ? inst[2] : 0; break;
    case spv::OpMemberDecorate:
      decorations_[{inst[0], inst[2], inst[1]}] = inst.size() > 3 ? inst[3] : 0;
      break;
    case spv::OpDecorateString:
      if (inst[1] == spv::DecorationUserSemantic) semantics_[inst[0]] = inst.string_at(2);
      break;
    default:
      if (inst.op >= spv::OpTypeVoid && inst.op <= spv::OpTypePipe) {
        add_type(inst);
      } else if (inst.type != 0) {
        globals.push_back(&inst);
      }
  }
}

// Types refer only to earlier types, so they cannot form a cycle.
void Module::add_type(const Inst& inst) {
  using Kind = Type::Kind;
  Type added;
  switch (inst.op) {
    case spv::OpTypeVoid:
    case spv::OpTypeFunction: break;
    case spv::OpTypeBool: added = simple_type(Kind::boolean); break;
    case spv::OpTypeInt:
    case spv::OpTypeFloat: added = number_type(inst); break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
      if (inst[1] > 4) malformed("a vector or matrix is too long");
      added = list_type(inst.op == spv::OpTypeVector ? Kind::vector : Kind::matrix, inst[0], inst[1]);
      break;
    case spv::OpTypeArray: added = list_type(Kind::array, inst[0], definition(inst[1])[0]); break;
    case spv::OpTypeRuntimeArray: added = unsupported_type("a structured buffer or unsized array"); break;
    case spv::OpTypeStruct: added = struct_type(inst); break;
    case spv::OpTypeImage: added = image_type(inst); break;
    case spv::OpTypeSampler: added = simple_type(Kind::sampler); break;
    case spv::OpTypeSampledImage: added = simple_type(Kind::sampled_image, 2); break;
    case spv::OpTypePointer: added = {.kind = Kind::pointer, .element = inst[1]}; break;
    default: added = unsupported_type(concat("SPIR-V type ", inst.op));
  }
  if (added.depth > limits::kShaderNesting) fail("types nest more than ", limits::kShaderNesting, " deep");
  types_[inst.result] = std::move(added);
}

Type Module::list_type(Type::Kind kind, Id element, std::uint64_t count) const {
  const Type& part = type(element);
  if (!part.unsupported.empty()) return unsupported_type(part.unsupported);
  if (count == 0 || part.scalars == 0) malformed("an array or vector is empty");
  if (count * part.scalars > limits::kShaderScalars) return unsupported_type(too_large());
  return {.kind = kind,
          .element = element,
          .count = static_cast<std::uint32_t>(count),
          .scalars = static_cast<std::uint32_t>(count * part.scalars),
          .depth = part.depth + 1};
}

Type Module::struct_type(const Inst& inst) const {
  if (decoration(inst.result, spv::DecorationBufferBlock)) {
    return unsupported_type("a structured, byte-address or texture buffer");
  }
  Type whole{.kind = Type::Kind::structure, .count = static_cast<std::uint32_t>(inst.size())};
  for (const Id member : inst.operands) {
    const Type& part = type(member);
    if (!part.unsupported.empty()) return unsupported_type(part.unsupported);
    whole.members.push_back(member);
    whole.member_starts.push_back(whole.scalars);
    whole.scalars += part.scalars;
    whole.depth = std::max(whole.depth, part.depth + 1);
    if (whole.scalars > limits::kShaderScalars) return unsupported_type(too_large());
  }
  return whole;
}

Type Module::image_type(const Inst& inst) const {
  constexpr std::array kNames = {"Texture1D",   "Texture2D",   "Texture3D",
                                 "TextureCube", "TextureRect", "Buffer"};
  const std::uint32_t dimension = inst[1];
  const bool arrayed = inst[3] != 0, multisampled = inst[4] != 0, writable = inst[5] == 2;
  const std::string what =
      concat(writable ? "RW" : "", dimension < kNames.size() ? kNames[dimension] : "SubpassInput",
             multisampled ? "MS" : "", arrayed ? "Array" : "");
  if (what != "Texture2D" && what != "TextureCube") return unsupported_type(what);
  if (type(inst[0]).kind != Type::Kind::float32) return unsupported_type("a texture of integers");
  return {.kind = Type::Kind::image, .scalars = 1, .cube = dimension == spv::DimCube};
}

// Gives the index of the function's last instruction.
std::size_t Module::add_function(std::size_t first) {
  Function& added = functions[insts_[first].result];
  added.result_type = insts_[first].type;
  for (std::size_t i = first + 1; i < insts_.size(); ++i) {
    const Inst& inst = insts_[i];
    if (inst.op == spv::OpFunctionEnd) {
      order_blocks(added);
      return i;
    }
    if (inst.op == spv::OpLabel) {
      added.blocks.push_back({.label = inst.result, .body = std::span(insts_).subspan(i + 1, 0)});
    } else if (!added.blocks.empty()) {
      std::span<const Inst>& body = added.blocks.back().body;
      body = {body.data(), body.size() + 1};
    } else if (inst.op == spv::OpFunctionParameter) {
      added.parameters.push_back(inst.result);
    }
  }
  malformed("a function has no end");
}

const Inst& Module::definition(Id id) const {
  if (id >= definitions_.size() || definitions_[id] == 0) malformed("an id is not defined");
  return insts_[definitions_[id] - 1];
}

const Type& Module::type(Id id) const {
  const auto found = types_.find(id);
  if (found == types_.end()) malformed("a type is not defined");
  return found->second;
}

Id Module::pointee(const Inst& variable) const { return type(variable.type).element; }

const Function& Module::function(Id id) const {
  const auto found = functions.find(id);
  if (found == functions.end()) malformed("a function is not defined");
  return found->second;
}

bool Module::is_componentwise(const Inst& product) const {
  if (mul_marker_ == 0 || &product == &insts_.back()) return false;
  const Inst& next = *(&product + 1);
  return next.op != spv::OpLoad || next[0] != mul_marker_;
}

const Inst& Module::entry_point(std::uint32_t model, const std::string& wanted) const {
  std::vector<const Inst*> candidates;
  for (const Inst* entry : entry_points_) {
    if ((*entry)[0] != model) continue;
    if (entry->string_at(2) == wanted) return *entry;
    candidates.push_back(entry);
  }
  if (candidates.size() == 1) return *candidates[0];
  fail("the SPIR-V has no ", model == spv::ExecutionModelVertex ? "vertex" : "pixel", " entry point \"",
       wanted, '"');
}

std::string Module::name(Id id, std::uint32_t member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? std::string() : found->second;
}

std::optional<std::uint32_t> Module::decoration(Id id, std::uint32_t kind, std::uint32_t member) const {
  const auto found = decorations_.find({id, kind, member});
  if (found == decorations_.end()) return std::nullopt;
  return found->second;
}

std::string Module::semantic(Id id) const {
  const auto found = semantics_.find(id);
  return found == semantics_.end() ? std::string() : found->second;
}

}  // namespace topleft::shader::spirv
