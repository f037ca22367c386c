// A SPIR-V module, indexed. Nothing in it is trusted: every accessor throws Error rather than read astray.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rasterizer/frame/error.h"
#include "rasterizer/shader/program.h"

namespace topleft::shader::spirv {

using Id = std::uint32_t;

class Malformed : public Error {
 public:
  using Error::Error;
};
[[noreturn]] void malformed(const char* what);

struct Inst {
  std::uint32_t op = 0;
  Id type = 0, result = 0;                  // 0 where it has none
  std::span<const std::uint32_t> operands;  // those after the type and the result
  SourceLine source;

  std::uint32_t operator[](std::size_t index) const;
  std::size_t size() const { return operands.size(); }
  std::string string_at(std::size_t index) const;
};

// A value of any type is a flat list of scalars. A texture or a sampler counts as one.
struct Type {
  enum class Kind : std::uint8_t {
    none,
    boolean,
    int32,
    uint32,
    float32,
    vector,
    matrix,  // a list of vectors, which are HLSL's rows
    array,
    structure,
    image,
    sampler,
    sampled_image,
    pointer,
  };
  Kind kind = Kind::none;
  Id element = 0;  // also what a pointer points at
  std::uint32_t count = 0;
  std::vector<Id> members;
  std::vector<std::uint32_t> member_starts;  // in scalars
  std::uint32_t scalars = 0;
  std::uint32_t depth = 0;
  bool cube = false;
  std::string unsupported;  // what it is or contains, if topleft lacks that; refused only where it is used
};

struct Block {
  Id label = 0;
  std::span<const Inst> body;       // after the label; the last is its terminator
  std::uint32_t loop_end = 0;       // of a loop's header: the index of the first block after the loop
  std::uint32_t innermost_end = 0;  // the same, of the innermost loop around this block; 0 if there is none
  std::uint32_t rejoin = 0;         // where the innermost construct around this block ends
  bool unroll = false;              // the loop asks for it
};

struct Function {
  Id result_type = 0;
  std::vector<Id> parameters;
  // In an order in which only a loop's back edge points backwards, and each construct's blocks are adjacent.
  std::vector<Block> blocks;
  std::map<Id, std::uint32_t> block_index;
};

class Module {
 public:
  static constexpr std::uint32_t kWhole = 0xFFFFFFFF;  // in place of a member's index

  // `words` must outlive the module.
  explicit Module(std::span<const std::uint32_t> words);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Inst& definition(Id id) const;
  const Type& type(Id id) const;
  // The type that a variable holds.
  Id pointee(const Inst& variable) const;
  const Function& function(Id id) const;
  // Whether an OpMatrixTimesMatrix stands for HLSL's a * b. topleft's HLSL reader marks those that stand for
  // mul().
  bool is_componentwise(const Inst& product) const;
  // The OpEntryPoint for an execution model; `wanted` chooses among several.
  const Inst& entry_point(std::uint32_t model, const std::string& wanted) const;

  std::string name(Id id, std::uint32_t member = kWhole) const;
  // The decoration's first operand, or 0 if it has none.
  std::optional<std::uint32_t> decoration(Id id, std::uint32_t kind, std::uint32_t member = kWhole) const;
  std::string semantic(Id id) const;

  std::vector<const Inst*> globals;  // constants and variables
  std::vector<const Inst*> execution_modes;
  std::map<Id, Function> functions;
  std::vector<std::string> files;
  std::vector<std::string> sources;  // the text of each file, if the compiler embedded it
  bool from_glsl = false;
  bool from_glslang_hlsl = false;  // that front end departs from Direct3D in a few ways

 private:
  void split(std::span<const std::uint32_t> words);
  void index_global(const Inst& inst);
  void add_type(const Inst& inst);
  Type list_type(Type::Kind kind, Id element, std::uint64_t count) const;
  Type struct_type(const Inst& inst) const;
  Type image_type(const Inst& inst) const;
  std::size_t add_function(std::size_t first);

  std::vector<Inst> insts_;
  std::vector<std::uint32_t> definitions_;  // by id: the index in insts_, plus one
  std::map<Id, Type> types_;
  std::vector<const Inst*> entry_points_;
  std::map<std::pair<Id, std::uint32_t>, std::string> names_;
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> decorations_;
  std::map<Id, std::string> semantics_;
  Id mul_marker_ = 0;
};

// Sorts blocks that are in the module's order, and fills in the rest of the function.
void order_blocks(Function& function);

}  // namespace topleft::shader::spirv
