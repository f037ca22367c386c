// Turns one SPIR-V entry point into a Graph, by executing it symbolically: calls are inlined, variables and
// vectors dissolve into scalars, and both sides of a branch run and are merged with selects.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "rasterizer/shader/intrinsics.h"
#include "rasterizer/shader/spirv/reflect.h"

namespace topleft::shader::spirv {

using ScalarFunction = std::function<Value(Value, Value, Value)>;

struct LoweredStage {
  Graph graph;
  std::vector<Signal> inputs, outputs;  // the graph's input 4 * i + c is component c of inputs[i]
  std::vector<Values> output_values;
  Value discard;
  std::vector<std::uint32_t> table;
  std::vector<std::string> files;
};

// Also adds the module's resources to the shader. `model` is a SPIR-V execution model.
LoweredStage lower(const Module& module, std::uint32_t model, const std::string& entry, Shader& shader);

class Lowering {
 public:
  Lowering(const Module& module, Shader& shader, LoweredStage& stage);
  void run(const Inst& entry);

 private:
  // Every scalar of every variable has a cell. A Path is one way in which invocations reach a block.
  using Cell = std::uint32_t;
  struct Path {
    RegionId region = 0;
    Values cells;
  };
  // By the index of the block that they lead to. One past the last block stands for returning.
  using Paths = std::map<std::uint32_t, std::vector<Path>>;
  static constexpr Cell kDiscardedCell = 0;
  static constexpr Cell kExitCell = 1;  // the block to which a loop was left

  // What earlier attempts have found out about a loop.
  struct LoopNotes {
    bool stays_a_loop = false;
    std::set<Cell> carried, exported;  // changed by the time it repeats, and by the time it is left
  };

  struct Pointer {
    Id variable = 0, type = 0;
    std::uint32_t scalar = 0;  // in the variable, with every computed index taken as 0
    struct Index {
      Value value;
      std::uint32_t stride, count;
    };
    std::vector<Index> indices;
  };
  using Indices = std::span<const Pointer::Index>;

  // lowering.cpp: values and the stage's interface
  void declare_globals();
  void declare_locals(Id id, const Function& function);
  void give_cells(Id id, Id type);
  void keep_after_loop(const Inst& inst, const std::unordered_map<Id, std::uint32_t>& loop_end_of);
  void check_signal(const Signal& signal, bool input);
  std::uint32_t scalars_of(Id type) const;
  Values values(Id id);
  Values values(Id id, std::size_t count);
  Value scalar(Id id) { return values(id, 1)[0]; }
  void define(const Inst& inst, Values result);
  void execute(const Inst& inst);
  Values compute(const Inst& inst);

  // lower_flow.cpp
  Values call(Id id, std::span<const Id> arguments);
  Paths run_blocks(const Function& function, std::uint32_t first, std::uint32_t end, Path entry);
  void run_block(const Function& function, std::uint32_t index, Path entry, Paths& paths);
  void branch(const Function& function, const Block& from, Paths& paths);
  void jump(const Function& function, const Block& from, Id label, RegionId region, Paths& paths);
  bool jump_if(const Function& function, const Block& from, Value condition, Id label, Paths& paths);
  Path merge(std::vector<Path> paths);
  Path merge_pair(Path a, const Path& b);

  // lower_loops.cpp
  Paths run_loop(const Function& function, std::uint32_t header, const Path& entry);
  std::optional<Paths> try_unrolling(const Function& function, std::uint32_t header, Path entry);
  std::optional<Paths> try_looping(const Function& function, std::uint32_t header, const Path& entry);
  Path merge_exits(Paths& exits);
  Paths route_exits(const Paths& exits, Path after);

  // lower_memory.cpp
  const Pointer& pointer(Id id);
  std::pair<Id, std::uint32_t> part_of(Id type, std::uint32_t index) const;
  Pointer access_chain(const Inst& inst);
  Values load(const Pointer& from);
  Value choose(Indices indices, std::uint32_t scalar, const std::function<Value(std::uint32_t)>& read);
  Values load_constants(const Pointer& from);
  std::optional<Values> load_from_table(const Pointer& from, Cell first);
  void store(const Pointer& to, const Values& stored);
  void store_if(Value condition, Indices indices, Cell first, const Values& stored);
  Values construct(const Inst& inst);
  std::optional<Values> compute_composite(const Inst& inst);

  // lower_arithmetic.cpp
  Values componentwise(const Inst& inst, std::size_t first_operand, const ScalarFunction& function);
  std::optional<Values> compute_arithmetic(const Inst& inst);
  std::optional<Values> compute_matrix(const Inst& inst);
  Values compute_extended(const Inst& inst);
  std::optional<Values> compute_geometric(const Inst& inst);
  std::optional<Values> compute_in_two_parts(const Inst& inst);
  void mend_lit(const Inst& construct, Values& result);

  // lower_textures.cpp
  std::optional<Values> compute_texture(const Inst& inst);
  void add_image_operands(const Inst& inst, std::size_t first, Instruction& read);

  const Module& module_;
  Shader& shader_;
  LoweredStage& stage_;
  Graph& g_;
  bool vertex_stage_ = false;
  std::map<Id, std::uint32_t> resources_;
  std::unordered_map<Id, Values> values_;
  std::unordered_map<Id, Pointer> pointers_;
  std::set<Id> late_pointers_;  // used after the loop that computes them, and so computed again
  // Variables, phis, the results of functions, and values that are used after the loop that computes them.
  std::unordered_map<Id, Cell> first_cell_;
  std::map<Id, std::pair<Cell, Cell>> function_cells_;
  std::map<Id, std::vector<std::uint32_t>> buffer_words_;  // the word that holds each scalar
  std::map<std::vector<std::uint32_t>, std::uint32_t> table_offsets_;
  std::map<Id, LoopNotes> loops_;
  Values cells_;  // on the path that is running
  std::uint32_t nesting_ = 0;
  Id function_ = 0;
};

[[noreturn]] void refuse(const std::string& what);

}  // namespace topleft::shader::spirv
