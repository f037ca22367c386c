// The tokens of an HLSL file, each of which can be respelt. Comments, spaces and line numbers stay.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "rasterizer/shader/spirv/source_text.h"

namespace topleft::hlsl {

using shader::spirv::Token;

// Whether `word` is among the words of `list`, each of which has a space on both sides.
inline bool is_among(std::string_view word, std::string_view list) {
  return !word.empty() && list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

class EditableText {
 public:
  // `text` must outlive this object.
  explicit EditableText(std::string_view text) : text_(text), tokens_(shader::spirv::tokenize(text)) {
    std::vector<int> open;
    for (int i = 0; i < size(); ++i) {
      spellings_.emplace_back(tokens_[i].text);
      enclosing_.push_back(open.empty() ? kNone : open.back());
      partners_.push_back(kNone);
      const std::size_t bracket = std::string_view("([{)]}").find(tokens_[i].text[0]);
      if (bracket < 3) open.push_back(i);
      if (bracket < 3 || bracket > 5 || open.empty()) continue;
      partners_[i] = open.back();
      partners_[open.back()] = i;
      open.pop_back();
    }
  }

  static constexpr int kNone = -9;  // its neighbours are out of range too
  int size() const { return static_cast<int>(tokens_.size()); }
  // Empty out of range.
  Token operator[](int i) const { return i >= 0 && i < size() ? tokens_[i] : Token{}; }
  // The bracket that matches this one, and the innermost open bracket around a token; or kNone.
  int partner(int i) const { return i >= 0 && i < size() ? partners_[i] : kNone; }
  int enclosing(int i) const { return enclosing_[i]; }
  // Whether an operator of two characters starts here.
  bool spells(int i, std::string_view pair) const {
    return !(*this)[i].text.empty() && text_.substr(offset(i)).starts_with(pair);
  }

  // Its commas end no expression, and glslang takes it for a cast if it follows a parenthesis.
  bool starts_template(int i) const {
    return is_among((*this)[i].text, " vector matrix ") && (*this)[i + 1] == "<";
  }

  // The first token of the `a.b[i].c` that ends at `last`; kNone if evaluating it twice might do harm.
  int variable_start(int last) const {
    int first = last;
    while (!(*this)[first].is_word() || (*this)[first - 1] == ".") {
      if ((*this)[first] != "]" && !(*this)[first].is_word()) return kNone;
      first = (*this)[first] == "]" ? partner(first) - 1 : first - 2;
    }
    for (int i = first; i < last; ++i) {
      if (tokens_[i] == "(" || tokens_[i] == "=" || spells(i, "++") || spells(i, "--")) return kNone;
    }
    return spells(first - 2, "::") ? kNone : first;
  }

  // The last token of the expression that starts at `first`; kNone if that is not certain.
  int expression_end(int first) const {
    for (int i = first; i < size(); i = std::max(i, partner(i)) + 1) {
      if (starts_template(i)) return kNone;
      if (tokens_[i] == "#" || tokens_[i].macro != (*this)[first - 1].macro) return kNone;
      if (is_among(tokens_[i].text, " ; , ) ] } ")) return i - 1;
      if (tokens_[i] == ":" && !has(first, i, "?")) return i - 1;
    }
    return kNone;
  }

  bool has(int first, int last, std::string_view text) const {
    return std::find(tokens_.begin() + first, tokens_.begin() + last + 1, text) != tokens_.begin() + last + 1;
  }

  std::string& spelling(int i) { return spellings_[i]; }
  // On one line.
  std::string copy(int first, int last) const {
    std::string text;
    for (int i = first; i <= last; ++i) text.append(spellings_[i]).append(gap_after(i).empty() ? "" : " ");
    return text;
  }
  // Keeps preprocessor lines.
  void erase(int first, int last) {
    for (int i = first; i <= last; ++i) {
      if (tokens_[i] != "#" && tokens_[i].directive.empty()) spellings_[i].clear();
    }
  }

  std::string text() const {
    std::string text(text_.substr(0, tokens_.empty() ? text_.size() : offset(0)));
    for (int i = 0; i < size(); ++i) text.append(spellings_[i]).append(gap_after(i));
    return text;
  }
  std::size_t offset(int i) const {
    return i < size() ? tokens_[i].text.data() - text_.data() : text_.size();
  }

 private:
  std::string_view gap_after(int i) const {
    const std::size_t end = offset(i) + tokens_[i].text.size();
    return text_.substr(end, offset(i + 1) - end);
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<std::string> spellings_;
  std::vector<int> partners_, enclosing_;
};

}  // namespace topleft::hlsl
