// What glslang leaves out of its SPIR-V, read from the HLSL text that it embeds.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace topleft::shader::spirv {

// A word, a number, a string, or one other character.
struct Token {
  std::string_view text;
  std::size_t line = 0;        // from 1
  std::string_view directive;  // on a preprocessor line, from its keyword on: that keyword
  std::string_view macro;      // on a #define line, from the macro's name on: that name

  bool is_number() const;
  bool is_word() const;
  bool operator==(std::string_view other) const { return text == other; }
};

// Leaves out comments and spaces, and does no preprocessing. The tokens point into `source`.
std::vector<Token> tokenize(std::string_view source);

class SourceText {
 public:
  // The main file, then its includes. They must outlive this object.
  explicit SourceText(const std::vector<std::string>& files);

  bool empty() const { return tokens_.empty(); }
  // Sorts global names in the order of their declarations.
  std::size_t rank(std::string_view name) const;
  // Whether a constant buffer places its variables itself, with packoffset or register(cN).
  bool places_variables(std::string_view buffer) const;

  // Whether the input or output with this semantic, as glslang spells it, is a row-major matrix.
  bool is_row_major(std::string_view semantic) const;

 private:
  std::vector<std::string_view> tokens_;
  std::map<std::string_view, std::size_t> first_global_mention_;
  std::set<std::string_view> placing_words_;  // packoffset, and the macros that stand for it
};

}  // namespace topleft::shader::spirv
